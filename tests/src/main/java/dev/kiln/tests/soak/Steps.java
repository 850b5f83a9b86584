package dev.kiln.tests.soak;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Reduce;

/** One kernel of each kind that the runtime launches differently. */
public final class Steps {
  private Steps() {}

  /** It has no check left. */
  @Kernel
  public static void add(@Index int i, int amount, int[] values) {
    values[i] += amount;
  }

  /** It can fault, and takes a table of rows. */
  @Kernel
  public static void pick(@Index int i, int[] at, int[][] rows, int[] out) {
    out[i] = rows[1][at[i]];
  }

  /** It has two stages. */
  @Kernel
  @Reduce(Reduce.Op.SUM)
  public static int sum(@Index int i, int[] values) {
    return values[i];
  }
}
