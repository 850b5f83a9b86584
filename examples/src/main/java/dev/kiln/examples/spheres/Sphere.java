package dev.kiln.examples.spheres;

import dev.kiln.math.Float4;

/** A sphere of diameter 1 and mass 1. Time is in steps, and each {@code w} is 0. */
record Sphere(Float4 position, Float4 velocity) {
  /** The force for each unit of overlap. */
  static final float STIFFNESS = 0.25f;

  /** The share of their difference in velocity that touching spheres exchange. */
  static final float DAMPING = 0.012f;

  /** What a wall multiplies the velocity towards it by. */
  static final float BOUNCE = -0.4f;
}
