package cases;

import dev.kiln.*;

/** Jumps, loops and scopes in the places where C has no such statement, or another one. */
class Statements {
  @Kernel static void labelledBlocks(@Index int i, int[] small, int[] out) {
    int v = 0;
    outer: {
      inner: {
        if (small[i] < 3) break outer;
        if (small[i] < 6) break inner;
        v += 1;
      }
      v += 10;
      chosen: if (small[i] % 2 == 0) {
        if (small[i] == 8) break chosen;
        v += 100;
      } else v -= 100;
    }
    same: for (int k = 0; k < 3; k++) { if (k == small[i]) break same; v++; }
    same: for (int k = 0; k < 3; k++) { if (k == small[i]) continue same; v *= 2; }
    first: second: for (int k = 0; k < 9; k++) { if (k == small[i]) break first; if (k == 2) continue second; v += k; }
    nothing: break nothing;
    out[i] = v;
  }

  @Kernel static void continues(@Index int i, int[] small, int[] many) {
    int o = 100 * i, s = small[i], v = 0, k = 0;
    do { if (k % 2 == 0) continue; v += k; } while (++k < s);
    many[o++] = v;
    for (int a = 0, b = s; a < b; a++, b -= a & 1, v += b) { if (a == 2) continue; v ^= a; }
    many[o++] = v;
    k = 0;
    rows: do {
      for (int c = 0; ; c++) {
        if (c > k) continue rows;
        if (c + k == s) break rows;
        v += c;
      }
    } while (k++ < 5 && (v += 3) != 0);
    many[o++] = v;
    k = s;
    while ((k -= 2) > 0 || (v += 7) % 5 == 0) { if (k == 4) continue; v++; }
    many[o++] = v + k;
    for (k = 0; k < 4; k = k == s ? k + 2 : k + 1) { if (k == 1) continue; v = v * 3 + k; }
    many[o++] = v;
    for (k = 0; k++ < s; ) ;
    do { if (s > 7) break; k = -k; } while (false);
    many[o++] = k;
  }

  private static int[] pair(int[] counter, int a) { counter[0]++; return new int[] {a, a + counter[0]}; }

  @Kernel static void forEach(@Index int i, int[] small, int[][] jagged, int[] many) {
    int o = 100 * i;
    int[] calls = {0}, t = {1, 2, 3}, other = {7, 8, 9, 10};
    for (int e : pair(calls, i)) many[o++] = e;
    many[o++] = calls[0];
    for (int e : t) { t[2] = 50; e++; many[o++] = e; }
    int[] walked = t;
    for (int e : walked) { walked = other; many[o++] = e; }
    for (long e : jagged[i]) many[o++] = (int) (e * e >> 32);
    for (final double e : new byte[] {-1, (byte) small[i]}) many[o++] = (int) (e / 0.5);
    for (var e : small[i] > 7 ? t : other) { if (e == 2) continue; if (e == 9) break; many[o++] = e; }
    for (int e : new int[0]) many[o++] = e;
  }

  private static int firstFactor(int v) {
    for (int a = 2; a < 9; a++) {
      int b = 1;
      while (true) {
        if (a * b == v) return a;
        if (a * b++ > v) break;
      }
    }
    return -1;
  }

  private static int endless(int v) { for (;;) { if ((v += 3) % 7 == 0) return v; } }

  private static void maybe(int[] out, int at, int v) { if (v < 4) return; out[at] = v; }

  private static void nothing() {}

  @Kernel static void returns(@Index int i, int[] small, int[] many) {
    int o = 100 * i;
    many[o++] = firstFactor(i % 100);
    many[o++] = endless(i);
    maybe(many, o++, small[i]);
    nothing();
    endless(many[o++] = 3);
    if (small[i] > 2) if (small[i] > 9) return; else many[o++] = 1;
    many[o] = 2;
  }

  @Kernel static void scopes(@Index int i, int n, int[] small, int[] out) {
    int late, at = i;
    final int once;
    if (small[i] > 3 && (late = small[i] * 2) > 10) once = late; else once = -1;
    { int v = 1; n += v; }
    { float v = 2.5f; n *= v; }
    int self = (self = 4) + self, next = self + 1, c[] = {next, 2};
    for (int k = 0; k < 2; k++) { int[] fresh = new int[2]; n += ++fresh[k] + fresh[1 - k]; }
    i = i * 2 + n;
    ;
    out[at] = i + once + c[0];
  }

  @Kernel static void empty(@Index int i, int[] untouched) {}
}
