package dev.kiln.tests.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Device;
import dev.kiln.Kept;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each chain gives what the same stream gives. */
class ChainTest {
  private static final int N = 1003;

  /** The map from v to {@code scale * v + shift}. Composing two is not commutative. */
  record Line(int scale, int shift) implements Comparable<Line> {
    @Override
    public int compareTo(Line other) {
      return Integer.compare(shift, other.shift);
    }

    Line then(Line next) {
      return new Line(scale * next.scale, shift * next.scale + next.shift);
    }
  }

  static List<Device> devices() {
    return List.of(Device.select("opencl"), Device.jtp(), Device.select("check"));
  }

  static boolean isPrime(int n) {
    for (int d = 2; d * d <= n; d++) {
      if (n % d == 0) {
        return false;
      }
    }
    return true;
  }

  @OnEveryDevice
  void forEachWritesWhatItCaptures(Device device) {
    double[] x = new Random(1).doubles(N).toArray();
    double[] y = new Random(2).doubles(N).toArray();
    double[] expected = y.clone();
    double a = x[0];
    long k = (long) N + y.length;
    IntStream.range(3, N).forEach(i -> expected[i] += a * x[i] - (double) k);
    device.range(3, N).forEach(i -> y[i] += a * x[i] - (double) k);
    assertThat(y).isEqualTo(expected);
  }

  @OnEveryDevice
  void updatesOfOneElementAreNotLost(Device device) {
    int[] bins = new int[7];
    device.range(0, 70_000).map(i -> i % 7).forEach(bin -> bins[bin]++);
    assertThat(bins).containsOnly(10_000);
  }

  @OnEveryDevice
  void rangesMayBeEmptyOrStartBelowZero(Device device) {
    for (int[] ends :
        new int[][] {
          {-5, 9},
          {4, 4},
          {9, -5},
          {Integer.MAX_VALUE - 3, Integer.MAX_VALUE},
          {Integer.MIN_VALUE, Integer.MIN_VALUE + 3}
        }) {
      int from = ends[0];
      int to = ends[1];
      assertThat(device.range(from, to).toArray()).isEqualTo(IntStream.range(from, to).toArray());
      assertThat(device.range(from, to).sum()).isEqualTo(IntStream.range(from, to).sum());
      assertThat(device.range(from, to).min()).isEqualTo(IntStream.range(from, to).min());
      assertThat(device.range(from, to).average()).isEqualTo(IntStream.range(from, to).average());
      assertThat(device.range(from, to).reduce((a, b) -> b))
          .isEqualTo(IntStream.range(from, to).reduce((a, b) -> b));
      assertThat(device.range(from, to).filter(i -> i % 2 != 0).toArray())
          .isEqualTo(IntStream.range(from, to).filter(i -> i % 2 != 0).toArray());
    }
  }

  @OnEveryDevice
  void aFilterMayLeaveNothing(Device device) {
    for (int least : new int[] {0, 990, N}) {
      assertThat(device.range(0, N).filter(i -> i >= least).count()).isEqualTo(N - least);
      assertThat(device.range(0, N).filter(i -> i >= least).mapToLong(i -> (-7L * i) << 32).max())
          .isEqualTo(IntStream.range(least, N).mapToLong(i -> (-7L * i) << 32).max());
      assertThat(device.range(0, N).filter(i -> i >= least).mapToFloat(i -> i).min())
          .isEqualTo(IntStream.range(least, N).asDoubleStream().min());
      assertThat(device.range(0, N).filter(i -> i >= least).map(i -> -i).reduce(-995, Math::max))
          .isEqualTo(IntStream.range(least, N).map(i -> -i).reduce(-995, Math::max));
      assertThat(device.range(0, N).anyMatch(i -> i > least)).isEqualTo(least < N);
      assertThat(device.range(0, N).allMatch(i -> i >= least)).isEqualTo(least == 0);
    }
  }

  @OnEveryDevice
  void sumsAreCompensated(Device device) {
    double[] x = new double[N];
    for (double first : new double[] {1e16, Double.POSITIVE_INFINITY, Double.NaN}) {
      Arrays.fill(x, 0.5);
      x[0] = first;
      x[N - 1] = -1e16;
      Double sum = device.range(0, N).mapToDouble(i -> x[i]).sum();
      assertThat(sum).isEqualTo(Double.valueOf(first - 1e16 + 0.5 * (N - 2)));
    }
    assertThat((double) device.range(0, 50_000).mapToFloat(i -> 0.1f).sum())
        .isCloseTo(50_000.0 * 0.1f, within(3e-4));
  }

  @OnEveryDevice
  void reduceKeepsTheOrder(Device device) {
    int n = 70_001;
    assertThat(
            device
                .range(0, n)
                .filter(i -> i % 5 != 0)
                .mapToObj(i -> new Line(2 * i + 1, i))
                .reduce(new Line(1, 0), Line::then))
        .isEqualTo(
            IntStream.range(0, n)
                .filter(i -> i % 5 != 0)
                .mapToObj(i -> new Line(2 * i + 1, i))
                .reduce(new Line(1, 0), Line::then));
    assertThat(
            device
                .range(5, N)
                .mapToObj(i -> new Line(i % 9, i))
                .max(Comparator.comparingInt(Line::scale)))
        .contains(new Line(8, 8));
  }

  @OnEveryDevice
  @SuppressWarnings("try")
  void anOperatorSeesWhatTheDeviceKeeps(Device device) {
    int[] keys = new int[N];
    try (Kept kept = device.keep(keys)) {
      device.range(0, N).forEach(i -> keys[i] = Math.abs(i - 700));
      assertThat(device.range(0, N).reduce((a, b) -> keys[b] < keys[a] ? b : a)).hasValue(700);
    }
  }

  @OnEveryDevice
  void toArrayKeepsTheOrder(Device device) {
    assertThat(device.range(2, 5000).filter(ChainTest::isPrime).toArray())
        .isEqualTo(IntStream.range(2, 5000).filter(ChainTest::isPrime).toArray());
    assertThat(
            device
                .range(0, 140_001)
                .filter(i -> i % 3 != 1)
                .mapToObj(i -> i == 5 ? null : new Line(i, -i))
                .toArray(Line[]::new))
        .isEqualTo(
            IntStream.range(0, 140_001)
                .filter(i -> i % 3 != 1)
                .mapToObj(i -> i == 5 ? null : new Line(i, -i))
                .toArray(Line[]::new));
  }

  @OnEveryDevice
  void gridsAndVolumesRunRowByRow(Device device) {
    int[][] grid = new int[3][5];
    device.range(1, 5, 0, 3).filter((x, y) -> x != y).forEach((x, y) -> grid[y][x] = 10 * y + x);
    assertThat(grid)
        .isEqualTo(new int[][] {{0, 1, 2, 3, 4}, {0, 0, 12, 13, 14}, {0, 21, 0, 23, 24}});
    assertThat(
            device.range(1, 3, -1, 1, 4, 6).mapToInt((x, y, z) -> 100 * z + 10 * y + x).toArray())
        .containsExactly(391, 392, 401, 402, 491, 492, 501, 502);
    assertThat(
            device
                .range(0, 3, 2, 4, 0, 2)
                .filter((x, y, z) -> x != z)
                .mapToInt((x, y, z) -> 100 * z + 10 * y + x)
                .toArray())
        .containsExactly(21, 22, 31, 32, 120, 122, 130, 132);
    assertThat(device.range(0, 40, 0, 30).mapToLong((x, y) -> (long) x * y).sum())
        .isEqualTo(780 * 435);
  }

  @OnEveryDevice
  void aFaultNamesTheLambdasLine(Device device) {
    int[] x = new int[10];
    int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
    Runnable chain = () -> device.range(0, 11).map(i -> x[i]).sum();
    assertThatThrownBy(chain::run)
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContaining("ChainTest.java:" + line + ", work-item 10");
  }

  @OnEveryDevice
  void anAccumulatorMayHaveAnotherTypeThanTheElements(Device device) {
    int[] x = new Random(3).ints(N).toArray();
    int odd = x.length % 2;
    var none = new Line(1, 0);
    assertThat(
            device
                .range(0, N)
                .mapToObj(i -> x[i])
                .reduce(none, (line, v) -> line.then(new Line(v | odd, v)), Line::then))
        .isEqualTo(Arrays.stream(x).mapToObj(v -> new Line(v | odd, v)).reduce(none, Line::then));
  }

  @OnEveryDevice
  void comparatorsMayBeNaturalOrReversed(Device device) {
    assertThat(device.range(0, N).mapToObj(i -> new Line(i, i % 7)).max(Comparator.naturalOrder()))
        .contains(new Line(6, 6));
    assertThat(
            device
                .range(1, N)
                .mapToObj(i -> new Line(i, i % 7))
                .max(
                    Comparator.<Line>reverseOrder()
                        .thenComparing(Comparator.comparingInt(Line::scale).reversed())))
        .contains(new Line(7, 0));
  }

  private static int shiftAndReduce(Device device, int[] from, int[] to) {
    return device.range(1, N).map(i -> to[i] = from[i - 1] + 1).reduce(0, Math::max);
  }

  private static int[] copyAndFilter(Device device, int[] x, int back) {
    return device.range(back, 2 * N).filter(i -> (x[i] = x[i - back]) > 0).toArray();
  }

  @OnEveryDevice
  void chunksDoNotHideADependenceThatOnlyTheLaunchShows(Device device) {
    int[] x = new int[2 * N];
    assertThatThrownBy(() -> shiftAndReduce(device, x, x))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cannot run over");
    assertThatThrownBy(() -> copyAndFilter(device, x, 7))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cannot run over");
    assertThat(x).containsOnly(0);
    assertThat(shiftAndReduce(device, new int[N], x)).isEqualTo(1);
    assertThat(copyAndFilter(device, x, N)).isEqualTo(IntStream.range(N + 1, 2 * N).toArray());
  }

  /** JTP cuts a range by its length and by how long its items have taken. */
  @Test
  void everyCutOfARangeGivesTheSameResults() {
    Device jtp = Device.jtp();
    for (int n : new int[] {1, 2, 3, 5, 31, 32, 33, 255, 256, 1003, 65_536, 65_537}) {
      double[] x = new Random(n).doubles(n).toArray();
      var sums = new HashSet<Double>();
      int[] visits = new int[n];
      for (int run = 0; run < 30; run++) {
        jtp.range(0, n).forEach(i -> visits[i]++);
        sums.add(jtp.range(0, n).mapToDouble(i -> x[i]).reduce(0, Double::sum));
        assertThat(jtp.range(0, n).mapToLong(i -> i).sum()).isEqualTo(n * (n - 1L) / 2);
        assertThat(jtp.range(0, n).filter(i -> i % 97 == 0).toArray())
            .isEqualTo(IntStream.iterate(0, i -> i < n, i -> i + 97).toArray());
      }
      assertThat(visits).containsOnly(30);
      assertThat(sums).hasSize(1);
    }
  }

  private static void shift(Device device, int[] from, int[] to, int back) {
    device.range(back, N).forEach(i -> to[i] = from[i - 1] + to[i - back]);
  }

  @Test
  void jtpChecksEachRunOfAChain() {
    Device jtp = Device.jtp();
    int[] x = new int[N];
    int[] y = new int[N];
    shift(jtp, x, y, N - 2);
    assertThatThrownBy(() -> shift(jtp, y, y, N - 2)).hasMessageContaining("cannot run over");
    assertThatThrownBy(() -> shift(jtp, x, y, 2)).hasMessageContaining("cannot run over");
    try (Kept kept = Device.select("opencl").keep(x)) {
      assertThatThrownBy(() -> shift(jtp, x, y, N - 2)).hasMessageContaining("is kept on");
      kept.pull(x);
    }
  }

  @Test
  void aRangeThatIsTooLongIsRefused() {
    assertThatThrownBy(() -> Device.jtp().range(-2, Integer.MAX_VALUE).count())
        .hasMessageContaining("2147483649 indexes");
    assertThatThrownBy(
            () -> Device.jtp().range(0, 1 << 16, 0, 1 << 16).mapToInt((x, y) -> x).toArray())
        .hasMessageContaining("4294967296 indexes");
  }

  @Test
  void aGeneratorMustMakeAnArrayOfTheLengthItIsGiven() {
    assertThatThrownBy(
            () -> Device.jtp().range(0, 2).mapToObj(i -> new Line(i, i)).toArray(n -> new Line[3]))
        .isInstanceOf(IllegalStateException.class);
  }
}
