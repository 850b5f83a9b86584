package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.util.function.*;

/** Lambdas and method references, all resolved at compile time. */
class Functions {
  interface Blend { float of(float a, float b); }

  interface Visitor { void visit(int at, int[] into); }

  interface Step { int once(int v); }

  record Pair(int a, int b) {
    int sum() { return a + b; }

    int plus(int v) { return a + v; }
  }

  interface Maker { Pair make(int a, int b); }

  interface Reader { int read(Pair p); }

  private static int apply(IntUnaryOperator f, int v) { return f.applyAsInt(v); }

  private static int passesOn(IntUnaryOperator f, int v) { return apply(u -> f.applyAsInt(u) + v, f.applyAsInt(v)); }

  private static void times(int count, IntConsumer body) { for (int k = 0; k < count; k++) body.accept(k); }

  private static int count(int limit, IntPredicate test) { int c = 0; for (int k = 0; k < limit; k++) if (test.test(k)) c++; return c; }

  private static long wide(IntToLongFunction f, int v) { return f.applyAsLong(v); }

  private static double real(DoubleBinaryOperator f, double a) { return f.applyAsDouble(a, 2); }

  private static float blend(Blend f, float a, float b) { return f.of(a, b); }

  private static int negated(int v) { return -v; }

  private static long squared(long v) { return v * v; }

  @Kernel static void captures(@Index int i, int[] small, int[] many) {
    int o = 100 * i, s = small[i];
    int[] sum = {0};
    times(s, k -> sum[0] += k * i);
    times(3, k -> times(2, j -> many[o + 10 + 2 * k + j] = s + k - j));
    many[o] = sum[0];
    many[o + 1] = passesOn(v -> { if (v > 500) return s; for (int k = 0; k < s; k++) v += k; return v; }, i);
    many[o + 2] = count(20, k -> k % (s + 1) == 0);
    many[o + 3] = apply(v -> apply(u -> u * v, v + 1), s);
    for (int k = 0; k < 2; k++) { int fixed = k; many[o + 4 + k] = apply((var v) -> v << fixed, i); }
  }

  @Kernel static void references(@Index int i, int[] a, float[] f, double[] many) {
    int o = 100 * i;
    many[o++] = apply(Functions::negated, a[i]) + apply(Integer::bitCount, a[i]) + apply(Math::abs, a[i]);
    many[o++] = wide(Functions::squared, a[i]);
    many[o++] = wide(Functions::negated, a[i]);
    many[o++] = wide(v -> v * v, a[i]);
    many[o++] = real(Math::min, f[i]) + real(Double::sum, f[i]);
    many[o++] = blend(Math::max, f[i], -0f) + blend((p, q) -> 1, 0, 0);
  }

  private static int through(Maker maker, Reader reader, int v) { return reader.read(maker.make(v, 2)); }

  @Kernel static void withRecords(@Index int i, int[] many) {
    int o = 100 * i;
    Pair p = new Pair(i, 3);
    many[o++] = through(Pair::new, Pair::sum, i) + through((a, b) -> new Pair(b, a), Pair::b, i);
    many[o++] = apply(p::plus, (p = new Pair(-1, -1)).a());
  }

  private static <T> T applyTo(UnaryOperator<T> f, T v) { return f.apply(v); }

  @Kernel static void generic(@Index int i, int[] out) { out[i] = applyTo(p -> new Pair(p.b(), p.sum()), new Pair(i, 1)).b(); }

  @Kernel static void inVariables(@Index int i, int[] small, int[] many) {
    int s = small[i];
    IntUnaryOperator add = v -> v + s;
    Visitor mark = (at, into) -> into[at] = add.applyAsInt(at);
    Step triple = v -> v * 3;
    int[] own = new int[2];
    mark.visit(1, own);
    mark.visit(100 * i, many);
    many[100 * i + 1] = apply(add, own[1]) + triple.once(triple.once(i));
  }

  @Case(faults = true)
  @Kernel static void faultsInside(@Index int i, int[] small, int[] out) { out[i] = apply(v -> 100 / v, small[i]); }
}
