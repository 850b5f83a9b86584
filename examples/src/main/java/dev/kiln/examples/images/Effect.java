package dev.kiln.examples.images;

import java.util.stream.IntStream;

/** Square tables of weights, each made from a Gaussian bell and the centre pixel. */
enum Effect {
  BLUR,
  SHARPEN,
  EDGES,
  EMBOSS;

  static final int RADIUS = 4;
  static final int SIDE = 2 * RADIUS + 1;

  float[] weights() {
    double total = IntStream.range(0, SIDE * SIDE).mapToDouble(Effect::bell).sum();
    float[] weights = new float[SIDE * SIDE];
    for (int i = 0; i < weights.length; i++) {
      double blur = bell(i) / total;
      double centre = i == weights.length / 2 ? 1 : 0;
      int diagonal = i % SIDE + i / SIDE - 2 * RADIUS;
      weights[i] =
          (float)
              switch (this) {
                case BLUR -> blur;
                case SHARPEN -> 2 * centre - blur;
                case EDGES -> 14 * (centre - blur);
                case EMBOSS -> centre + 1.5 * diagonal * blur;
              };
    }
    return weights;
  }

  private static double bell(int i) {
    int x = i % SIDE - RADIUS;
    int y = i / SIDE - RADIUS;
    return Math.exp(-(x * x + y * y) / 10.0);
  }
}
