package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import plain.Forms;

/** Calls of a jar that has no device code, and of another class of the project. */
class Bytecode {
  @Kernel static void conditions(@Index int i, double[] a, float[] b, long[] c, int[] out) { out[i] = Forms.conditions(a[i], b[i], c[i], i % 2 == 0); }
  @Kernel static void loops(@Index int i, int[][] jagged, int[][] smallRows, int[] out) { out[i] = Forms.loops(jagged[i], i % 9) + Forms.loops(smallRows[i], i % 16); }
  @Kernel static void stack(@Index int i, byte[] b, long[] out) { out[i] = Forms.stack(i, b[i]); }
  @Kernel static void switches(@Index int i, Forms.Turn[] turns, int[] out) { out[i] = Forms.switches(i % 7, turns[i]) + Forms.switches(i, Forms.Turn.RIGHT); }
  @Kernel static void tries(@Index int i, int[] small, int[] out) { out[i] = Forms.tries(small[i], i % 5); }
  @Kernel static void functions(@Index int i, long[] out) { out[i] = Forms.functions(i, (a, b) -> a * 100 + b + Forms.scaled(i).applyAsInt(3)); }
  @Kernel static void shapes(@Index int i, Forms.Box[] blankBoxes, double[] out) { out[i] = Forms.measure(Forms.shape(i)); blankBoxes[i] = new Forms.Box(i, 1); }
  @Kernel @Case(size = 33) static void manyCalls(@Index int i, double[] unit) { unit[i] = Forms.manyCalls(unit[i]); }
  @Kernel static void neighbours(@Index int i, int[] small, int[] counts) { BytecodeNeighbour.count(counts, small[i]); }

  @Case(faults = true, message = true)
  @Kernel static void throwsThere(@Index int i, int[] out) { out[i] = Forms.checked(i, 'm'); }
}

class BytecodeNeighbour {
  static void count(int[] counts, int bin) { counts[bin]++; counts[bin + 1] += bin > 3 ? 2 : bin; }
}
