package dev.kiln.examples.rays;

import dev.kiln.math.Float4;

/**
 * A ball that lies on the floor. Each {@code w} is 0.
 *
 * @param mirror the share of its light that is a reflection
 */
record Ball(Float4 centre, float radius, Float4 colour, float mirror) {}
