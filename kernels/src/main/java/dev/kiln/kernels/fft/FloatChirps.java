package dev.kiln.kernels.fft;

import static dev.kiln.kernels.fft.FloatComplex.times;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.math.Float2;

// Twins: double
/**
 * The steps of {@link Bluestein} between its transforms. They work on {@code count} lines from line
 * {@code first} on, which are padded in {@code work}. There they have a stride of {@code
 * workStride}, which is 1 or the count, and an item takes one of its values.
 */
final class FloatChirps {
  private FloatChirps() {}

  /** Writes the filter: the chirp's conjugate, to both sides of position 0. */
  @Kernel(math = MathMode.FAST)
  static void filter(@Index int i, int length, int padded, float[] filter) {
    int distance = Math.min(i, padded - i);
    Float2 chirp = distance < length ? chirp(distance, length) : Float2.splat(0);
    FloatComplex.conjugate(chirp).store(filter, 2 * i);
  }

  @Kernel(math = MathMode.FAST)
  static void gather(
      @Index int i,
      int length,
      int stride,
      int first,
      int padded,
      int workStride,
      float sign,
      float[] in,
      float[] work) {
    int t = i / workStride % padded;
    Float2 value = Float2.splat(0);
    if (t < length) {
      Float2 read = Float2.load(in, place(i, t, length, stride, first, padded, workStride));
      value = times(new Float2(read.x(), sign * read.y()), chirp(t, length));
    }
    value.store(work, 2 * i);
  }

  @Kernel(math = MathMode.FAST)
  static void multiply(@Index int i, int padded, int workStride, float[] spectrum, float[] work) {
    Float2 factor = Float2.load(spectrum, 2 * (i / workStride % padded));
    times(Float2.load(work, 2 * i), factor).store(work, 2 * i);
  }

  @Kernel(math = MathMode.FAST)
  static void scatter(
      @Index int i,
      int length,
      int stride,
      int first,
      int padded,
      int workStride,
      float sign,
      float scale,
      float[] work,
      float[] out) {
    int t = i / workStride % padded;
    if (t < length) {
      times(Float2.load(work, 2 * i), chirp(t, length))
          .mul(new Float2(scale, sign * scale))
          .store(out, place(i, t, length, stride, first, padded, workStride));
    }
  }

  /** The index in the caller's array of value {@code i} of the work, which is value t of a line. */
  private static int place(
      int i, int t, int length, int stride, int first, int padded, int workStride) {
    int line = first + i / (workStride * padded) + i % workStride;
    return 2 * (Pass.start(line, length, stride) + t * stride);
  }

  /** {@code exp(-pi i t^2 / length)}. The square is reduced exactly, before it can be rounded. */
  private static Float2 chirp(int t, int length) {
    return FloatComplex.root((int) ((long) t * t % (2L * length)), 2 * length);
  }
}
