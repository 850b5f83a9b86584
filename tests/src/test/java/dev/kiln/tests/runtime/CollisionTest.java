package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Atomics;
import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Items that meet at an element, where only the launch shows it, and what a fault leaves. */
class CollisionTest {
  @Kernel
  static void shift(@Index int i, int by, int[] a) {
    a[i + by] = a[i];
  }

  @Kernel
  static void delay(@Index int i, int[] in, int[] out) {
    if (i > 0) {
      out[i] = in[i - 1];
    }
  }

  @Kernel
  static void copy(@Index int i, int[] in, int[] out) {
    out[i] = in[i];
  }

  @Kernel
  static void reverse(@Index int i, int[] a) {
    a[i] = a[a.length - 1 - i];
  }

  @Kernel
  static void down(@Index int x, @Index int y, int from, int[][] m) {
    if (y >= from) {
      m[y][x] += m[y - 1][x];
    }
  }

  @Kernel
  static void step(@Index int unused, int[] state) {
    state[0] = state[0] * 3 + 1;
  }

  @Kernel
  static void search(@Index int i, int[] x, boolean[] found, int[] first) {
    if (i == 0) {
      first[0] = first[0] * 2 + 1;
    }
    if (!found[0] && x[i] == 7) {
      found[0] = true;
    }
  }

  @Kernel
  static void grid(@Index int x, @Index int y, int pitch, float[] c) {
    c[y * pitch + x] += 1;
  }

  @Kernel
  static void rows(@Index int x, @Index int y, int[][] m) {
    m[y][x] += y;
  }

  @Kernel(group = 8)
  static void scaled(WorkItem item, int[] a) {
    if (item.localId(0) == 0) {
      a[item.groupId(0)] = a[item.groupId(0)] * 2 + 1;
    }
  }

  @Kernel
  static void scatter(@Index int i, int m, int[] at, int[] out, int[] bins, long[] total) {
    for (int k = 0; k < m; k++) {
      out[k] = at[at[k]];
      Atomics.add(bins, k, 1);
      total[0] += 1 + i;
    }
  }

  @OnEveryDevice
  void aLaunchIsRefusedOnlyIfItsItemsDependOnEachOther(Device device) {
    var launcher = new CollisionTestLauncher(device);
    int[] a = IntStream.range(0, 8).toArray();
    launcher.shift(Range.of(4), 4, a);
    launcher.shift(Range.of(8), 0, a);
    launcher.step(Range.of(1), a);
    launcher.reverse(Range.of(1), a);
    assertThat(a).containsExactly(3, 1, 2, 3, 0, 1, 2, 3);
    refused(() -> launcher.shift(Range.of(5), 3, a), "Read from one array and write to another");
    refused(() -> launcher.step(Range.of(2), a), "@Reduce");
    refused(() -> launcher.reverse(Range.of(8), a), "CollisionTest.java:");
    refused(() -> launcher.down(Range.of(2, 3), 1, new int[3][2]), "an element of m");
    assertThat(a).containsExactly(3, 1, 2, 3, 0, 1, 2, 3);
  }

  @Kernel
  static void tally(@Index int i, int[][] rows, int[] unused) {
    rows[0][i % 2]++;
    if (unused != null) {
      unused[0]++;
    }
  }

  @OnEveryDevice
  void updatesMayCollideBesideNulls(Device device) {
    int[][] rows = {new int[2], null};
    new CollisionTestLauncher(device).tally(Range.of(200_000), rows, null);
    assertThat(rows).isEqualTo(new int[][] {{100_000, 100_000}, null});
  }

  @OnEveryDevice
  void aNullOutputDoesNotMakeAHeldLaunchWait(Device device) {
    try (var rows = device.allocate(int[][].class, 1, 2);
        var ready = device.newUserEvent()) {
      var done = new CollisionTestLauncher(device).tallyAsync(Range.of(3), rows, null, ready);
      assertThat(done.isDone()).isFalse();
      ready.complete();
      assertThat(rows.download()).isEqualTo(new int[][] {{2, 1}});
    }
  }

  @Kernel
  static void rotate(@Index int i, int n, int[] in, int[] out) {
    out[i] = in[(i + 1) % n];
  }

  @Kernel
  static void blur(@Index int i, int[] in, int[] out) {
    int sum = 0;
    for (int d = -1; d <= 1; d++) {
      if (i + d >= 0 && i + d < in.length) {
        sum += in[i + d];
      }
    }
    out[i] = sum;
  }

  @Kernel
  static void rebase(@Index int i, int[] a) {
    a[i] -= a[0];
  }

  @Kernel
  static void flip(@Index int x, @Index int y, int[][] m) {
    m[y][x] = m[x][y];
  }

  @Kernel(group = 8)
  static void noBarrier(WorkItem item, @Local(8) int[] tile, int[] a) {
    tile[item.localId(0)] = a[item.globalId(0)];
    a[item.globalId(0)] = tile[7 - item.localId(0)];
  }

  @Kernel
  static void relax(@Index int x, @Index int y, int k, int[][] d) {
    d[y][x] = Math.min(d[y][x], d[y][k] + d[k][x]);
  }

  @OnEveryDevice
  void indexesOfAnyFormShowADependence(Device device) {
    var launcher = new CollisionTestLauncher(device);
    int[] a = {1, 2, 3, 4};
    int[] b = new int[4];
    launcher.rotate(Range.of(4), 4, a, b);
    launcher.rebase(Range.of(3).withOffset(1), b);
    refused(() -> launcher.rotate(Range.of(4), 4, b, b), "same array");
    refused(() -> launcher.blur(Range.of(4), b, b), "same array");
    refused(() -> launcher.rebase(Range.of(4), b), "an element of a");
    refused(() -> launcher.flip(Range.of(3, 3), new int[3][3]), "an element of m");
    refused(() -> launcher.noBarrier(Range.of(8), new int[8]), "barrier()");
    assertThat(b).containsExactly(2, 1, 2, -1);
  }

  @Kernel
  static void move(@Index int i, int step, int[] a) {
    System.arraycopy(a, step * i, a, step * i + 1, 3);
  }

  @Kernel
  static void sort(@Index int i, int step, int[] a) {
    Arrays.sort(a, step * i, step * i + 4);
  }

  @Kernel
  static void fill(@Index int i, int step, int[] a) {
    Arrays.fill(a, step * i, step * i + 4, i);
    a[a.length - 1 - i] = a[step * i + 2];
  }

  @Kernel
  static void tried(@Index int i, int step, int[] a) {
    try {
      a[i] = a[i + step] + 1;
    } catch (ArrayIndexOutOfBoundsException e) {
      a[i] = -1;
    }
  }

  @Kernel
  static void stopping(@Index int i, int[] a) {
    for (int k = 0; k < 4; k++) {
      a[2 * i + k] = 3 * a[2 * i + k] + i;
      if (a[2 * i + k] > 0) {
        break;
      }
    }
  }

  @Test
  void soDoTheStretchesOfLoopsAndChecksThatThrow() {
    var launcher = new CollisionTestLauncher(Device.jtp());
    Range two = Range.of(2);
    int[] a = {4, 3, 2, 1, 8, 7, 6, 5, 0, 0};
    refused(() -> launcher.move(two, 2, a), "a at CollisionTest.java:");
    refused(() -> launcher.sort(two, 3, a), "a at CollisionTest.java:");
    refused(() -> launcher.fill(two, 1, a), "a at CollisionTest.java:");
    refused(() -> launcher.tried(two, 1, a), "a at CollisionTest.java:");
    launcher.sort(two, 4, a);
    launcher.move(two, 4, a);
    launcher.tried(two, 9, a);
    launcher.stopping(two, a);
    assertThat(a).containsExactly(3, -1, 7, 3, 5, 5, 6, 7, 0, 0);
    launcher.fill(two, 4, a);
    assertThat(a).containsExactly(0, 0, 0, 0, 1, 1, 1, 1, 1, 0);
  }

  @Kernel
  static void normalise(@Index int j, int k, int[][] m) {
    m[k][j] /= m[k][k];
  }

  @Kernel
  static void eliminate(@Index int i, int k, int skipped, int n, int[] m) {
    for (int j = 0; i != skipped && j < n; j++) {
      m[i * n + j] -= m[k * n + j];
    }
  }

  @Kernel
  static void subtract(@Index int i, int k, int n, int[] m) {
    for (int j = 0; j < n; j++) {
      m[i * n + j] -= m[k * n + j];
    }
  }

  @Kernel
  static void spread(@Index int i, int k, int[] a) {
    a[i] = a[k];
  }

  @Test
  void aPivotThatChangesIsOneWhereverItLies() {
    var launcher = new CollisionTestLauncher(Device.jtp());
    int[][] m = new int[6][];
    m[3] = new int[] {2, 4, 6, 2, 8, 10};
    refused(() -> launcher.normalise(Range.of(6), 3, m), "Read that element before the launch");
    launcher.normalise(Range.of(3), 3, m);
    launcher.normalise(Range.of(2).withOffset(4), 3, m);
    assertThat(m[3]).containsExactly(1, 2, 3, 2, 4, 5);
    refused(() -> launcher.subtract(Range.of(6), 3, 1, m[3]), "m at CollisionTest.java:");
    launcher.eliminate(Range.of(6), 3, 3, 1, m[3]);
    assertThat(m[3]).containsExactly(-1, 0, 1, 2, 2, 3);
    launcher.spread(Range.of(6), 3, m[3]);
    assertThat(m[3]).containsOnly(2);
  }

  @Test
  void aPivotThatKeepsItsValuesIsNoDependence() {
    int[][] d = {{0, 1, 9}, {1, 0, 2}, {9, 2, 0}};
    new CollisionTestLauncher(Device.jtp()).relax(Range.of(3, 3), 1, d);
    assertThat(d[0]).containsExactly(0, 1, 3);
  }

  @OnEveryDevice
  void oneArrayMayBePassedTwiceUnlessThatMakesADependence(Device device) {
    var launcher = new CollisionTestLauncher(device);
    int[] a = {1, 2, 3, 4};
    int[] b = new int[4];
    launcher.delay(Range.of(4), a, b);
    launcher.copy(Range.of(4), b, b);
    assertThat(b).containsExactly(0, 1, 2, 3);
    refused(() -> launcher.delay(Range.of(4), a, a), "through in, which is the same array");
    try (var whole = device.upload(a)) {
      refused(
          () -> launcher.copyAsync(Range.of(3), whole.slice(0, 3), whole.slice(1, 3)),
          "same array");
      launcher.copyAsync(Range.of(2), whole.slice(0, 2), whole.slice(2, 2));
      assertThat(whole.download()).containsExactly(1, 2, 1, 2);
    }
  }

  @Kernel
  static void copyPositive(@Index int i, int[] in, int[] out) {
    if (in[i] > 0) {
      out[i] = in[i];
    }
  }

  @Test
  void aTestDoesNotExcuseShiftedSlices() {
    Device device = TestDevices.openCl();
    var launcher = new CollisionTestLauncher(device);
    Range two = Range.of(2);
    try (var whole = device.upload(new int[] {1, 2, 3, 4, 5})) {
      refused(() -> launcher.copyPositiveAsync(two, whole, whole.slice(1, 4)), "same array");
      refused(() -> launcher.copyPositiveAsync(two, whole.slice(1, 4), whole), "same array");
      launcher.copyPositiveAsync(two, whole, whole);
      launcher.copyPositiveAsync(two, whole, whole.slice(2, 3));
      assertThat(whole.download()).containsExactly(1, 2, 1, 2, 5);
    }
  }

  @Kernel
  static void follow(@Index int i, int t, int[][] m, int[][][] cube, int[] flat) {
    m[t][i + 1] = m[t - 1][i] + cube[1][t][i] + flat[i];
  }

  @Test
  void soMayARow() {
    var launcher = new CollisionTestLauncher(Device.jtp());
    Range two = Range.of(2);
    int[] a = {1, 2, 3};
    int[] b = new int[3];
    int[][] rolling = {a, b, a, a};
    int[][][] cube = {{b, b}, {b, a, a, b}};
    launcher.follow(two, 1, rolling, cube, a);
    assertThat(b).containsExactly(0, 3, 6);
    refused(() -> launcher.follow(two, 3, rolling, cube, b), "a row of m, which is the same array");
    refused(() -> launcher.follow(two, 2, rolling, cube, b), "a row of cube");
    refused(() -> launcher.follow(two, 1, rolling, cube, b), "through flat");
    assertThat(a).containsExactly(1, 2, 3);
    refused(
        () -> launcher.lower(two, new int[][] {a, b, b}, new int[][] {a, b, b, a}), "same array");
  }

  @Kernel
  static void lower(@Index int i, int[][] in, int[][] out) {
    out[i + 1][0] = in[i][0];
  }

  @OnEveryDevice
  void aFlagAndAnElementOfOneItemAreNoDependence(Device device) {
    var launcher = new CollisionTestLauncher(device);
    boolean[] found = {false};
    int[] first = {4, 5};
    launcher.search(Range.of(4), new int[] {1, 7, 3, 7}, found, first);
    launcher.scaled(Range.of(16), first);
    assertThat(found).containsExactly(true);
    assertThat(first).containsExactly(19, 11);
  }

  @OnEveryDevice
  void theLaunchDecidesWhetherEachItemHasItsOwnElement(Device device) {
    var launcher = new CollisionTestLauncher(device);
    for (int pitch : new int[] {64, 0, 63, 65}) {
      float[] wanted = new float[65 * 2000];
      IntStream.range(0, 64 * 2000).forEach(i -> wanted[i / 64 * pitch + i % 64]++);
      float[] c = new float[wanted.length];
      launcher.grid(Range.of(64, 2000), pitch, c);
      assertThat(c).isEqualTo(wanted);
    }
    int[][] oneRow = new int[2000][];
    Arrays.fill(oneRow, new int[64]);
    launcher.rows(Range.of(64, 2000), oneRow);
    assertThat(oneRow[0]).containsOnly(1999 * 1000);
  }

  @OnEveryDevice
  @SuppressWarnings("try")
  void nothingIsWrittenAfterABadIndex(Device device) {
    int[] out = {-1, -1, -1};
    int[] bins = new int[3];
    long[] total = {0};
    try (Kept kept = device.keep(out, bins, total)) {
      assertThatThrownBy(
              () ->
                  new CollisionTestLauncher(device)
                      .scatter(Range.of(1), 3, new int[] {2, 9, 1}, out, bins, total))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
    assertThat(out).containsExactly(1, -1, -1);
    assertThat(bins).containsExactly(1, 0, 0);
    assertThat(total).containsExactly(1);
  }

  /** Kernels in which each item has its own elements, and writes them first. */
  static final class Apart {
    private Apart() {}

    @Kernel
    static void axpy(@Index int i, float a, float[] x, float[] y) {
      y[i] += a * x[i];
    }

    @Kernel
    static void column(@Index int i, int rows, int[] a) {
      for (int k = 1; k < rows; k++) {
        if (a[64 * k + i] > 0) {
          a[i] = 2 * a[i] + a[64 * k + i];
        }
      }
    }

    @Kernel
    static void bitonic(@Index int i, int bit, int[] a) {
      int partner = i ^ bit;
      if (partner > i && a[i] > a[partner]) {
        int own = a[i];
        a[i] = a[partner];
        a[partner] = own;
      }
    }

    @Kernel(group = {8, 8})
    static void transpose(WorkItem item, @Local({8, 9}) int[][] tile, int[] a) {
      int x = item.localId(0);
      int y = item.localId(1);
      tile[y][x] = a[8 * y + x];
      item.barrier();
      a[8 * y + x] = tile[x][y];
    }

    @Kernel(group = 64)
    static void sums(WorkItem item, @Local(64) float[] scratch, float[] x, float[] partial) {
      int l = item.localId(0);
      scratch[l] = x[item.globalId(0)];
      for (int step = 32; step > 0; step >>= 1) {
        item.barrier();
        if (l < step) {
          scratch[l] += scratch[l + step];
        }
      }
      if (l == 0) {
        partial[item.groupId(0)] += scratch[0];
      }
    }
  }

  @Test
  void whatIsProvedApartGetsNeitherAtomicsNorZeros() {
    assertThat(new CollisionTest_ApartLauncher(Device.jtp()).source())
        .contains("Apart_sums")
        .doesNotContain("kiln_atomic", "_owners", "zeroed");
  }

  private static void refused(Runnable launch, String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(launch::run)
        .withMessageContaining("KILN043")
        .withMessageContaining(text);
  }
}
