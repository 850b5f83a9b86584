package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Which fault comes first, and faults that an optimiser could lose or invent. */
class Throwing {
  static class Own extends RuntimeException {
    private static final long serialVersionUID = 1;

    Own(String message) { super(message); }
  }

  /** It takes no String, and no message but a number. */
  static class Coded extends RuntimeException {
    private static final long serialVersionUID = 1;

    Coded(CharSequence code) { super("code " + Integer.parseInt(code.toString())); }
  }

  @Case(faults = true)
  @Kernel static void otherConstructor(@Index int i) { if (i == 3) throw new Coded("7"); }

  @Case(faults = true)
  @Kernel static void valueBeforeStore(@Index int i, int[] blank, int[] out) { out[-1] = 1 / blank[i]; }

  @Case(faults = true)
  @Kernel static void elementBeforeValue(@Index int i, int[] blank, int[] out) { out[-1] += 1 / blank[i]; }

  @Case(faults = true)
  @Kernel static void leftBeforeRight(@Index int i, long[] blank, long[] out) { out[i] = i % blank[i] + blank[-1]; }

  @Case(faults = true)
  @Kernel static void onlyTheFirst(@Index int i, int[] small, int[] out) { out[i] = 1 / small[i - 2000]; }

  @Case(faults = true)
  @Kernel static void unusedValue(@Index int i, int[] a) { int unused = a[i + 1] * 0; }

  @Case(faults = true)
  @Kernel static void constantZero(@Index int i, int[] out) { if (i == 1008) out[i] = 1 / 0; }

  @Case(faults = true)
  @Kernel static void absOfTheLeast(@Index int i, int[] a, int[] out) { out[i] = a[Math.abs(a[i]) % 1000]; }

  @Case(faults = true)
  @Kernel static void guardOverflows(@Index int i, int[] a, int[] out) {
    int at = Integer.MAX_VALUE - 500 + i;
    if (at < a.length) out[i] = a[at];
  }

  @Case(faults = true)
  @Kernel static void counterOverflows(@Index int i, int[] a, int[] out) {
    for (int k = i; k < a.length; k += Integer.MAX_VALUE) out[i] += a[k];
  }

  @Case(faults = true)
  @Kernel static void narrowing(@Index int i, long[] a, int[] out) { out[i] = Math.toIntExact(a[i]); }

  @Case(faults = true)
  @Kernel static void asserts(@Index int i, int[] small) { assert small[i] != 3 : "three"; }

  @Kernel static void assertsWithEffects(@Index int i, int[] out) { assert ++out[i] != 0 || i >= 0; }

  private static int checked(int v) { if (v == 3) throw new Own("own " + 3); return v; }

  @Case(faults = true)
  @Kernel static void ownException(@Index int i, int[] small, int[] out) { while (checked(small[i]) == 3) out[i]++; }

  @Case(faults = true)
  @Kernel static void anError(@Index int i) { if (i == 500) throw new AssertionError("an \"error\" \\ % \n é"); }

  @Case(faults = true)
  @Kernel static void always(@Index int i) { throw new UnsupportedOperationException(); }

  @Kernel static void wrapsBackIn(@Index int i, int[] a, int[] out) {
    out[i] = a[i + Integer.MAX_VALUE + Integer.MAX_VALUE + 2] + a[i * 0x10000 * 0x10000 + i] + a[(int) (i + (1L << 32))];
  }

  private static int[] noArray() { throw new IllegalStateException("no array"); }

  private static int[][] noRows() { throw new IllegalStateException("no rows"); }

  @Kernel static void neverReached(@Index int i, int n, int[] blank, int[] a, int[] out) {
    (i < n ? out : noArray())[i]++;
    if (i == n) while (noRows()[0][i] > 0) out[i]++;
    for (int k = 0; k < blank[i]; k++) out[i] += a[-1] / blank[0];
    for (int k = n; k < n; k++) out[k] = 0;
    if (i >= n) throw new IllegalStateException("past the range");
  }
}
