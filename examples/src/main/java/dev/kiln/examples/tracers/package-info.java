/**
 * Tracers that a changing flow carries through a mesh of tetrahedra. {@code Advection} is the part
 * that uses Kiln.
 */
@NullMarked
package dev.kiln.examples.tracers;

import org.jspecify.annotations.NullMarked;
