/** A ray tracer. {@code Tracer} is the part that uses Kiln. */
@NullMarked
package dev.kiln.examples.rays;

import org.jspecify.annotations.NullMarked;
