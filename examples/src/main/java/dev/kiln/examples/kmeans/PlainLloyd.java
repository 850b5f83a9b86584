package dev.kiln.examples.kmeans;

import dev.kiln.examples.harness.Run;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Lloyd's algorithm as a parallel stream, with sums in double. */
final class PlainLloyd {
  private PlainLloyd() {}

  static Clusters cluster(Run run, Points points, float[] seeds, int mostRounds) {
    int dimensions = points.dimensions;
    int k = seeds.length / dimensions;
    float[] centres = seeds.clone();
    int[] labels = new int[points.count];
    for (int round = 1; ; round++) {
      double[][] sums =
          IntStream.range(0, points.count)
              .parallel()
              .collect(
                  () -> new double[k][dimensions + 1],
                  (partial, i) -> {
                    labels[i] = nearest(points, i, centres, k);
                    for (int d = 0; d < dimensions; d++) {
                      partial[labels[i]][d] += points.coordinates[i * dimensions + d];
                    }
                    partial[labels[i]][dimensions]++;
                  },
                  PlainLloyd::addTo);
      float[] old = centres.clone();
      for (int c = 0; c < k; c++) {
        for (int d = 0; d < dimensions && sums[c][dimensions] > 0; d++) {
          centres[c * dimensions + d] = (float) (sums[c][d] / sums[c][dimensions]);
        }
      }
      if (round == mostRounds || Arrays.equals(old, centres)) {
        return new Clusters(centres, labels, round);
      }
      run.progress(round, mostRounds);
    }
  }

  private static int nearest(Points points, int i, float[] centres, int k) {
    int best = 0;
    float least = points.squaredDistance(i, centres, 0);
    for (int c = 1; c < k; c++) {
      float squared = points.squaredDistance(i, centres, c);
      if (squared < least) {
        least = squared;
        best = c;
      }
    }
    return best;
  }

  private static void addTo(double[][] sums, double[][] more) {
    for (int c = 0; c < sums.length; c++) {
      for (int d = 0; d < sums[c].length; d++) {
        sums[c][d] += more[c][d];
      }
    }
  }
}
