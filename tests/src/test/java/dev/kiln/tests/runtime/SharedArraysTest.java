package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Threads that work on parts of one array lose none of each other's results. */
@SuppressWarnings("try")
class SharedArraysTest {
  private static final int HALF = 1000;
  private static final int ROUNDS = 100;

  record Count(int n) {}

  static class Parts {
    @Kernel
    static void bump(@Index int i, int[] a) {
      a[i]++;
    }

    @Kernel
    static void overrun(@Index int i, int[] a) {
      a[i] = 1;
      a[i + 1] = 2;
    }

    @Kernel
    static void markRows(@Index int i, int[][] rows) {
      for (int[] row : rows) {
        if (i < row.length && (i % 7 < 3 || i % 1000 < 200)) {
          row[i] = i + 1;
        }
      }
    }

    @Kernel
    static void bumpRows(@Index int i, int[][] rows) {
      rows[0][i]++;
      rows[1][i]++;
    }

    @Kernel
    static void mark(
        @Index int i,
        boolean[] which,
        boolean[] z,
        byte[] b,
        short[] s,
        char[] c,
        int[] n,
        long[] l,
        float[] f,
        double[] d) {
      if (which[i]) {
        z[i] = true;
        b[i] = -128;
        s[i] = 1;
        c[i] = 256;
        n[i] = 1 << 31;
        l[i] = 1L << 32;
        f[i] = -0f;
        d[i] = 1;
      }
    }
  }

  @OnEveryDevice
  void aLaunchOnAMatrixOutlastsAnotherThreadsScopeOfARow(Device device) {
    int[][] rows = new int[2][2 * HALF];
    var launcher = new SharedArraysTest_PartsLauncher(device);
    inTwoThreads(
        which -> {
          for (int round = 0; round < ROUNDS; round++) {
            try (Kept own = device.keep(rows[which])) {
              launcher.bumpRows(half(which), rows);
            }
          }
        });
    assertThat(rows[0]).containsOnly(ROUNDS);
    assertThat(rows[1]).containsOnly(ROUNDS);
  }

  @OnEveryDevice
  void aScopeEndsWithItsResultsThoughAnotherThreadKeepsTheArray(Device device) {
    int[] a = new int[2 * HALF];
    try (Kept kept = device.keep(a)) {
      elsewhere(
              () -> {
                try (Kept own = device.keep(a)) {
                  new SharedArraysTest_PartsLauncher(device).bump(half(1), a);
                }
              })
          .join();
      assertThat(a[HALF]).isEqualTo(1);
    }
  }

  @OnEveryDevice
  void aPushLeavesTheResultsOfAnotherThreadsScope(Device device) {
    var parts = new SharedArraysTest_PartsLauncher(device);
    int[] a = new int[2 * HALF];
    try (Kept kept = device.keep(a)) {
      parts.bump(half(0), a);
      elsewhere(
              () -> {
                try (Kept own = device.keep(a)) {
                  a[HALF] = 5;
                  own.push(a);
                  parts.bump(half(1), a);
                }
              })
          .join();
    }
    assertThat(new int[] {a[0], a[HALF], a[HALF + 1]}).containsExactly(1, 6, 1);
  }

  @OnEveryDevice
  void aMatrixMayBeKeptInPart(Device device) {
    var parts = new SharedArraysTest_PartsLauncher(device);
    int[][] rows = new int[2][2 * HALF];
    try (Kept kept = device.keep(rows[0])) {
      inTwoThreads(
          thread ->
              IntStream.range(0, ROUNDS).forEach(round -> parts.bumpRows(half(thread), rows)));
    }
    assertThat(rows[0]).containsOnly(ROUNDS);
    assertThat(rows[1]).containsOnly(ROUNDS);
  }

  @OnEveryDevice
  void releasedWorkComesBeforeTheHostsNextUseOfAKeptArray(Device device) {
    var basic = new BasicLauncher(device);
    int[][] rows = new int[2][1];
    try (Kept kept = device.keep((Object) rows);
        DeviceArray<int[]> seen = device.allocate(int[].class, 1)) {
      for (int round = 1; round <= ROUNDS; round++) {
        try (UserEvent gate = device.newUserEvent()) {
          device.queue().fillAsync(kept.view(rows[0]), round, gate);
          basic.addAsync(Range.of(1), 0, kept.view(rows[1]), seen);
          gate.complete();
        }
        rows[1][0] = round;
        kept.push(rows[1]);
        try (DeviceArray<int[]> copy = device.upload(rows[0])) {
          assertThat(copy.download()).containsExactly(round);
        }
        assertThat(seen.download()).containsExactly(round - 1);
      }
    }
  }

  @OnEveryDevice
  void aSliceKeepsWhatWasWrittenBeforeAFault(Device device) {
    int[] a = {0, 0, 0};
    Kept kept = device.keep(a);
    new SharedArraysTest_PartsLauncher(device).overrunAsync(Range.of(1), kept.view(a).slice(1, 1));
    assertThatThrownBy(kept::close).isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThat(a).containsExactly(0, 1, 0);
  }

  @Test
  void handWrittenCodeMayFillOneArrayOfNulls() {
    String source =
        "typedef struct { int n; } C; kernel void set(global C *c) { c[get_global_id(0)].n = 7; }";
    try (Program program = TestDevices.openCl().compile(source)) {
      for (int round = 0; round < ROUNDS; round++) {
        var counts = new Count[2 * HALF];
        inTwoThreads(thread -> program.kernel("set").run(half(thread), (Object) counts));
        assertThat(counts).containsOnly(new Count(7));
      }
    }
  }

  @OnBothBackEnds
  void scatteredWritesOfEveryTypeComeBack(Device device) {
    for (int n : new int[] {1, 63, 200, 70_001}) {
      boolean[] which = new boolean[n];
      var random = new Random(n);
      IntStream.range(0, n).forEach(i -> which[i] = i < 130 || random.nextBoolean());
      Object[] got = everyType(n);
      Object[] want = everyType(n);
      new SharedArraysTest_PartsLauncher(device)
          .mark(
              Range.of(n),
              which,
              (boolean[]) got[0],
              (byte[]) got[1],
              (short[]) got[2],
              (char[]) got[3],
              (int[]) got[4],
              (long[]) got[5],
              (float[]) got[6],
              (double[]) got[7]);
      for (int i = 0; i < n; i++) {
        Parts.mark(
            i,
            which,
            (boolean[]) want[0],
            (byte[]) want[1],
            (short[]) want[2],
            (char[]) want[3],
            (int[]) want[4],
            (long[]) want[5],
            (float[]) want[6],
            (double[]) want[7]);
      }
      assertThat(got).isEqualTo(want);
    }
  }

  @OnBothBackEnds
  void soDoThoseOfRowsOfAnyLength(Device device) {
    int[][] got = {new int[20_001], new int[37], new int[5000], new int[1]};
    int[][] want = Stream.of(got).map(int[]::clone).toArray(int[][]::new);
    new SharedArraysTest_PartsLauncher(device).markRows(Range.of(20_001), got);
    IntStream.range(0, 20_001).forEach(i -> Parts.markRows(i, want));
    assertThat(got).isDeepEqualTo(want);
  }

  private static Object[] everyType(int n) {
    return new Object[] {
      new boolean[n],
      new byte[n],
      new short[n],
      new char[n],
      new int[n],
      new long[n],
      new float[n],
      new double[n]
    };
  }

  private static Range half(int which) {
    return Range.of(HALF).withOffset(which * HALF);
  }

  private static void inTwoThreads(IntConsumer work) {
    CompletableFuture<Void> other = elsewhere(() -> work.accept(1));
    work.accept(0);
    other.join();
  }

  private static CompletableFuture<Void> elsewhere(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }
}
