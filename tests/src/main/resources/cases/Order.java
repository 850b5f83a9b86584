package cases;

import dev.kiln.*;

/** Operands happen left to right, once each, and only where Java reaches them. */
class Order {
  private static int log(int[] trace, int v) { trace[0] = trace[0] * 10 + v; return v; }

  private static int three(int a, int b, int c) { return a * 100 + b * 10 + c; }

  private static int[] logged(int[] trace, int[] array) { log(trace, 9); return array; }

  @Kernel static void variables(@Index int i, int[] a, int[] many) {
    int o = 100 * i, v = a[i], u = 3;
    many[o++] = v + (v = 5) * v;
    many[o++] = v++ - v-- * --v;
    v = v++;
    many[o++] = v;
    v -= v *= u += 2;
    many[o++] = v;
    v ^= u ^= v ^= u;
    many[o++] = v * 31 + u;
    many[o++] = three(u++, u, u = 1);
    many[o++] = Math.max(u++, u++) - Math.min(u--, u *= 3);
    many[o++] = u << (u = 2) >>> u++;
    many[o++] = (u = 7) / u-- % ++u;
    many[o++] = u++ > 3 ? u++ : u--;
    many[o++] = u == u++ ? u : -u;
    (u)++;
    (v) = u;
    many[o++] = - -v + ~-u - +u;
    many[o] = o++;
    many[o++] = o;
  }

  @Kernel static void elements(@Index int i, int[] small, int[] many) {
    int o = 100 * i, p = 0;
    int[] trace = {0}, t = {1, 2, 3, 0}, u = {5, 6, 7, 8}, r = t;
    logged(trace, t)[log(trace, 1)] += log(trace, 2);
    logged(trace, t)[log(trace, 2)]++;
    many[o++] = trace[0];
    t[t[3]] = t[3] = 2;
    t[0] += t[0] = 10;
    many[o++] = t[0] + log(t, 1) + t[0];
    r[(r = u)[0] - 5] = 77;
    many[o++] = r[0] * 1000 + t[0];
    r = t;
    many[o++] = r[(r = u).length - 1];
    int[] made = {p++, p++, p * 10, log(trace, p)};
    t[p--] = t[p--] = t[p];
    many[o++] = logged(trace, u).length + trace[0];
    for (int k = 0; k < 4; k++) many[o++] = t[k] * 100 + made[k];
    many[o++] = small[i] + small[i]++ * small[i] + (small[i] = 2);
  }

  @Kernel static void conditions(@Index int i, int[] small, int[] many) {
    int o = 100 * i, s = small[i];
    int[] t = {0};
    boolean b = log(t, 1) < s && log(t, 2) > s - 5 || log(t, 3) == s | log(t, 4) == s;
    many[o++] = t[0];
    t[0] = 0;
    b &= log(t, 1) > 0;
    b |= log(t, 2) > 5;
    b ^= b = !b;
    many[o++] = t[0] + (b ? 1000 : 0);
    t[0] = 0;
    many[o++] = t[0] + (s > 8 ? log(t, 1) : s > 4 ? log(t, 2) : log(t, 3)) + t[0];
    many[o++] = log(t, 4) * 0 + (log(t, 5) & 0) + (log(t, 6) > 0 && false ? 1 : 0) + t[0];
    many[o++] = s != 0 && 30 / s > 3 || s == 0 ? 1 : 30 % s;
    if (s < 2) s = 50; else if (s++ < 5) s += 10; else if (s++ < 9) s += 20;
    many[o++] = s;
  }

  private static int changes(int v, int[] t) { t[0]++; v += t[0]; return v; }

  private static int twice(int v) { return v + v; }

  private static int ignores(int v) { return 1; }

  @Kernel static void calls(@Index int i, int[] a, int[] alias, int[] many) {
    int o = 100 * i, v = i;
    int[] t = {a[i]};
    many[o++] = changes(t[0], t) + changes(v, t) + v;
    many[o++] = twice(v++) + ignores(v++) + v;
    many[o++] = a[i] + (alias[i] = 3) + a[i];
    a[i] += alias[i]++;
    many[o++] = Math.abs(v--) + Math.floorMod(v++, 7) + Integer.signum(v -= 9) + Integer.rotateLeft(v++, v++) + v;
    float f = v;
    many[o++] = Math.round(f++) + (int) Math.max(f *= 2, f--) + (int) f++ + (int) f;
  }
}
