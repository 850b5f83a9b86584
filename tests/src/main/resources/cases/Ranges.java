package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Ranges of every rank and of awkward sizes. */
class Ranges {
  @Kernel static void volume(@Index int x, @Index int y, @Index int z, int w, int h, int d, float[] in, float[] out) {
    int at = (z * h + y) * w + x;
    out[at] = in[at] + (z > 0 ? in[at - w * h] : 0) + (z + 1 < d ? in[at + w * h] : x * 100 + y);
  }

  @Kernel static void transposes(@Index int x, @Index int y, int w, int h, short[] in, short[] out) { out[x * h + y] = in[y * w + x]; }

  @Case(size = {5, 4, 3})
  @Kernel static void nested(@Index int x, @Index int y, @Index int z, int[][][] cube) { cube[z][y][x] += x + 10 * y + 100 * z; }

  @Case(size = 1)
  @Kernel static void single(@Index int i, long[] a) { a[i] = ~a[i]; }

  @Case(size = 0)
  @Kernel static void none(@Index int i, int[] a) { a[i] = 1 / i; }

  @Case(size = {1, 300})
  @Kernel static void column(@Index int x, @Index int y, byte[] a) { a[x + y]++; }

  @Case(size = 70_001)
  @Kernel static void large(@Index int i, byte[] a, float[] b, float[] out) { out[i] = a[i] * b[i]; }

  @Case(size = 1003, origin = 5)
  @Kernel static void offset(@Index int i, float[] a, float[] out) { out[i] = a[i - 5] + i; }

  @Case(size = {9, 5}, origin = {2, 3})
  @Kernel static void window(@Index int x, @Index int y, int w, int[] out) { out[y * w + x] = x * 100 + y; }

  @Case(size = 7, origin = Integer.MAX_VALUE - 7)
  @Kernel static void atTheTop(@Index int i, int[] out) { out[Integer.MAX_VALUE - 1 - i] = i + 3 > i ? i / 3 : -1; }

  @Case(size = 100)
  @Kernel(group = 32) static void padded(@Index int i, int[] a) { a[i] += i; }

  @Case(size = {8, 6, 4}, group = {4, 3, 2})
  @Kernel static void ids(WorkItem item, int[] many) {
    int o = 100 * ((item.globalId(2) * item.globalSize(1) + item.globalId(1)) * item.globalSize(0) + item.globalId(0));
    for (int d = 0; d < 3; d++) {
      many[o++] = item.globalId(d);
      many[o++] = item.localId(d) - item.groupId(d) * 10 >> 1;
      many[o++] = item.localSize(d) * 100 + item.groupCount(d);
      many[o++] = item.localId(d) - 1 < 0 ? -item.globalSize(d) / 3 : 0;
    }
  }

  // PoCL 3.1 aborts on this only if the kernel reads the counts nowhere else.
  @Case(size = {8, 12}, group = {4, 4})
  @Kernel static void groupNumber(WorkItem item, int[] many) {
    int number = 0;
    for (int d = 0; d < 3; d++) number = number * item.groupCount(d) + item.groupId(d);
    if (item.localId(0) == 0) many[item.globalId(1) * 8 + item.globalId(0)] = number;
  }

  @Kernel(name = "onInts") static void overloaded(@Index int i, int[] a) { a[i] /= 2; }

  @Kernel(name = "onFloats") static void overloaded(@Index int i, float[] a) { a[i] /= 2; }
}
