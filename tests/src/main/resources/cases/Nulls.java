package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/** Null can be copied, and throws only where it is used. */
class Nulls {
  record Pair(int a, long b) {
    long sum() { return a + b; }
  }
  record Gain(byte shift, double factor) {}
  enum Link {
    END(null, null), MIDDLE(END, new Pair(1, 2)), START(MIDDLE, null);
    final Link next;
    final Pair pair;
    final int three = 3;
    Link(Link next, Pair pair) { this.next = next; this.pair = pair; }
  }

  static final Pair[] PAIRS = {new Pair(1, 2), null, new Pair(3, 4), null};
  static final Link[] LINKS = {null, Link.START, Link.END, null};
  static final int[][] ROWS = {{1, 2}, null, {3}, null};
  static final int[][][] CUBE = {null, {null, {5, 6}}, {{7}}};
  static final int[][] EMPTY_AND_NULL = {{}, null, {1}};
  static final float[][] NO_ROWS = {null, null};
  static boolean off;
  static float[] table;
  static Gain gain;
  static Link link;
  static Float4 lanes;
  @Buffer int[] buffer;

  static <T> T either(boolean first, T a, T b) { return first ? a : b; }
  static long sumIf(boolean wanted, Pair pair) { return wanted ? pair.b() * 3 ^ pair.a() : 7; }
  static double scaled(Gain by, double x) { return x * by.factor() + by.shift(); }

  @Kernel static void copies(@Index int i, Pair[] pairs, Link[] links) { pairs[i] = PAIRS[i & 3]; links[i] = LINKS[i & 3]; }

  @Kernel static void throughVariables(@Index int i, Pair[] pairs, int[] small) {
    Pair a = new Pair(i, 0), b = a, c = a;
    for (int k = 0; k < small[i]; k++) { c = b; b = a; a = PAIRS[k & 3]; }
    pairs[i] = c;
  }

  @Kernel static void throughChoices(@Index int i, Pair[] pairs, Link[] links) {
    Pair[] own = {PAIRS[i & 3], new Pair(i, i), PAIRS[1]};
    Pair last;
    pairs[i] = last = switch (i % 5) { case 0 -> own[i % 3]; case 1 -> i > 99 ? own[2] : new Pair(0, 1); default -> either(i % 2 == 0, own[1], own[0]); };
    links[i] = either(i % 3 == 0, LINKS[i & 3], Link.values()[i % 3].next);
  }

  @Kernel static void copiesFields(@Index int i, Gain[] gains, Link[] links, Pair[] pairs) {
    gains[i] = gain;
    links[i] = link;
    pairs[i] = Link.values()[i % 3].pair;
  }

  @Case(group = 16) @Kernel(group = 16) static void throughLocalMemory(WorkItem item, @Local(16) Link[] shared, Link[] links) {
    shared[item.localId(0)] = LINKS[item.localId(0) & 3];
    item.barrier();
    links[item.globalId(0)] = shared[15 - item.localId(0)];
  }

  @Kernel static void compares(@Index int i, boolean[] out) { out[i] = LINKS[i & 3] == link ^ Link.END.equals(LINKS[i / 4 & 3]); }
  @Kernel static void helperSkipsIt(@Index int i, long[] out) { out[i] = sumIf(i % 2 == 0, PAIRS[i & 3]); }

  @Kernel void branchNotTaken(@Index int i, float[] x, int[] small) {
    if (off) x[i] = table[i] + buffer.length + (float) scaled(gain, i) + link.ordinal();
    if (small[i] > 99) {
      for (float entry : table) x[i] += entry + buffer[i] + gain.shift() + lanes.add(lanes).x();
      switch (link) { case END -> x[i] = 0; default -> x[i] = 1; }
    }
    float[] chosen = off ? table : x;
    x[i] += chosen.length;
  }

  @Kernel static void rowsNotUsed(@Index int i, int[] out) {
    int[] row = ROWS[i & 3];
    float[] none = NO_ROWS[i & 1];
    if (i % 2 == 0) for (int entry : row) out[i] += entry;
    out[i] += CUBE[1][1][i & 1] + CUBE[2][0].length + CUBE[1].length;
  }

  @Case(group = 16) @Kernel(group = 16) static void withBarrier(WorkItem item, @Local(16) int[] shared, int[] out) {
    int l = item.localId(0);
    shared[l] = off ? table.length + gain.shift() : ROWS[l & 2].length + CUBE[1][1][l & 1];
    item.barrier();
    out[item.globalId(0)] = shared[15 - l];
  }

  @Case(group = 16) @Kernel(group = 16)
  static void localStartsNull(WorkItem item, @Local(16) Pair[] sharedPairs, @Local Link[] sharedLinks, Pair[] pairs, Link[] links) {
    int l = item.localId(0);
    if (l < 5) { sharedPairs[l] = PAIRS[l & 3]; sharedLinks[l] = LINKS[l & 3]; }
    item.barrier();
    pairs[item.globalId(0)] = sharedPairs[15 - l];
    links[item.globalId(0)] = sharedLinks[15 - l];
  }

  @Case(group = 16) @Kernel(group = 16)
  static void localStartsNullWhenSplit(WorkItem item, @Local(16) Link[] shared, boolean[] out) {
    if (item.localId(0) < 5) shared[item.localId(0)] = Link.END;
    item.barrier();
    out[item.globalId(0)] = shared[15 - item.localId(0)] == Link.END;
  }

  @Case(faults = true) @Kernel static void usesElement(@Index int i, long[] out) { Pair p = PAIRS[i == 5 ? 1 : 0]; out[i] = p.sum(); }
  @Case(faults = true) @Kernel static void usesInHelper(@Index int i, long[] out) { out[i] = sumIf(i == 5, PAIRS[1]); }
  @Case(faults = true) @Kernel static void usesTable(@Index int i, float[] out) { if (i == 5) out[i] = table[0]; }
  @Case(faults = true) @Kernel static void usesLength(@Index int i, int[] out) { if (i == 5) out[i] = table.length; }
  @Case(faults = true) @Kernel static void usesChosen(@Index int i, float[] x) { x[i] = (i == 5 ? table : x).length; }
  @Case(faults = true) @Kernel void storesToBuffer(@Index int i) { if (i == 5) buffer[0] = 1; }
  @Case(faults = true) @Kernel static void usesRecord(@Index int i, double[] out) { if (i == 5) out[i] = gain.factor(); }
  @Case(faults = true) @Kernel static void usesVector(@Index int i, float[] out) { if (i == 5) out[i] = lanes.y(); }
  @Case(faults = true) @Kernel static void usesEnum(@Index int i, int[] out) { if (i == 5) out[i] = link.ordinal(); }
  @Case(faults = true) @Kernel static void usesEnumField(@Index int i, int[] out) { out[i] = (i == 5 ? Link.END : Link.MIDDLE).next.ordinal(); }
  @Case(faults = true) @Kernel static void usesRow(@Index int i, int[] out) { out[i] = ROWS[i == 5 ? 1 : 0][0]; }
  @Case(faults = true) @Kernel static void usesEmptyRow(@Index int i, int[] out) { out[i] = EMPTY_AND_NULL[i == 5 ? 0 : 2][0]; }
  @Case(faults = true) @Kernel static void usesRowLength(@Index int i, int[] out) { out[i] = ROWS[i == 5 ? 3 : 2].length; }
  @Case(faults = true) @Kernel static void usesMiddle(@Index int i, int[] out) { out[i] = CUBE[i == 5 ? 0 : 1].length; }
  @Case(faults = true) @Kernel static void usesConstantField(@Index int i, int[] out) { out[i] = LINKS[i == 5 ? 0 : 1].three; }
  @Case(faults = true) @Kernel static void refersToMethod(@Index int i, int[] out) { java.util.function.LongSupplier unused = PAIRS[i == 5 ? 1 : 0]::sum; }
  @Case(faults = true) @Kernel static void dropsComponent(@Index int i) { PAIRS[i == 5 ? 1 : 0].a(); }
  @Case(faults = true) @Kernel static void argumentsFirst(@Index int i, int[] blank, int[] out) { out[i] = LINKS[0].compareTo(LINKS[1 / blank[i]]); }
}
