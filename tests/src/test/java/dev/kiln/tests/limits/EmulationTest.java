package dev.kiln.tests.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Atomics;
import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import dev.kiln.math.Double4;
import dev.kiln.math.Float4;
import dev.kiln.runtime.device.Devices;
import dev.kiln.tests.builtins.BuiltinCheck;
import dev.kiln.tests.builtins.OperatorCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A device that lacks subnormals, exact division, doubles and wide atomics gives Java's results.
 */
class EmulationTest {
  private static final Device DEVICE = without("all");
  private static final int N = 1003;

  private final EmulationTestLauncher launcher = new EmulationTestLauncher(DEVICE);

  record Mixed(int count, double weight, Double4 place) {}

  @Kernel
  static void records(
      @Index int i, @Specialize double scale, Mixed step, Mixed[] all, double[][] rows) {
    double[] own = {rows[i][0], rows[i][1]};
    Double4 place = all[i].place().div(step.place());
    all[i] = new Mixed(all[i].count() + 1, own[i & 1] * scale + step.weight(), place);
  }

  @Kernel
  static void vectors(@Index int i, float[] x) {
    Float4 v = Float4.load(x, 4 * i);
    v.add(v).div(new Float4(3, 0.1f, -7, Float.MIN_VALUE)).store(x, 4 * i);
  }

  @Kernel(math = MathMode.FAST)
  static void fast(@Index int i, double[] x) {
    x[i] = Math.exp(x[i]);
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static float sum(@Index int i, float[] x) {
    return x[i];
  }

  @Kernel
  @Reduce(Reduce.Op.MAX)
  static double greatest(@Index int i, double[] x) {
    return x[i];
  }

  @Kernel(group = 4, subgroup = 2)
  static void peers(WorkItem item, @Local(4) double[] shared, double[] x) {
    shared[item.localId(0)] = item.subgroup().sum(x[item.globalId(0)]);
    item.barrier();
    x[item.globalId(0)] = shared[3 - item.localId(0)];
  }

  @Kernel
  static void halves(@Index int i, long[] x, long[] sums, long[] masks, float[] tiny) {
    sums[i % 3] += x[i];
    masks[i % 3] ^= x[i];
    tiny[i % 3] += Float.MIN_VALUE * i;
  }

  @Kernel
  static void totals(@Index int i, @Index int j, long[] x, double[] total, long[] most) {
    total[0] += (int) x[i] + j;
    most[0] = Math.max(most[0], x[i]);
  }

  @Kernel
  static void bins(@Index int i, long[] x, double[] bins) {
    bins[i % 3] += (int) x[i];
  }

  @Kernel(group = 4)
  static void tickets(WorkItem item, long[] next, long[] out) {
    out[item.globalId(0)] = Atomics.add(next, 0, 1L);
  }

  @Kernel(source = "twice.cl")
  static void twice(@Index int i, double[] a) {
    a[i] *= 2;
  }

  @ParameterizedTest
  @ValueSource(strings = {"all", "subnormals,doubles", "subnormals"})
  void theOperatorsRoundAsJavasDo(String features) {
    assertThat(OperatorCheck.differences(without(features), 100_000)).isEmpty();
  }

  @Test
  void theBuiltInsAgreeWithJava() throws ReflectiveOperationException {
    assertThat(BuiltinCheck.floatingDifferences(DEVICE)).isEmpty();
  }

  @Test
  void doublesLiveInRecordsVectorsAndMatrices() {
    var step = new Mixed(0, 0.1, new Double4(3, 1e300, -7, 0));
    double[][] rows = {{1e-310, 2}, {3, 1e-5}};
    Mixed[] all = {step, new Mixed(5, 0, new Double4(1, 1e-15, 2, -1))};
    Mixed[] expected = all.clone();
    IntStream.range(0, 2).forEach(i -> records(i, 0.3, step, expected, rows));
    launcher.records(Range.of(2), 0.3, step, all, rows);
    assertThat(all).isEqualTo(expected);
  }

  @Test
  void subnormalsSurviveVectorsAndSums() {
    float[] x = new float[4 * N];
    for (int i = 0; i < x.length; i++) {
      x[i] = i * Float.MIN_VALUE;
    }
    assertThat(launcher.sum(Range.of(N), x)).isEqualTo(N * (N - 1) / 2 * Float.MIN_VALUE);
    float[] expected = x.clone();
    IntStream.range(0, N).forEach(i -> vectors(i, expected));
    launcher.vectors(Range.of(N), x);
    assertThat(x).isEqualTo(expected);
  }

  @Test
  void doublesWorkInGroupsReductionsAndFastKernels() {
    double[] x = {0.1, 0.2, 0.3, 0.4};
    launcher.peers(Range.of(4), x);
    assertThat(x).containsExactly(0.3 + 0.4, 0.3 + 0.4, 0.1 + 0.2, 0.1 + 0.2);
    assertThat(launcher.greatest(Range.of(4), x)).isEqualTo(0.3 + 0.4);
    launcher.fast(Range.of(1), x);
    assertThat(x[0]).isBetween(Math.nextDown(Math.exp(0.7)), Math.nextUp(Math.exp(0.7)));
  }

  @Test
  void collidingUpdatesGiveTheLoopsResult() {
    long[] x = new SplittableRandom(1).longs(N).toArray();
    long[][] longs = new long[6][3];
    double[][] doubles = new double[4][3];
    float[][] floats = new float[2][3];
    for (int i = 0; i < N; i++) {
      halves(i, x, longs[0], longs[1], floats[0]);
      for (int j = 0; j < 5; j++) {
        totals(i, j, x, doubles[0], longs[2]);
      }
      if (i >= 7) {
        bins(i, x, doubles[1]);
      }
    }
    launcher.halves(Range.of(N), x, longs[3], longs[4], floats[1]);
    launcher.totals(Range.of(N, 5), x, doubles[2], longs[5]);
    launcher.bins(Range.of(N - 7).withOffset(7), x, doubles[3]);
    assertThat(Arrays.copyOfRange(longs, 3, 6)).isDeepEqualTo(Arrays.copyOf(longs, 3));
    assertThat(Arrays.copyOfRange(doubles, 2, 4)).isDeepEqualTo(Arrays.copyOf(doubles, 2));
    assertThat(floats[1]).isEqualTo(floats[0]);
  }

  @Test
  void whatCannotBeDoneSoundlyIsRefusedByName() {
    assertThatThrownBy(() -> launcher.tickets(Range.of(4), new long[1], new long[4]))
        .isExactlyInstanceOf(KilnException.class)
        .hasMessageContainingAll(
            "EmulationTest.tickets",
            DEVICE.name(),
            "atomic add on the long array next at EmulationTest.java:");
    assertThatThrownBy(() -> launcher.twice(Range.of(4), new double[4]))
        .isExactlyInstanceOf(KilnException.class)
        .hasMessageContainingAll("EmulationTest.twice", DEVICE.name(), "no double precision");
    assertThatThrownBy(() -> without("floats")).hasMessageContaining("kiln.emulate is 'floats'");
  }

  @Test
  void aPropertyWritesOutWhatRan(@TempDir Path folder) throws IOException {
    var fresh = new EmulationTestLauncher(without("doubles"));
    with("kiln.sources", folder.toString(), () -> fresh.greatest(Range.of(1), new double[1]));
    try (var files = Files.list(folder)) {
      assertThat(Files.readString(files.findFirst().orElseThrow()))
          .contains("kernel void EmulationTest_greatest", "DoubleBuiltins_max(")
          .doesNotContain("double ");
    }
  }

  /** A second instance of the device, since each reads the property once. */
  private static Device without(String features) {
    return with("kiln.emulate", features, () -> new Devices().select("opencl"));
  }

  private static <T> T with(String property, String value, Supplier<T> body) {
    System.setProperty(property, value);
    try {
      return body.get();
    } finally {
      System.clearProperty(property);
    }
  }
}
