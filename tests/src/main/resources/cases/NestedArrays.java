package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Arrays of arrays, rectangular and not. */
class NestedArrays {
  @Kernel static void rectangular(@Index int i, double[][] a, double[][] out) {
    for (int k = 0; k < 5; k++) out[i][k] = a[i][4 - k] * a[0][k] + a.length;
  }

  @Kernel static void jaggedCube(@Index int i, short[][][] jagged, long[] out) {
    long sum = jagged[i].length;
    for (short[] row : jagged[i]) {
      sum = sum * 7 + row.length;
      for (int k = 0; k < row.length; k++) sum += row[k]--;
    }
    out[i] = sum;
  }

  private static int last(int[] row) { return row.length == 0 ? -1 : row[row.length - 1]; }

  private static int[] rowOf(int[][] rows, int at) { return rows[at % rows.length]; }

  @Kernel static void rowsAsValues(@Index int i, int[][] jagged, int[][][] cube, int[] flat, int[] out) {
    int[][] plane = i % 3 == 0 ? jagged : cube[i];
    int[] row = i % 5 == 0 ? flat : rowOf(plane, i + 1);
    out[i] = last(row) + last(jagged[i]) + plane.length;
  }

  @Kernel static void twice(@Index int i, int[][] a, int[][] alias, boolean[][] flags) {
    a[i][1] = 4;
    alias[i][1] *= 3;
    flags[i][2] = a[i][1] == 12;
  }

  @Case(faults = true)
  @Kernel static void intoTheNextRow(@Index int i, int[][] a, int[] out) { out[i] = a[i / 2][i == 600 ? 5 : 4]; }

  @Case(faults = true)
  @Kernel static void emptyRow(@Index int i, int[][] jagged, int[] out) { out[i] = jagged[i][0]; }

  @Case(faults = true)
  @Kernel static void missingPlane(@Index int i, byte[][][] jagged, int[] out) { out[i] = jagged[i][i % 6].length; }

  @Case(faults = true)
  @Kernel static void privateRow(@Index int i, int[] small, int[] out) {
    int[][] m = new int[4][4];
    out[i] = m[0][small[i]];
  }
}
