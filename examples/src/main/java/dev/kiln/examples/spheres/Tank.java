package dev.kiln.examples.spheres;

import dev.kiln.math.Float4;

/** The centres of the spheres stay between the origin and a far corner. Gravity pulls along -y. */
record Tank(Float4 corner, float gravity) {}
