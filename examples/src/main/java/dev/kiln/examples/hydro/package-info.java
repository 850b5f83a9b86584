/**
 * The flux step of a hydrodynamics code on a staggered grid. {@code Fluxes} is the part that uses
 * Kiln.
 */
@NullMarked
package dev.kiln.examples.hydro;

import org.jspecify.annotations.NullMarked;
