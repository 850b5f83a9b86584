/**
 * The interface behind which the back ends sit, and the little that they share. A back end runs
 * what it is given, in the order given: conflicts, residency and the choice of variant are decided
 * above it. Imports the API, the SPI, descriptions and layouts.
 */
@NullMarked
package dev.kiln.runtime.backend;

import org.jspecify.annotations.NullMarked;
