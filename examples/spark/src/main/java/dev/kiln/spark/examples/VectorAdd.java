package dev.kiln.spark.examples;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.spark.KilnSpark;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Adds two vectors: scattered from the driver and gathered again, or as columns of a Dataset. */
public final class VectorAdd {
  private static final int BATCH_ROWS = 1 << 16;

  @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
  private record Part(float[] x, float[] y) implements Serializable {}

  private VectorAdd() {}

  @Kernel
  static void add(@Index int i, float[] x, float[] y, float[] sum) {
    sum[i] = x[i] + y[i];
  }

  /** The sum, on one device. */
  static float[] on(Device device, float[] x, float[] y) {
    float[] sum = new float[x.length];
    new VectorAddLauncher(device).add(Range.of(x.length), x, y, sum);
    return sum;
  }

  /** The sum, with one task for each part. A part travels as two arrays, not as rows. */
  static float[] scattered(JavaSparkContext spark, float[] x, float[] y, int parts) {
    var scattered = new ArrayList<Part>();
    for (Range range : Range.of(x.length).split(parts)) {
      int from = range.offset(0);
      int to = from + range.size(0);
      scattered.add(new Part(Arrays.copyOfRange(x, from, to), Arrays.copyOfRange(y, from, to)));
    }
    var sums = spark.parallelize(scattered, parts).map(p -> on(KilnSpark.device(), p.x(), p.y()));
    float[] gathered = new float[x.length];
    int at = 0;
    for (float[] sum : sums.collect()) {
      System.arraycopy(sum, 0, gathered, at, sum.length);
      at += sum.length;
    }
    return gathered;
  }

  /** Adds the column {@code sum} to a table with the float columns {@code x} and {@code y}. */
  static Dataset<Row> withSum(Dataset<Row> table) {
    return KilnSpark.withColumns(
        table,
        BATCH_ROWS,
        "sum float",
        batch -> {
          float[] x = batch.get(float[].class, "x");
          float[] y = batch.get(float[].class, "y");
          return Map.of("sum", on(batch.device(), x, y));
        });
  }

  /** The multiples of a step, from 0. */
  static float[] ramp(int length, float step) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = i * step;
    }
    return values;
  }

  /** For {@code spark-submit}. */
  public static void main(String[] args) {
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("Kiln vector add"))) {
      float[] sum = scattered(spark, ramp(1 << 20, 1), ramp(1 << 20, 2), 16);
      System.out.println("The sum starts with " + Arrays.toString(Arrays.copyOf(sum, 4)));
    }
  }
}
