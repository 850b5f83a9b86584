package dev.kiln.spark.examples;

import dev.kiln.Device;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Times each job on two workers and in this JVM, in turns. They share this machine's device, so the
 * difference is what Spark costs.
 */
public final class Benchmark {
  private static final int PARTS = 4;
  private static final int CENTRES = 64;

  private final SparkSession spark;
  private final JavaSparkContext context;
  private final Device device;
  private final int rounds;
  private final PrintStream out;

  Benchmark(SparkSession spark, Device device, int rounds, PrintStream out) {
    this.spark = spark;
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.device = device;
    this.rounds = rounds;
    this.out = out;
  }

  /** Takes the selector of a device, by default {@code opencl}. */
  public static void main(String[] args) throws IOException {
    String selector = args.length == 0 ? "opencl" : args[0];
    Device device = Device.select(selector);
    try (var cluster = new LocalCluster()) {
      SparkSession spark = cluster.start(List.of(selector, selector), Map.of());
      spark.sparkContext().setLogLevel("ERROR");
      new Benchmark(spark, device, 9, System.out).run(1 << 22, 1 << 20);
    }
  }

  void run(int elements, int points) {
    out.printf(
        "%s; %d cores; Java %s; Spark %s; medians of %d runs%n%n",
        device.name(),
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        spark.version(),
        rounds);
    out.println("| Job | One JVM (ms) | Two workers (ms) | Ratio |\n|---|--:|--:|--:|");
    vectorAdd(PARTS);
    vectorAdd(elements);
    columns(elements);
    kMeans(points);
  }

  private void vectorAdd(int n) {
    float[] x = VectorAdd.ramp(n, 1);
    float[] y = VectorAdd.ramp(n, 2);
    compare(
        "Add " + n + " floats, scattered and gathered",
        () -> VectorAdd.on(device, x, y),
        () -> VectorAdd.scattered(context, x, y, PARTS));
  }

  private void columns(int n) {
    float[] x = VectorAdd.ramp(n, 1);
    float[] y = VectorAdd.ramp(n, 2);
    Dataset<Row> table = spark.range(0, n, 1, PARTS).selectExpr("float(id) x", "float(2 * id) y");
    compare(
        "Add two columns of " + n + " rows, and total them",
        () -> total(VectorAdd.on(device, x, y)),
        () -> VectorAdd.withSum(table).selectExpr("sum(sum)").head().getDouble(0));
  }

  private void kMeans(int n) {
    JavaRDD<float[]> points = KMeans.points(context, PARTS, n / PARTS, CENTRES);
    JavaRDD<float[]> blocks = KMeans.blocks(points, n / PARTS).cache();
    List<float[]> local = blocks.collect();
    float[] centres = KMeans.firstCentres(CENTRES);
    compare(
        "A k-means step: %d cached points, %d centres".formatted(n, CENTRES),
        () ->
            KMeans.move(
                centres, local.stream().map(b -> KMeans.totals(device, b, centres)).toList()),
        () -> KMeans.step(blocks, centres));
    blocks.unpersist();
  }

  private void compare(String job, Supplier<?> alone, Supplier<?> onSpark) {
    if (!Objects.deepEquals(alone.get(), onSpark.get())) {
      throw new IllegalStateException("The results differ: " + job);
    }
    double[] one = new double[rounds];
    double[] two = new double[rounds];
    // The first half warms the JITs, and is overwritten.
    for (int round = 0; round < 2 * rounds; round++) {
      one[round % rounds] = millis(alone);
      two[round % rounds] = millis(onSpark);
    }
    out.printf(
        Locale.ROOT,
        "| %s | %.2f | %.1f | %.1f |%n",
        job,
        median(one),
        median(two),
        median(two) / median(one));
  }

  private static double millis(Supplier<?> job) {
    long start = System.nanoTime();
    Objects.requireNonNull(job.get());
    return (System.nanoTime() - start) * 1e-6;
  }

  private static double median(double[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }

  private static double total(float[] values) {
    double total = 0;
    for (float value : values) {
      total += value;
    }
    return total;
  }
}
