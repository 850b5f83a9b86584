package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Peers;
import dev.kiln.Range;
import dev.kiln.Subgroup;
import dev.kiln.WorkItem;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sums, scans and votes against plain loops. */
class PeersTest {
  static void ints(Peers peers, int value, int[] out) {
    out[0] = peers.sum(value);
    out[1] = peers.min(value);
    out[2] = peers.inclusiveSum(value);
    out[3] = peers.exclusiveSum(value);
  }

  @Kernel(group = 96)
  static void acrossThreeSubgroups(WorkItem item, int[] in, int[][] out) {
    ints(item, in[item.globalId(0)], out[item.globalId(0)]);
  }

  @Kernel(group = 44, subgroup = 4)
  static void acrossMoreSubgroupsThanLanes(WorkItem item, int[] in, int[][] out) {
    ints(item, in[item.globalId(0)], out[item.globalId(0)]);
  }

  @Kernel(group = 64, subgroup = 16)
  static void inSubgroups(WorkItem item, int[] in, int[][] out) {
    ints(item.subgroup(), in[item.globalId(0)], out[item.globalId(0)]);
  }

  @Kernel(group = 64, subgroup = 16)
  static void votes(WorkItem item, boolean[] in, int[] out) {
    Subgroup lanes = item.subgroup();
    boolean vote = in[item.globalId(0)];
    out[item.globalId(0)] =
        lanes.ballot(vote) * 4 + (lanes.any(vote) ? 2 : 0) + (lanes.all(vote) ? 1 : 0);
  }

  @Kernel(group = 64)
  static void otherTypes(WorkItem item, long[] longs, float[] floats, double[] doubles) {
    int i = item.globalId(0);
    longs[i] = item.max(longs[i]);
    floats[i] = item.exclusiveSum(floats[i]);
    doubles[i] = item.subgroup().inclusiveSum(doubles[i]);
  }

  /** A subgroup adds up each of its rows, which have different lengths. */
  @Kernel(group = 32, subgroup = 8)
  static void raggedSums(WorkItem item, int[][] rows, int[] sums) {
    Subgroup lanes = item.subgroup();
    int row = item.globalId(0) / 8;
    if (row >= rows.length) {
      return;
    }
    int total = 0;
    for (int first = 0; first < rows[row].length; first += 8) {
      int at = first + lanes.lane();
      total += lanes.sum(at < rows[row].length ? rows[row][at] : 0);
    }
    if (lanes.lane() == 0) {
      sums[row] = total;
    }
  }

  private static int[][] expected(int[] in, int peers) {
    return IntStream.range(0, in.length)
        .mapToObj(
            i -> {
              int first = i - i % peers;
              return new int[] {
                Arrays.stream(in, first, first + peers).sum(),
                Arrays.stream(in, first, first + peers).min().orElseThrow(),
                Arrays.stream(in, first, i + 1).sum(),
                Arrays.stream(in, first, i).sum()
              };
            })
        .toArray(int[][]::new);
  }

  @OnEveryDevice
  void sumsAndScansCoverThePeers(Device device) {
    var launcher = new PeersTestLauncher(device);
    int[] in = new Random(1).ints(2112).toArray();
    int[][] out = new int[in.length][4];
    launcher.acrossThreeSubgroups(Range.of(in.length).withGroup(96), in, out);
    assertThat(out).isDeepEqualTo(expected(in, 96));
    launcher.acrossMoreSubgroupsThanLanes(Range.of(in.length).withGroup(44), in, out);
    assertThat(out).isDeepEqualTo(expected(in, 44));
    launcher.inSubgroups(Range.of(in.length).withGroup(64), in, out);
    assertThat(out).isDeepEqualTo(expected(in, 16));
  }

  @OnEveryDevice
  void votesCoverTheSubgroup(Device device) {
    int[] masks = {0, 0xFFFF, 0x8001, 0x1234};
    boolean[] in = new boolean[64];
    IntStream.range(0, 64).forEach(i -> in[i] = (masks[i / 16] >> i % 16 & 1) != 0);
    int[] out = new int[64];
    new PeersTestLauncher(device).votes(Range.of(64).withGroup(64), in, out);
    int[] results = {0, 0xFFFF * 4 + 3, 0x8001 * 4 + 2, 0x1234 * 4 + 2};
    assertThat(out).isEqualTo(IntStream.range(0, 64).map(i -> results[i / 16]).toArray());
  }

  @OnEveryDevice
  void everyTypeIsExchangedWhole(Device device) {
    long[] longs = new Random(2).longs(64).toArray();
    long most = Arrays.stream(longs).max().orElseThrow();
    float[] floats = new float[64];
    double[] doubles = new double[64];
    Arrays.fill(floats, 1.5f);
    Arrays.fill(doubles, 1 + 0x1p-40);
    new PeersTestLauncher(device).otherTypes(Range.of(64).withGroup(64), longs, floats, doubles);
    assertThat(longs).containsOnly(most);
    for (int i = 0; i < 64; i++) {
      assertThat(floats[i]).isEqualTo(1.5f * i);
      assertThat(doubles[i]).isEqualTo((i % 32 + 1) * (1 + 0x1p-40));
    }
  }

  @OnEveryDevice
  void subgroupsGoTheirOwnWays(Device device) {
    var launcher = new PeersTestLauncher(device);
    int[][] rows =
        IntStream.of(3, 0, 40, 8, 17, 1, 9)
            .mapToObj(n -> new Random(n).ints(n).toArray())
            .toArray(int[][]::new);
    int[] sums = new int[rows.length];
    launcher.raggedSums(Range.of(96), rows, sums);
    assertThat(sums)
        .isEqualTo(Arrays.stream(rows).mapToInt(row -> Arrays.stream(row).sum()).toArray());
    assertThatThrownBy(() -> launcher.raggedSums(Range.of(96), rows, new int[6]))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThatThrownBy(() -> launcher.raggedSums(Range.of(32).withOffset(4), rows, sums))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("must divide the offset");
  }

  @Test
  void theJavaMethodGivesTheSameWithAThreadForEachItem() {
    System.setProperty("kiln.jtp.debug", "true");
    try {
      votesCoverTheSubgroup(Device.jtp());
      subgroupsGoTheirOwnWays(Device.jtp());
      everyTypeIsExchangedWhole(Device.jtp());
    } finally {
      System.clearProperty("kiln.jtp.debug");
    }
  }
}
