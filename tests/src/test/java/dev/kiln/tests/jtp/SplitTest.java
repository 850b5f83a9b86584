package dev.kiln.tests.jtp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A split kernel gives what its Java method gives with a thread for each item. */
class SplitTest {
  private static final String DEBUG = "kiln.jtp.debug";

  private final Barriers receiver = new Barriers();
  private final BarriersLauncher launcher = new BarriersLauncher(Device.jtp(), receiver);

  @Test
  void tilesInTwoDimensions() {
    assertSameBothWays(
        () -> {
          float[] c = new float[144];
          launcher.tiles(Range.of(12, 12).withGroup(4, 4), 12, floats(144), floats(144), c);
          return c;
        });
  }

  @Test
  void idsInThreeDimensionsWithAnOffset() {
    assertSameBothWays(
        () -> {
          int[] out = new int[8 * 9 * 10];
          launcher.ids(Range.of(8, 9, 10).withOffset(5, 1, 2).withGroup(2, 3, 2), 12, out);
          return out;
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 6})
  void itemsJumpOnTheirOwnBetweenBarriers(int rounds) {
    assertSameBothWays(
        () -> {
          int[] out = new int[24];
          launcher.jumps(Range.of(24).withGroup(8), rounds, out);
          return out;
        });
  }

  @Test
  void anItemKeepsWhatItReadItself() {
    int[] out = new int[2];
    launcher.ownRead(Range.of(8).withGroup(4), new int[] {5, 6}, out);
    assertThat(out).containsExactly(5, 6);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void recordsVectorsAndPrivateArraysCrossBarriers(int depth) {
    var setup =
        new Barriers.Setup(new Barriers.Pair(1L << 33, 2), Barriers.Turn.LEFT, true, 'é', 99);
    assertSameBothWays(
        () -> {
          float[] x = floats(64);
          byte[] bytes = new byte[256];
          new Random(1).nextBytes(bytes);
          launcher.records(Range.of(16), depth, setup, x, bytes);
          return new Object[] {x, bytes};
        });
  }

  @Test
  void fieldsTablesAtomicsAndSlices() {
    receiver.bias = -3;
    try (DeviceArray<int[]> keys = Device.jtp().upload(new Random(2).ints(2000).toArray())) {
      assertSameBothWays(
          () -> {
            receiver.counts = new int[16];
            launcher.countAsync(Range.of(1600), keys.slice(7, 1600)).await();
            return receiver.counts;
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void faultsAreThoseOfAnOpenClDevice(int way) {
    Throwable expected = fault(Device.select("opencl"), way);
    assertThat(fault(Device.jtp(), way))
        .hasSameClassAs(expected)
        .hasMessage(expected.getMessage())
        .hasMessageContainingAll("Barriers.java:", "work-item (5, 3)");
    assertThat(variant()).isEqualTo("split");
  }

  @Test
  void raggedArraysOfArrays() {
    int[][][] cube = {{{1, 2, 3}}, {{4, 5, 6, 7, 8}, {9, 10, 11}}, {}};
    assertSameBothWays(
        () -> {
          int[][] table = {{1}, {2, 3, 4}, {5, 6}, {7}, {}};
          float[][] lanes = {floats(5), floats(9), floats(6), floats(8)};
          launcher.rows(Range.of(4).withGroup(2), cube, table, lanes);
          return new Object[] {table, lanes};
        });
  }

  @ParameterizedTest
  @CsvSource({"65536, split", "65537, threads"})
  void positionsInRowsUseEveryBitOfAnInt(int longest, String expected) {
    byte[][] table = new byte[65536][1];
    table[65535] = new byte[longest];
    table[65535][longest - 1] = 9;
    byte[] out = new byte[2];
    launcher.lastOfRow(Range.of(2).withGroup(2), table, out);
    assertThat(out).containsExactly(9, 0);
    assertThat(variant()).isEqualTo(expected);
  }

  @Test
  void anArrayOfEnumsTakesAThreadForEachItemAndSaysSo() {
    Barriers.Turn[] turns = Barriers.Turn.values();
    launcher.reverse(Range.of(2).withGroup(2), 2, turns);
    assertThat(turns).containsExactly(Barriers.Turn.RIGHT, Barriers.Turn.LEFT);
    assertThat(variant()).isEqualTo("threads");
  }

  private Throwable fault(Device device, int way) {
    var on = new BarriersLauncher(device, receiver);
    return catchThrowable(() -> on.faults(Range.of(8, 4).withGroup(2, 2), way, new float[40]));
  }

  private static void assertSameBothWays(Supplier<Object> launch) {
    Object split = launch.get();
    assertThat(variant()).isEqualTo("split");
    System.setProperty(DEBUG, "true");
    try {
      assertThat(split).isEqualTo(launch.get());
      assertThat(variant()).isEqualTo("threads");
    } finally {
      System.clearProperty(DEBUG);
    }
  }

  private static String variant() {
    return Device.jtp().lastLaunch().orElseThrow().variant().orElseThrow();
  }

  private static float[] floats(int length) {
    var random = new Random(length);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }
}
