package dev.kiln.spark.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Device;
import dev.kiln.spark.KilnSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import scala.runtime.AbstractFunction1;

/**
 * A master and two workers. One worker offers OpenCL as its GPU and the other JTP, so a task shows
 * which it was assigned, and a killed executor's work moves to another kind of device.
 */
@Timeout(600)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
  private static LocalCluster cluster;
  private static SparkSession session;
  private static JavaSparkContext spark;

  @BeforeAll
  static void start() throws IOException {
    cluster = new LocalCluster();
    String quickStart = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";
    session =
        cluster.start(
            List.of("opencl", "jtp"), Map.of("spark.executor.extraJavaOptions", quickStart));
    spark = JavaSparkContext.fromSparkContext(session.sparkContext());
  }

  @AfterAll
  static void stop() throws IOException {
    List<ProcessHandle> processes = cluster.processes();
    cluster.close();
    // An orphan that nobody has reaped yet counts as alive, but has no command.
    assertThat(processes).noneMatch(p -> p.isAlive() && p.info().command().isPresent());
  }

  /** Each executor has one slot, and the tasks of a barrier stage start together. */
  private static List<String> onBothExecutors(Function<Integer, String> task) {
    var two = spark.parallelize(List.of(0, 1), 2).map(task).rdd();
    var tag = two.elementClassTag();
    return two.barrier().mapPartitions(new Unchanged<>(), false, tag).toJavaRDD().collect();
  }

  private static final class Unchanged<T> extends AbstractFunction1<T, T> implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public T apply(T value) {
      return value;
    }
  }

  @Test
  @Order(1)
  void eachTaskGetsTheDeviceThatSparkAssigned() {
    assertThat(cluster.processes()).hasSize(5);
    assertThat(
            onBothExecutors(
                unused ->
                    TaskContext.get().resourcesJMap().get("gpu").addresses()[0]
                        + " "
                        + KilnSpark.device().name()))
        .containsExactlyInAnyOrder(
            "opencl " + Device.select("opencl").name(), "jtp " + Device.jtp().name());
  }

  @Test
  @Order(2)
  void anExecutorBuildsAProgramOnceForAllTasksAndJobs() {
    onBothExecutors(unused -> Probes.logged().toString());
    float[] x = VectorAdd.ramp(8 * 1024, 1);
    for (int job = 0; job < 3; job++) {
      onBothExecutors(unused -> "" + VectorAdd.on(KilnSpark.device(), x, x).length);
      assertThat(VectorAdd.scattered(spark, x, x, 8)).isEqualTo(VectorAdd.ramp(x.length, 2));
    }
    assertThat(
            onBothExecutors(
                unused ->
                    Probes.logged().stream()
                            .filter(line -> line.matches("(?s)(Compiled|Loaded) .*"))
                            .count()
                        + (KilnSpark.device() == Device.jtp() ? " on JTP" : " on OpenCL")))
        .containsExactlyInAnyOrder("1 on OpenCL", "0 on JTP");
  }

  @Test
  @Order(3)
  void aKernelsFaultFailsTheJobWithItsMessage() {
    JavaRDD<float[]> sums =
        KilnSpark.mapBatches(
            spark.parallelize(List.of(1f, 2f, 3f), 1),
            3,
            batch -> {
              float[] x = batch.get(float[].class, value -> value);
              return List.of(VectorAdd.on(batch.device(), x, new float[2])).iterator();
            });
    assertThatThrownBy(sums::collect)
        .hasMessageContainingAll(
            "Index 2 out of bounds for length 2", "VectorAdd.java:", "work-item 2")
        .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  @Order(4)
  void theBenchmarksJobsAgreeWithOneJvm() {
    var report = new ByteArrayOutputStream();
    new Benchmark(session, Device.jtp(), 1, new PrintStream(report, true, UTF_8)).run(1001, 1000);
    assertThat(report.toString(UTF_8)).contains("1001 floats", "1001 rows", "1000 cached points");
  }

  @Test
  @Order(5)
  void killingAnExecutorMidJobLeavesTheResultTheSame(@TempDir Path folder) throws Exception {
    JavaRDD<float[]> blocks = KMeans.blocks(KMeans.points(spark, 6, 1000, 3), 300).cache();
    float[] start = KMeans.firstCentres(3);
    float[] expected = KMeans.step(blocks, start);
    for (int i = 0; i < expected.length; i++) {
      int centre = i / KMeans.DIMENSIONS;
      assertThat(expected[i]).isCloseTo(centre, within(0.05f));
    }

    Path victim = folder.resolve("victim");
    String file = victim.toString();
    // A partition's last block is the short one, so the task has launched kernels by then.
    JavaRDD<float[]> stalling =
        blocks.map(
            block -> {
              if (block.length < 300 * KMeans.DIMENSIONS) {
                Probes.awaitDeathIfFirst(Path.of(file));
              }
              return block;
            });
    var job = CompletableFuture.supplyAsync(() -> KMeans.step(stalling, start));
    while (!job.isDone() && !(Files.exists(victim) && Files.readString(victim).endsWith("\n"))) {
      Thread.sleep(50);
    }
    assertThat(job).isNotDone();
    long pid = Long.parseLong(Files.readString(victim).strip());
    assertThat(cluster.processes())
        .filteredOn(process -> process.pid() == pid)
        .singleElement()
        .satisfies(ProcessHandle::destroyForcibly);
    assertThat(job.get()).isEqualTo(expected);
  }
}
