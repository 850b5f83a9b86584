package dev.kiln.examples.kmeans;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Points, row after row, moved and scaled into [-1, 1] by one factor for all columns. Coordinates
 * are multiples of {@code 1 / GRID}, so their sums are exact, in any order and on any number of
 * devices.
 */
final class Points {
  static final int GRID = 1 << 23;

  final int count;
  final int dimensions;
  final float[] coordinates;
  private final double[] middle;
  private final double reach;

  /** Takes one array for each dimension. */
  Points(List<double[]> columns) {
    dimensions = columns.size();
    count = columns.get(0).length;
    middle = new double[dimensions];
    double widest = Double.MIN_NORMAL;
    for (int d = 0; d < dimensions; d++) {
      var range = Arrays.stream(columns.get(d)).summaryStatistics();
      middle[d] = range.getMin() / 2 + range.getMax() / 2;
      widest = Math.max(widest, range.getMax() - middle[d]);
    }
    reach = widest;
    coordinates = new float[Math.multiplyExact(count, dimensions)];
    for (int i = 0; i < coordinates.length; i++) {
      int d = i % dimensions;
      coordinates[i] =
          (float) (Math.rint((columns.get(d)[i / dimensions] - middle[d]) / reach * GRID) / GRID);
    }
  }

  /** A coordinate in the units that it came in. */
  double original(float coordinate, int dimension) {
    return middle[dimension] + reach * coordinate;
  }

  /** Chooses first centres by k-means++, from a sample if there are many points. */
  float[] seeds(int k) {
    var random = new SplittableRandom(1);
    int most = Math.max(4096, 4 * k);
    int[] sample =
        (count <= most ? IntStream.range(0, count) : random.ints(most, 0, count)).toArray();
    double[] weights = new double[sample.length];
    Arrays.fill(weights, 4.0 * dimensions);
    float[] centres = new float[k * dimensions];
    for (int c = 0; c < k; c++) {
      double left = random.nextDouble() * Arrays.stream(weights).sum();
      int chosen = 0;
      while (chosen < sample.length - 1 && left >= weights[chosen]) {
        left -= weights[chosen++];
      }
      System.arraycopy(
          coordinates, sample[chosen] * dimensions, centres, c * dimensions, dimensions);
      for (int s = 0; s < sample.length; s++) {
        weights[s] = Math.min(weights[s], squaredDistance(sample[s], centres, c));
      }
    }
    return centres;
  }

  float squaredDistance(int point, float[] centres, int centre) {
    float sum = 0;
    for (int d = 0; d < dimensions; d++) {
      float gap = coordinates[point * dimensions + d] - centres[centre * dimensions + d];
      sum += gap * gap;
    }
    return sum;
  }
}
