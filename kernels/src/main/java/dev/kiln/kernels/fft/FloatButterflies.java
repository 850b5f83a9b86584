package dev.kiln.kernels.fft;

import static dev.kiln.kernels.fft.FloatComplex.clockwise;
import static dev.kiln.kernels.fft.FloatComplex.root;
import static dev.kiln.kernels.fft.FloatComplex.times;

import dev.kiln.KernelCode;
import dev.kiln.math.Float2;

// Twins: double
/**
 * Transforms of up to 64 values in a work-item's registers. Every size here is specialised, so the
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
    for (int block = 0; block < radix; block += NEAR) {
      Float2 far = root(block * step, order);
      for (int i = 0; i < NEAR; i++) {
        Float2 near = i == 0 ? near0 : i == 1 ? near1 : i == 2 ? near2 : near3;
        Float2 factor = block == 0 ? near : shifted || i > 0 ? times(near, far) : far;
        if (block + i < radix && (shifted || block + i > 0)) {
          set(v, first + block + i, times(get(v, first + block + i), factor));
        }
      }
    }
  }

  /**
   * Transforms {@code radix} values from {@code first} on, by Stockham's steps of 4, then 2, then
   * the odd rest. The other arrays are working space. The steps are no loop, because NVIDIA's
   * driver does not unroll one whose length depends on an outer counter.
   */
  static void transform(float[] v, int first, int radix, float[] spare, float[] roots) {
    int twos = Math.max(Integer.lowestOneBit(radix), 1);
    if (twos >= 4) {
      fours(v, first, radix, 1, spare);
    }
    if (twos >= 16) {
      fours(v, first, radix, 4, spare);
    }
    if (twos >= 64) {
      fours(v, first, radix, 16, spare);
    }
    if (twos == 2 || twos == 8 || twos == 32) {
      twos(v, first, radix, Math.max(twos / 2, 1), spare);
    }
    if (twos < radix) {
      odds(v, first, Math.max(radix / twos, 1), twos, spare, roots);
    }
  }

  /** Readies transforms of length {@code done} to be joined, {@code factor} at a time. */
  private static void prepare(float[] v, int first, int radix, int done, int factor, float[] out) {
    int count = Math.max(radix / factor, 1);
    for (int i = 0; i < radix; i++) {
      set(out, i, turn(get(v, first + i), i / count * (i % done), done * factor));
    }
  }

  /** The product with a constant root. The exact ones cost nothing. */
  private static Float2 turn(Float2 value, int power, int order) {
    return power == 0
        ? value
        : 4 * power == order ? clockwise(value) : times(value, root(power, order));
  }

  private static void fours(float[] v, int first, int radix, int done, float[] spare) {
    prepare(v, first, radix, done, 4, spare);
    int count = radix / 4;
    for (int i = 0; i < count; i++) {
      Float2 a = get(spare, i);
      Float2 b = get(spare, i + count);
      Float2 c = get(spare, i + 2 * count);
      Float2 d = get(spare, i + 3 * count);
      int to = first + i / done * done * 4 + i % done;
      set(v, to, a.add(c).add(b.add(d)));
      set(v, to + done, a.sub(c).add(clockwise(b.sub(d))));
      set(v, to + 2 * done, a.add(c).sub(b.add(d)));
      set(v, to + 3 * done, a.sub(c).sub(clockwise(b.sub(d))));
    }
  }

  private static void twos(float[] v, int first, int radix, int done, float[] spare) {
    prepare(v, first, radix, done, 2, spare);
    int count = radix / 2;
    for (int i = 0; i < count; i++) {
      Float2 a = get(spare, i);
      Float2 b = get(spare, i + count);
      int to = first + i / done * done * 2 + i % done;
      set(v, to, a.add(b));
      set(v, to + done, a.sub(b));
    }
  }

  /** Opposite inputs have conjugate roots, and so do opposite outputs: a quarter of the work. */
  private static void odds(float[] v, int first, int n, int done, float[] spare, float[] roots) {
    prepare(v, first, n * done, done, n, spare);
    for (int i = 0; i < n; i++) {
      set(roots, i, root(i, n));
    }
    for (int k = 0; k < done; k++) {
      for (int j = 0; j <= n / 2; j++) {
        Float2 even = get(spare, k);
        Float2 odd = Float2.splat(0);
        for (int i = 1; i <= n / 2; i++) {
          Float2 a = get(spare, k + i * done);
          Float2 b = get(spare, k + (n - i) * done);
          Float2 root = get(roots, i * j % n);
          even = a.add(b).fma(Float2.splat(root.x()), even);
          odd = a.sub(b).fma(Float2.splat(root.y()), odd);
        }
        set(v, first + k + j * done, j == 0 ? even : even.sub(clockwise(odd)));
        if (j > 0) {
          set(v, first + k + (n - j) * done, even.add(clockwise(odd)));
        }
      }
    }
  }
}
