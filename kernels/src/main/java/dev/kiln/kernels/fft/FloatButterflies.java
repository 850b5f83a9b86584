package dev.kiln.kernels.fft;

import static dev.kiln.kernels.fft.FloatComplex.clockwise;
import static dev.kiln.kernels.fft.FloatComplex.root;
import static dev.kiln.kernels.fft.FloatComplex.times;

import dev.kiln.KernelCode;
import dev.kiln.math.Float2;

// Twins: double
/**
 * Transforms of up to 32 values in a work-item's registers. Every size here is specialised, so the
 * loops unroll, and the indexes, their masks and the roots within a butterfly become constants.
 */
@KernelCode
final class FloatButterflies {
  /** The length of an array of registers, which holds complex values interleaved. */
  static final int REGISTERS = 2 * Radices.LARGEST;

  /** Twiddles are products of two roots: one of this many near ones, and a far one. */
  private static final int NEAR = 4;

  private FloatButterflies() {}

  static Float2 get(float[] v, int i) {
    int at = 2 * i & REGISTERS - 2;
    return new Float2(v[at], v[at + 1]);
  }

  static void set(float[] v, int i, Float2 value) {
    int at = 2 * i & REGISTERS - 2;
    v[at] = value.x();
    v[at + 1] = value.y();
  }

  /**
   * Multiplies value {@code i} of a butterfly by the root of power {@code start + i * step}. Unless
   * it is {@code shifted}, the start is 0.
   */
  static void twiddle(
      float[] v, int first, int radix, boolean shifted, int start, int step, int order) {
    Float2 near0 = root(start, order);
    Float2 near1 = root(start + step, order);
    Float2 near2 = root(start + 2 * step, order);
    Float2 near3 = root(start + 3 * step, order);
    for (int i = 0; i < radix; i++) {
      int place = i % NEAR;
      Float2 near = place == 0 ? near0 : place == 1 ? near1 : place == 2 ? near2 : near3;
      Float2 far = root((i - place) * step, order);
      Float2 factor = i < NEAR ? near : shifted || place > 0 ? times(near, far) : far;
      if (shifted || i > 0) {
        set(v, first + i, times(get(v, first + i), factor));
      }
    }
  }

  /** Transforms {@code radix} values from {@code first} on. The other arrays are working space. */
  static void transform(float[] v, int first, int radix, float[] turned, float[] roots) {
    // No number up to 32 has more than three factors if 4 counts as one.
    int a = Radices.firstOfSmall(radix);
    int b = Radices.firstOfSmall(radix / a);
    for (int step = 0; step < 3; step++) {
      int done = step == 0 ? 1 : step == 1 ? a : a * b;
      int factor = Radices.firstOfSmall(radix / done);
      int count = Math.max(radix / factor, 1);
      for (int i = 0; i < radix; i++) {
        set(turned, i, turn(get(v, first + i), i / count * (i % done), done * factor));
      }
      for (int from = 0; from < count; from++) {
        int to = first + from / done * done * factor + from % done;
        if (factor == 4) {
          four(turned, from, count, v, to, done);
        } else if (factor == 2) {
          Float2 even = get(turned, from);
          Float2 odd = get(turned, from + count);
          set(v, to, even.add(odd));
          set(v, to + done, even.sub(odd));
        } else if (factor > 1) {
          odd(turned, from, count, v, to, done, factor, roots);
        }
      }
    }
  }

  /** The product with a constant root. The exact ones cost nothing. */
  private static Float2 turn(Float2 value, int power, int order) {
    return power == 0
        ? value
        : 4 * power == order ? clockwise(value) : times(value, root(power, order));
  }

  private static void four(float[] in, int from, int inStep, float[] out, int to, int outStep) {
    Float2 a = get(in, from);
    Float2 b = get(in, from + inStep);
    Float2 c = get(in, from + 2 * inStep);
    Float2 d = get(in, from + 3 * inStep);
    set(out, to, a.add(c).add(b.add(d)));
    set(out, to + outStep, a.sub(c).add(clockwise(b.sub(d))));
    set(out, to + 2 * outStep, a.add(c).sub(b.add(d)));
    set(out, to + 3 * outStep, a.sub(c).sub(clockwise(b.sub(d))));
  }

  /** Opposite inputs have conjugate roots, and so do opposite outputs: a quarter of the work. */
  private static void odd(
      float[] in, int from, int inStep, float[] out, int to, int outStep, int n, float[] roots) {
    for (int i = 0; i < n; i++) {
      set(roots, i, root(i, n));
    }
    for (int j = 0; j <= n / 2; j++) {
      Float2 even = get(in, from);
      Float2 odd = Float2.splat(0);
      for (int i = 1; i <= n / 2; i++) {
        Float2 a = get(in, from + i * inStep);
        Float2 b = get(in, from + (n - i) * inStep);
        Float2 root = get(roots, i * j % n);
        even = a.add(b).fma(Float2.splat(root.x()), even);
        odd = a.sub(b).fma(Float2.splat(root.y()), odd);
      }
      set(out, to + j * outStep, j == 0 ? even : even.sub(clockwise(odd)));
      if (j > 0) {
        set(out, to + (n - j) * outStep, even.add(clockwise(odd)));
      }
    }
  }
}
