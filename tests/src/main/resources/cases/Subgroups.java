package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/** Shuffles, votes, sums and scans, and faults among them. */
class Subgroups {
  private static int neighbour(Peers peers, int value, int from) {
    return peers.shuffle(value, from);
  }

  private static <T> T same(T value) { return value; }

  private static int place(Peers peers) {
    return peers instanceof WorkItem item ? item.localId(0) : peers instanceof Subgroup lanes ? 100 * lanes.lane() : -1;
  }

  @Case(group = 32, size = 64)
  @Kernel(group = 32, subgroup = 8) static void testsAndCastsOfPeers(WorkItem item, int[] out) {
    java.util.function.ToIntFunction<Peers> placed = peers -> place(peers);
    out[same(item).globalId(0)] = placed.applyAsInt(item) + placed.applyAsInt(same(item.subgroup()));
  }

  @Case(group = 64, size = 128)
  @Kernel(group = 64, subgroup = 8) static void shuffles(WorkItem item, int[] a, int[] out) {
    int i = item.globalId(0);
    Subgroup lanes = item.subgroup();
    out[i] = neighbour(lanes, i, a[i]) * 31 + neighbour(item, lanes.ballot(a[i] > 0), -a[i]);
  }

  @Case(size = {12, 8}, group = {6, 4})
  @Kernel(group = {6, 4}) static void inTwoDimensions(WorkItem item, int w, float[] in, float[] out) {
    int i = item.globalId(1) * w + item.globalId(0);
    out[i] = item.shuffle(item.subgroup().max(in[i]), i - 7) + item.subgroup().id();
  }

  @Case(group = 32, size = 64)
  @Kernel(group = 32) static void throughLocalMemory(WorkItem item, @Local(32) long[] shared, long[] a, long[] out) {
    Subgroup lanes = item.subgroup();
    shared[lanes.lane()] = a[item.globalId(0)];
    lanes.barrier();
    out[item.globalId(0)] = lanes.shuffle(shared[31 - lanes.lane()], lanes.lane() + 3);
  }

  @Case(group = 16, size = 32)
  @Kernel(group = 16, subgroup = 4) static void untilTheGroupAgrees(WorkItem item, int[] small, int[] out) {
    int left = small[item.globalId(0)] & 7, rounds = 0;
    while (item.max(left) > 0) {
      left--;
      rounds++;
    }
    out[item.globalId(0)] = rounds;
  }

  @Case(group = 32, size = 64, faults = true)
  @Kernel(group = 32) static void faultsBeforeAShuffle(WorkItem item, int[] a, int[] out) {
    int i = item.globalId(0);
    int odd = item.subgroup().shuffle(a[i == 37 ? -1 : i] | 1, 5);
    while (odd != 1) odd = odd == 0 ? 0 : 1;
    out[i] = odd;
  }

  @Kernel static void unrolled(@Index int i, int[] a, int[] out) {
    int[] own = new int[8];
    for (int k = 0; k < 8; k++) own[k] = a[i] >> k;
    for (@Unroll int k = 1; k < 8; k *= 2) own[0] += own[k];
    for (@Unroll(3) int k = 0; k < (a[i] & 15); k++) own[k & 7] ^= k;
    for (@Unroll(1) int value : own) out[i] += value;
  }

  @Case(group = 32)
  @Kernel(group = 32, subgroup = 8) static void checksAfterASumThatMayBeSkipped(WorkItem item, int k, int[] small, int[] b, int[] a) {
    int g = item.globalId(0), v = a[g];
    if (k > 0) {
      int sum = item.subgroup().sum(v);
      if (item.subgroup().lane() == 1) v = sum + b[small[g]];
    }
    a[g] = v;
  }

  @Case(group = 8, size = 16)
  @Kernel(group = 8, subgroup = 4) static void sumsOfVectors(WorkItem item, float[] unit, int[] a, double[] many) {
    int i = item.globalId(0);
    item.subgroup().sum(new Float4(unit[i], i, -unit[i], 1)).toDouble().store(many, 100 * i);
    item.sum(new Int2(a[i], i)).toDouble().store(many, 100 * i + 4);
  }
}
