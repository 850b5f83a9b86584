package dev.kiln.examples.rays;

import dev.kiln.math.Float4;

/** What surrounds the balls: a camera, a sun, a sky and a chequered floor at y = 0. */
record Stage(
    Float4 eye,
    Float4 forward,
    Float4 right,
    Float4 up,
    Float4 sun,
    Float4 horizon,
    Float4 zenith) {
  /** A pixel is the mean of this many rays across, times as many down. */
  static final int SAMPLES = 3;

  static final int BOUNCES = 5;

  /** The floor fades into the horizon at this distance. */
  static final float FAR = 45;

  /** How far above a surface a ray starts, so that it does not hit the same place again. */
  static final float LIFT = 0.001f;

  static final float AMBIENT = 0.13f;
  static final float LIGHT_TILE = 0.62f;
  static final float DARK_TILE = 0.09f;
  static final float FLOOR_MIRROR = 0.12f;
}
