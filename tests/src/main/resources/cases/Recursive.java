package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;
import java.util.function.IntUnaryOperator;

/** Methods that call themselves. */
class Recursive {
  record Range(long low, double high, boolean odd) {}
  static final class Tally { int calls; long sum; }
  static final class Mutable { int n; Mutable(int n) { this.n = n; } }
  interface Term { int value(int x); }
  record Sum(Term a, Term b) implements Term { public int value(int x) { return a.value(x) + b.value(x); } }
  record Scaled(int by) implements Term { public int value(int x) { return by * x; } }

  static long gcd(long a, long b) { return b == 0 ? a : gcd(b, a % b); }
  static boolean even(int n) { return n == 0 || odd(n - 1); }
  static boolean odd(int n) { if (n == 0) return false; return even(n - 1); }
  static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
  static int ackermann(int m, int n) { return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1)); }
  static int depth(int n) { return n == 0 ? 0 : depth(n - 1) * 3 + n; }
  static int repeat(IntUnaryOperator f, int n, int x) { return n == 0 ? x : f.applyAsInt(repeat(f, n - 1, x)); }
  static int outer(int n) { return n <= 0 ? 1 : inner(n, 2) + n; }
  static int inner(int n, int k) { return k == 0 ? outer(n - 1) : inner(n, k - 1) * 2 + outer(n - 2) + k; }
  static int[] bezout(int a, int b) {
    if (b == 0) return new int[] {a, 1, 0};
    int[] r = bezout(b, a % b);
    return new int[] {r[0], r[2], r[1] - a / b * r[2]};
  }
  static int[] climb(int[] v, int n) { return n == 0 ? v : climb(new int[] {v[1], v[0] + v[1]}, n - 1); }
  static Mutable best(int n) {
    if (n < 2) return n == 0 ? null : new Mutable(5);
    Mutable a = best(n - 1), b = best(n - 2);
    if (b == null) return a;
    a.n += b.n++ * n;
    return n % 3 == 0 ? b : a;
  }
  static Range widen(Range r, Float4 v, byte small, int n) {
    if (n == 0) return r;
    int[] own = {n, small};
    Range inner = widen(new Range(r.low() * -77777777777L, r.high() / 3, !r.odd()), v.add(v), (byte) (small * 5), n - 1);
    return new Range(inner.low() + r.low() + own[n & 1], inner.high() + r.high() + v.y(), inner.odd() ^ r.odd());
  }
  static void sort(int[] a, int from, int to) {
    if (to - from < 2) return;
    int pivot = a[to - 1], split = from;
    for (int k = from; k < to; k++) if (a[k] <= pivot) { int t = a[k]; a[k] = a[split]; a[split++] = t; }
    sort(a, from, split - 1);
    sort(a, split, to);
  }
  static void queens(int n, int row, int columns, int up, int down, Tally tally) {
    tally.calls++;
    if (row == n) tally.sum++;
    for (int c = 0; c < n; c++) {
      int bit = 1 << c;
      if (((columns | up | down) & bit) != 0) continue;
      queens(n, row + 1, columns | bit, (up | bit) << 1, (down | bit) >> 1, tally);
      if (tally.sum > 2 + bit) break;
    }
  }
  static int inHeads(int n) {
    int total = 0;
    for (int k = 0; n > 0 && k < inHeads(n - 1) % 2 + 1; k += inHeads(n / 2) % 2 + 1) total += k + n;
    return total;
  }
  /** Its methods are too large to copy at each call. */
  static final class Parser {
    final int[] tokens; int at, depth, steps;
    Parser(int[] tokens, int at) { this.tokens = tokens; this.at = at; }
    int peek() { return tokens[at]; }
    long sum(int bias) {
      depth++;
      try {
        long v = product(tokens, bias);
        while (peek() == 10 || peek() == 11) v = tokens[at++] == 10 ? v + product(tokens, 1) : v - product(tokens, bias + 1);
        return v;
      } finally { depth--; steps++; }
    }
    int product(int[] all, int bias) {
      try {
        int v = factor(null) + bias;
        while (all[at] == 12 || all[at] == 13) if (all[at++] == 12) v *= factor(bias); else v /= factor(v);
        return v;
      } catch (ArithmeticException e) {
        return at % 2 == 0 ? factor(3) : -1;
      } finally { if (at % 5 == 0 && at++ > 0) steps += factor(at); }
    }
    int factor(Integer hint) {
      try {
        int token = tokens[at++];
        if (token == 9) return factor(hint);
        if (token == 11) return -factor(7);
        if (token >= 14 || token == 8) return (int) sum(token) + (hint == null ? 0 : hint);
        if (token == 12) throw new IllegalStateException("no operand at " + at);
        if (token == 13) throw new IllegalArgumentException("token " + token);
        return token % 4;
      } finally {
        try { if (steps % 7 == 3) throw new UnsupportedOperationException(); } catch (RuntimeException e) { depth += 100; } finally { steps += 3; }
      }
    }
  }
  static int hop(int n, int x) { return n <= 0 ? x : x % 3 == 0 ? skip(n - 1, x + 1) : x % 3 == 1 ? skip(n - 2, x * 5 + 2) : skip(n - 1, x ^ n); }
  static int skip(int n, int x) { return x % 5 == 0 ? leap(n, x + 7) : x % 5 == 1 ? leap(n, x * 3) : x % 5 == 2 ? leap(n - 1, x / 3) : leap(n, ~x); }
  static int leap(int n, int x) { return x % 7 == 0 ? hop(n, x + n) : x % 7 == 1 ? hop(n, x - n) : hop(n - 1, x >> 1); }
  static int inWord(int n, int x) { return n == 0 ? x : x % 3 == 0 ? inWord(n - 1, x + 1) : inGap(n - 1, x * 5); }
  static int inGap(int n, int x) { return n == 0 ? -x : x % 2 == 0 ? inGap(n - 1, x / 2 + 1) : inWord(n - 1, x + 7); }
  static final IntUnaryOperator FIBONACCI = n -> n < 2 ? n : Recursive.FIBONACCI.applyAsInt(n - 1) + Recursive.FIBONACCI.applyAsInt(n - 2);
  static long halve(long x, int n) { if (n == 0) return x; return halve(x / 2 + n, n - 1); }
  static long halveTwice(long x, int n) { return halve(halve(x, n) * 3, n); }

  @Kernel static void tailBehindAHelper(@Index int i, long[] a, int[] small) { a[i] = halveTwice(a[i], small[i]); }
  @Kernel @Case(size = 301) static void tail(@Index int i, long[] a, long[] b, long[] out) { out[i] = gcd(a[i], b[i]) + (even(i * 3) ? 1 : 0); }
  @Kernel @Case(size = 131) static void twice(@Index int i, int[] small, int[] out) { out[i] = fibonacci(small[i]) + ackermann(i % 3, small[i] % 4); }
  @Kernel @Case(size = 301) static void asDeepAsStated(@Index int i, int[] out) { out[i] = depth(i % 257); }
  @Kernel static void withALambda(@Index int i, int[] small, int[] out) { out[i] = repeat(v -> v * 3 + i, small[i], 1); }
  @Kernel static void oneInAnother(@Index int i, int[] small, int[] out) { out[i] = outer(small[i] % 6); }
  @Kernel static void newArrays(@Index int i, int[] small, int[] out) { int[] r = bezout(i, small[i]); out[i] = r[0] + 31 * r[1] + 977 * r[2] + climb(r, small[i])[1]; }
  @Kernel static void newObjects(@Index int i, int[] small, int[] out) { Mutable m = best(small[i] % 9); out[i] = m == null ? -1 : m.n; }
  @Kernel static void everyType(@Index int i, int[] small, Range[] ranges) { ranges[i] = widen(ranges[i], new Float4(1, i, 3, 4), (byte) i, small[i]); }
  @Kernel static void inPlace(@Index int i, int[][] jagged) { sort(jagged[i], 0, jagged[i].length); }
  @Kernel @Case(size = 131) static void inALoop(@Index int i, int[] small, long[] out) { var tally = new Tally(); queens(small[i] % 7, 0, 0, 0, 0, tally); out[i] = tally.sum * 10000 + tally.calls; }
  @Kernel static void inATestAndAStep(@Index int i, int[] small, int[] out) { out[i] = inHeads(small[i] % 5); }
  @Kernel @Case(size = 301) static void parses(@Index int i, int[] small, long[] out) {
    var parser = new Parser(small, i);
    try { out[i] = parser.sum(0); } catch (IllegalStateException e) { out[i] = -1; } catch (RuntimeException e) { out[i] = -2; }
    out[i] = (out[i] * 1000 + parser.steps) * 1000 + parser.depth;
  }
  @Kernel @Case(size = 31) static void tailCallsRoundALargeCycle(@Index int i, int[] out) { out[i] = hop(i * 100, out[i]) + inWord(i * 100, out[i]); }
  @Kernel @Case(size = 31) static void lambdas(@Index int i, int[] small, int[] out) {
    var self = new IntUnaryOperator[1];
    self[0] = n -> n == 0 ? i : n * self[0].applyAsInt(n - 1);
    out[i] = self[0].applyAsInt(small[i]) + FIBONACCI.applyAsInt(small[i] % 9);
  }
  @Kernel static void overParts(@Index int i, int[] out) { out[i] = new Sum(new Sum(new Scaled(2), new Sum(x -> x * x, new Scaled(i))), new Scaled(3)).value(i); }
  @Kernel @Case(faults = true, size = 3) static void tooDeep(@Index int i, int[] out) { out[i] = depth(-1); }
}
