package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.math.IntTile;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Indexes that meet at an element of a tile. */
class TileMeetingsTest {
  private static final int N = 12;

  /** A matrix, and the place in it of the tile of index 0 and the step to that of the next. */
  record Way(
      int rows, int columns, int offset, int stride, int row, int column, int down, int across) {
    IntTile.Matrix of(int[] array) {
      return IntTile.ints(array, rows, columns, offset, stride);
    }

    IntStream elements(int i) {
      return IntStream.range(0, 12)
          .flatMap(
              e -> {
                int r = row + down * i + e / 4;
                int c = column + across * i + e % 4;
                return r >= 0 && r < rows && c >= 0 && c < columns
                    ? IntStream.of(offset + r * stride + c)
                    : IntStream.empty();
              });
    }
  }

  @Kernel
  static void move(@Index int i, Way from, Way to, int[] in, int[] out) {
    IntTile t = from.of(in).load(from.row + from.down * i, from.column + from.across * i, 3, 4);
    to.of(out).store(to.row + to.down * i, to.column + to.across * i, t.map(v -> v + 1));
  }

  @Kernel
  static void shift(@Index int i, int by, int[] a) {
    IntTile.Matrix m = IntTile.ints(a, N, N);
    m.store(4 * i, 0, m.load(4 * i - by, 0, 4, 16).map(v -> v + 1));
  }

  /** The trailing update of a blocked factorisation, over the tiles of a triangle. */
  @Kernel
  static void trailing(@Index int i, int step, int first, int[] a) {
    int y = (int) ((Math.sqrt(8 * i + 1) - 1) / 2);
    int row = 4 * (first + y);
    int column = 4 * (first + i - y * (y + 1) / 2);
    IntTile.Matrix m = IntTile.ints(a, N, N);
    IntTile sum = m.load(row, column, 4, 4);
    for (int p = 0; p <= step; p++) {
      sum = sum.addProduct(m.load(row, 4 * p, 4, 4), m.load(column, 4 * p, 4, 4).transpose());
    }
    m.store(row, column, sum);
  }

  /** Rows of tiles in the order of a Gray code, of which data skip some and end the rest. */
  @Kernel
  static void sparse(@Index int i, int[] kinds, int[] a) {
    IntTile.Matrix m = IntTile.ints(a, N, N);
    int top = 3 * ungrayed(i);
    for (int p = 0; p < N && kinds[p / 4] >= 0; p += 4) {
      if (kinds[p / 4] == 0) {
        continue;
      }
      m.store(top, p, m.load(top, p, 3, 4).map((r, c, v) -> v + a[(top + r) * N + c]));
    }
  }

  private static int ungrayed(int code) {
    int number = 0;
    for (int rest = code; rest != 0; rest >>= 1) {
      number ^= rest;
    }
    return number;
  }

  @Kernel
  static void beside(@Index int i, int read, int written, int updated, int[] a) {
    IntTile.Matrix own = IntTile.ints(a, 2, 4, 16 * i, 4);
    int seen = a[16 * i + read];
    own.store(0, 0, own.load(0, 0, 1, 4).map(v -> v + seen));
    a[16 * i + written] = i;
    a[updated] += i;
  }

  @Kernel
  static void decode(@Index int i, int first, int down, int across, int[] a) {
    IntTile.Source source = IntTile.decoded(5, 3, (r, c) -> a[first + r * down - across * c]);
    IntTile.ints(a, N, N).store(4 * i, 0, source.load(2 * i, -1, 2, 4));
  }

  @Kernel
  static void listed(@Index int i, int[] from, int[] in, int[] out) {
    IntTile t = IntTile.ints(in, N, N).load(4 * from[i], 0, 4, N);
    IntTile.ints(out, N, N).store(4 * i, 0, t.times(IntTile.filled(N, N, 1)));
  }

  @Kernel
  static void chosen(@Index int i, int[] on, int[] a) {
    IntTile.Matrix m = IntTile.ints(a, N, N);
    if (on[i] > 0) {
      m.store(4 * i, 0, m.load(4 * i - 4, 0, 4, N));
    }
    a[on[3]] += i;
  }

  @Kernel
  static void layers(@Index int i, int[][] a) {
    IntTile.Matrix own = IntTile.ints(a[i], 2, 2);
    own.store(0, 0, own.load(0, 0, 2, 2).transpose());
  }

  @Kernel
  static void overlap(@Index int i, int[] a) {
    IntTile.ints(a, 1, a.length).store(0, 2 * i, IntTile.filled(1, 4, 7));
  }

  @Test
  void aLaunchIsRefusedExactlyIfOneIndexLoadsWhatAnotherStores() {
    var launcher = new TileMeetingsTestLauncher(Device.select("jtp"));
    var random = new Random(1);
    int refusals = 0;
    for (int round = 0; round < 600; round++) {
      Way from = way(random);
      Way to = way(random);
      boolean meet =
          IntStream.range(0, 9)
              .filter(pair -> pair / 3 != pair % 3)
              .anyMatch(
                  pair ->
                      from.elements(pair / 3)
                          .anyMatch(e -> to.elements(pair % 3).anyMatch(other -> other == e)));
      Consumer<int[]> launch = a -> launcher.move(Range.of(3), from, to, a, a);
      if (meet) {
        refusals++;
        refused(launch, "through in, which is the same array");
      } else {
        launch.accept(numbers());
      }
    }
    assertThat(refusals).isBetween(100, 500);
  }

  @Test
  void theSameHoldsForADecodersReads() {
    var launcher = new TileMeetingsTestLauncher(Device.select("jtp"));
    var random = new Random(1);
    int refusals = 0;
    for (int round = 0; round < 600; round++) {
      int first = random.nextInt(60, 84);
      int down = random.nextInt(-N, N + 1);
      int across = random.nextInt(-4, 5);
      boolean meet =
          IntStream.range(0, 15)
              .anyMatch(
                  e -> {
                    int at = first + e / 3 * down - e % 3 * across;
                    return at % N < 4 && at / N % 4 < 2 && at / N / 4 != e / 6;
                  });
      Consumer<int[]> launch = a -> launcher.decode(Range.of(3), first, down, across, a);
      if (meet) {
        refusals++;
        refused(launch, "reads");
      } else {
        same(launch, (i, a) -> decode(i, first, down, across, a));
      }
    }
    assertThat(refusals).isBetween(100, 500);
  }

  private static Way way(Random random) {
    int columns = 1 + random.nextInt(N);
    int stride = random.nextBoolean() ? N : random.nextInt(columns, N + 1);
    return new Way(
        random.nextInt(4, 11),
        columns,
        random.nextInt(2 * N),
        stride,
        random.nextInt(-2, 4),
        random.nextInt(-2, 4),
        random.nextInt(-1, 4),
        random.nextInt(-1, 5));
  }

  @OnEveryDevice
  void tilesOfOneMatrixMayLieSideBySide(Device device) {
    var launcher = new TileMeetingsTestLauncher(device);
    same(a -> launcher.trailing(Range.of(3), 0, 1, a), (i, a) -> trailing(i, 0, 1, a));
    refused(a -> launcher.trailing(Range.of(3), 1, 1, a), "an element of a at TileMeetingsTest");
    refused(a -> launcher.shift(Range.of(3), 1, a), "Give each index its own tiles");
  }

  @Test
  void tilesThatCannotMeetGetNoMarks() {
    Device device = Device.select("opencl");
    var launcher = new TileMeetingsTestLauncher(device);
    int[] given = {1, 0, -1};
    int[] expected = numbers();
    IntStream.range(0, 4).forEach(i -> sparse(i, given, expected));
    try (DeviceArray<int[]> a = device.upload(numbers());
        DeviceArray<int[]> kinds = device.upload(given)) {
      assertThat(variant(launcher.sparseAsync(Range.of(4), kinds, a))).doesNotContain("marked");
      assertThat(a.download()).isEqualTo(expected);
      assertThat(variant(launcher.trailingAsync(Range.of(3), 0, 1, a))).isEqualTo("proved");
    }
  }

  private static String variant(Event launch) {
    launch.await();
    return launch.variant().orElseThrow();
  }

  @Test
  void aLaunchSeesSingleElementsRowsAndSlices() {
    Device device = Device.select("jtp");
    var launcher = new TileMeetingsTestLauncher(device);
    same(a -> launcher.beside(Range.of(3), 1, 2, 99, a), (i, a) -> beside(i, 1, 2, 99, a));
    refused(a -> launcher.beside(Range.of(3), 17, 2, 99, a), "reads");
    refused(a -> launcher.beside(Range.of(3), 9, 18, 99, a), "reads");
    refused(a -> launcher.beside(Range.of(3), 9, 10, 3, a), "reads");
    same(a -> launcher.overlap(Range.of(3), a), TileMeetingsTest::overlap);
    launcher.layers(Range.of(2), new int[2][4]);
    refused(a -> launcher.layers(Range.of(2), new int[][] {a, a}), "of a");
    var rows = new Way(9, 4, 0, 4, 0, 0, 3, 0);
    try (DeviceArray<int[]> all = device.upload(numbers())) {
      launcher.moveAsync(Range.of(3), rows, rows, all.slice(4, 36), all.slice(4, 36));
      launcher.moveAsync(Range.of(3), rows, rows, all.slice(0, 36), all.slice(36, 36));
      refused(
          a -> launcher.moveAsync(Range.of(3), rows, rows, all.slice(0, 40), all.slice(35, 36)),
          "same array");
    }
  }

  @OnEveryDevice
  void whatDataDecideGivesTheLoopsResultOrFaults(Device device) {
    var launcher = new TileMeetingsTestLauncher(device);
    for (int[] from : new int[][] {{0, 1, 2}, {0, 0, 2}}) {
      sameOrFault(
          device,
          from[1] == 0,
          a -> launcher.listed(Range.of(3), from, a, a),
          (i, a) -> listed(i, from, a, a));
    }
    for (int[] on : new int[][] {{0, 1, 0, 140}, {0, 1, 1, 0}, {0, 1, 0, 50}}) {
      sameOrFault(
          device,
          on[3] != 140,
          a -> launcher.chosen(Range.of(3), on, a),
          (i, a) -> chosen(i, on, a));
    }
  }

  private interface Body {
    void run(int i, int[] a);
  }

  private static int[] numbers() {
    return IntStream.range(0, N * N).toArray();
  }

  private static void same(Consumer<int[]> launch, Body loop) {
    int[] expected = numbers();
    IntStream.range(0, 3).forEach(i -> loop.run(i, expected));
    int[] a = numbers();
    launch.accept(a);
    assertThat(a).isEqualTo(expected);
  }

  private static void sameOrFault(Device device, boolean meet, Consumer<int[]> launch, Body loop) {
    if (meet && !device.equals(Device.select("jtp"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> launch.accept(numbers()))
          .withMessageContaining("where another wrote it");
    } else {
      same(launch, loop);
    }
  }

  private static void refused(Consumer<int[]> launch, String text) {
    int[] a = numbers();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launch.accept(a))
        .withMessageContainingAll("cannot run over", text);
    assertThat(a).isEqualTo(numbers());
  }
}
