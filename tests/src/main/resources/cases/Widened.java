package cases;

import dev.kiln.*;

/** Branches that give either a constant or a widened byte or short, which a driver may narrow. */
class Widened {
  @Kernel static void toFloat(@Index int i, byte[] a, short[] b, char[] c, int[] small, float[] many) {
    int o = 100 * i;
    many[o++] = small[i] < 8 ? 1f : a[i];
    many[o++] = small[i] < 7 ? 0.5f : b[i];
    many[o++] = small[i] < 6 ? 255f : c[i];
    many[o++] = small[i] < 5 ? -2f : a[i] & 255;
    many[o++] = small[i] < 4 ? 3f : (int) b[i];
    many[o++] = small[i] < 3 ? 3f : (float) (long) b[i];
    many[o++] = small[i] < 9 ? 3f : c[i] + 0;
  }

  @Kernel static void toInt(@Index int i, byte[] a, short[] b, char[] c, int[] small, int[] many) {
    int o = 100 * i;
    many[o++] = small[i] < 8 ? 1000 : (int) a[i];
    many[o++] = small[i] < 7 ? 40000 : (int) b[i];
    many[o++] = small[i] < 6 ? -1 : (int) c[i];
    many[o++] = small[i] < 5 ? 300 : a[i] & 255;
    many[o++] = small[i] < 4 ? 200 : (int) a[i];
    many[o++] = small[i] < 3 ? 0 : a[i];
    int v = 7;
    if (small[i] < 9) v = a[i];
    many[o] = v;
  }

  @Kernel static void toByte(@Index int i, byte[] a, short[] b, int[] small, byte[] blank, float[] many) {
    blank[i] = small[i] < 8 ? a[i] : 5;
    short s = small[i] < 7 ? a[i] : b[i];
    many[100 * i] = small[i] < 4 ? 2f : s;
  }
}
