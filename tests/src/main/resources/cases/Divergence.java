package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Subgroups that go their own ways. */
class Divergence {
  @Case(group = 128, size = 256)
  @Kernel(group = 128) static void rowsThatEndInsideAGroup(WorkItem item, int k, float[] unit, float[] out) {
    int row = item.globalId(0) / 32;
    if (row >= k) return;
    float sum = item.subgroup().sum(unit[item.globalId(0)]);
    if (item.subgroup().lane() == 0) out[row] = sum;
  }

  @Case(group = 32, size = 64)
  @Kernel(group = 32, subgroup = 8) static void loopsOfTheirOwnLengths(WorkItem item, int[] small, int[] a, int[] out) {
    Subgroup lanes = item.subgroup();
    int i = item.globalId(0), acc = a[i];
    rows:
    for (int r = 0; r < small[item.groupId(0) * lanes.count() + lanes.id()]; r++) {
      if (r == lanes.id()) continue;
      for (int left = lanes.shuffle(acc, 3) & 3; left > 0; left--) {
        acc = acc * 31 + lanes.shuffle(acc, i + 1);
        if (lanes.ballot(acc > 0) % 16 == 7) break rows;
      }
      if (acc % 3 == 0) continue;
      acc += r;
    }
    out[i] = acc;
  }

  @Case(size = {8, 12}, group = {4, 6})
  @Kernel(group = {4, 6}, subgroup = 4) static void branchesBetweenBarriers(WorkItem item, @Local(24) int[] shared, int w, int[] a, int[] out) {
    Subgroup lanes = item.subgroup();
    int i = item.globalId(1) * w + item.globalId(0), l = 4 * item.localId(1) + item.localId(0), acc = a[i];
    for (int round = 0; round <= item.groupId(0); round++) {
      if (item.localId(1) % 3 == round) {
        shared[l] = acc;
        lanes.barrier();
        acc = shared[l ^ 1];
        lanes.barrier();
      } else if (lanes.max(acc) % 2 == 0) {
        acc -= lanes.shuffle(acc, 2);
      }
      shared[l] = acc;
      item.barrier();
      acc += shared[23 - l];
      item.barrier();
    }
    if (lanes.any(acc % 5 == 0)) return;
    out[i] = lanes.shuffle(acc, l + 1);
  }

  private static int search(Subgroup lanes, int value) {
    int left = value;
    while (lanes.any(left != 0)) {
      if (lanes.all(left % 2 == 0)) return left;
      left >>>= 2;
    }
    return -1;
  }

  @Case(group = 16, size = 32)
  @Kernel(group = 16, subgroup = 2) static void inHelpersAndSwitches(WorkItem item, int[] a, int[] out) {
    Subgroup lanes = item.subgroup();
    int i = item.globalId(0);
    out[i] = switch (item.localId(0) >> 1 & 3) {
      case 0 -> search(lanes, a[i]);
      case 1 -> item.localId(0) < 8 && lanes.any(a[i] < 0) ? 1 : 2;
      default -> i;
    };
  }

  @Case(group = 32, size = 64)
  @Kernel(group = 32) static void aGroupOfOneSubgroup(WorkItem item, @Local(32) int[] shared, int[] small, int[] out) {
    shared[item.localId(0)] = small[item.globalId(0)];
    if (item.sum(small[item.globalId(0)]) % 2 == 0) {
      item.barrier();
      out[item.globalId(0)] = shared[31 - item.localId(0)];
    }
  }

  @Case(group = 64, size = 128, faults = true)
  @Kernel(group = 64, subgroup = 16) static void oneLaneFaults(WorkItem item, int[] a, int[] out) {
    Subgroup lanes = item.subgroup();
    int i = item.globalId(0), odd = 1;
    for (int r = 0; r < lanes.id(); r++) {
      odd = lanes.shuffle(a[i == 37 && r == 1 ? -1 : i] | 1, 5);
      while (odd != 1) odd = odd == 0 ? 0 : 1;
    }
    item.barrier();
    out[i] = odd;
  }

  @Case(group = 64, size = 128)
  @Kernel(group = 64, subgroup = 16) static void checksThatPass(WorkItem item, int[] perm, int[] a, int[] out) {
    Subgroup lanes = item.subgroup();
    int at = item.globalId(0);
    for (int r = 0; r < lanes.id(); r++) at = lanes.shuffle(perm[at], at);
    out[item.globalId(0)] = item.shuffle(a[at], at);
  }
}
