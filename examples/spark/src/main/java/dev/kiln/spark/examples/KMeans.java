package dev.kiln.spark.examples;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.spark.KilnSpark;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Lloyd's k-means. The points are packed into blocks once and cached, so each step sends only the
 * centres out and their totals back. Totals are added in the order of the blocks, so the result has
 * the same bits wherever each block ran.
 */
public final class KMeans {
  static final int DIMENSIONS = 16;

  /** A centre's totals: the sum of each coordinate, then the number of points. */
  private static final int TOTALS = DIMENSIONS + 1;

  private KMeans() {}

  @Kernel
  static void assign(@Index int i, float[] points, float[] centres, int k, int[] nearest) {
    int best = 0;
    float least = Float.POSITIVE_INFINITY;
    for (int c = 0; c < k; c++) {
      float distance = 0;
      for (int d = 0; d < DIMENSIONS; d++) {
        float difference = points[i * DIMENSIONS + d] - centres[c * DIMENSIONS + d];
        distance += difference * difference;
      }
      if (distance < least) {
        least = distance;
        best = c;
      }
    }
    nearest[i] = best;
  }

  /** Packs points into blocks. The caller should cache them. */
  static JavaRDD<float[]> blocks(JavaRDD<float[]> points, int maxRows) {
    return KilnSpark.mapBatches(
        points, maxRows, batch -> List.of(batch.get(float[].class, point -> point)).iterator());
  }

  /** One step on the cluster. */
  static float[] step(JavaRDD<float[]> blocks, float[] centres) {
    return move(centres, blocks.map(block -> totals(KilnSpark.device(), block, centres)).collect());
  }

  /** The totals of a block's points, for each centre that they are nearest to. */
  static double[] totals(Device device, float[] block, float[] centres) {
    int k = centres.length / DIMENSIONS;
    int[] nearest = new int[block.length / DIMENSIONS];
    new KMeansLauncher(device).assign(Range.of(nearest.length), block, centres, k, nearest);
    double[] totals = new double[k * TOTALS];
    for (int i = 0; i < nearest.length; i++) {
      for (int d = 0; d < DIMENSIONS; d++) {
        totals[nearest[i] * TOTALS + d] += block[i * DIMENSIONS + d];
      }
      totals[nearest[i] * TOTALS + DIMENSIONS]++;
    }
    return totals;
  }

  /** The means of each centre's points. A centre without points stays where it is. */
  static float[] move(float[] centres, List<double[]> totalsOfBlocks) {
    double[] totals = new double[centres.length / DIMENSIONS * TOTALS];
    totalsOfBlocks.forEach(block -> Arrays.setAll(totals, i -> totals[i] + block[i]));
    float[] moved = centres.clone();
    for (int i = 0; i < moved.length; i++) {
      int row = i / DIMENSIONS * TOTALS;
      if (totals[row + DIMENSIONS] > 0) {
        moved[i] = (float) (totals[row + i % DIMENSIONS] / totals[row + DIMENSIONS]);
      }
    }
    return moved;
  }

  /** Point {@code i} lies within 0.5 of {@code i % k} in each coordinate. */
  static float[] point(int i, int k) {
    var random = new SplittableRandom(i);
    float[] point = new float[DIMENSIONS];
    for (int d = 0; d < DIMENSIONS; d++) {
      point[d] = i % k + random.nextFloat() - 0.5f;
    }
    return point;
  }

  /** The first {@code parts * each} points, which the executors make. */
  static JavaRDD<float[]> points(JavaSparkContext spark, int parts, int each, int k) {
    return spark
        .parallelize(IntStream.range(0, parts).boxed().toList(), parts)
        .flatMap(
            p -> IntStream.range(p * each, (p + 1) * each).mapToObj(i -> point(i, k)).iterator());
  }

  /** The first {@code k} points. */
  static float[] firstCentres(int k) {
    float[] centres = new float[k * DIMENSIONS];
    for (int c = 0; c < k; c++) {
      System.arraycopy(point(c, k), 0, centres, c * DIMENSIONS, DIMENSIONS);
    }
    return centres;
  }

  /** For {@code spark-submit}. */
  public static void main(String[] args) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("Kiln k-means"))) {
      int k = 8;
      JavaRDD<float[]> blocks = blocks(points(spark, 8, 1 << 17, k), 1 << 16).cache();
      float[] centres = firstCentres(k);
      for (int step = 0; step < 10; step++) {
        centres = step(blocks, centres);
      }
      for (int c = 0; c < k; c++) {
        System.out.printf("Centre %d starts with %.3f%n", c, centres[c * DIMENSIONS]);
      }
    }
  }
}
