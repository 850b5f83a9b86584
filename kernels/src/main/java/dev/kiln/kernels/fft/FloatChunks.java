package dev.kiln.kernels.fft;

import static dev.kiln.kernels.fft.FloatComplex.clockwise;
import static dev.kiln.kernels.fft.FloatComplex.root;

import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.WorkItem;
import dev.kiln.math.Float2;

// Twins: double
/**
 * A {@link Pass} on a CPU. One work-item copies {@code width} lines to the columns of a matrix that
 * fits its cache, transforms them there in place, and copies them out in digit-reversed order. The
 * inner loops run along a row, so they vectorise. Nothing is specialised: one build serves every
 * length.
 */
final class FloatChunks {
  private FloatChunks() {}

  /**
   * The matrix is in {@code re} and {@code im}, with {@link Radices#LARGEST_ODD} more rows of
   * working space. {@code roots} has twice the length, {@code places} the length and {@code starts}
   * twice the width.
   */
  @Kernel(math = MathMode.FAST)
  static void chunks(
      WorkItem item,
      @Local float[] re,
      @Local float[] im,
      @Local float[] roots,
      @Local int[] places,
      @Local int[] starts,
      int length,
      int width,
      int lines,
      int inStride,
      int outStride,
      int inner,
      float sign,
      float scale,
      float[] in,
      float[] out) {
    int first = item.groupId(0) * width;
    int used = Math.min(width, lines - first);
    for (int c = 0; c < used; c++) {
      starts[c] = Pass.start(first + c, length, inStride);
      starts[width + c] = (first + c) % outStride / inner;
    }
    for (int t = 0; t < length; t++) {
      root(t, length).store(roots, 2 * t);
      for (int c = 0; c < used; c++) {
        int at = 2 * (starts[c] + t * inStride);
        re[t * width + c] = in[at];
        im[t * width + c] = sign * in[at + 1];
      }
    }
    int order = outStride / inner * length;
    for (int t = 1; t < length && order > length; t++) {
      for (int c = 0; c < used; c++) {
        int at = t * width + c;
        set(re, im, at, times(get(re, im, at), root(t * starts[width + c], order)));
      }
    }
    transform(re, im, roots, places, length, width, used);
    for (int c = 0; c < used; c++) {
      starts[c] = Pass.start(first + c, length, outStride);
    }
    for (int t = 0; t < length; t++) {
      int row = places[t] * width;
      for (int c = 0; c < used; c++) {
        int at = 2 * (starts[c] + t * outStride);
        out[at] = scale * re[row + c];
        out[at + 1] = sign * scale * im[row + c];
      }
    }
  }

  /** Decimates in frequency, and notes in {@code places} the row that each result is left in. */
  private static void transform(
      float[] re, float[] im, float[] roots, int[] places, int length, int width, int used) {
    places[0] = 0;
    for (int span = length; span > 1; ) {
      int radix = Math.min(Math.max(Radices.first(span), 1), Radices.LARGEST_ODD);
      int part = span / radix;
      int blocks = length / span;
      for (int k = blocks; k < blocks * radix; k++) {
        places[k] = places[k - blocks] + part;
      }
      for (int block = 0; block < length; block += span) {
        for (int i = 0; i < part; i++) {
          if (radix == 4) {
            four(re, im, roots, block + i, part, i * blocks, width, used);
          } else {
            prime(re, im, roots, block + i, part, i * blocks, radix, length, width, used);
          }
        }
      }
      span = part;
    }
  }

  private static void four(
      float[] re, float[] im, float[] roots, int first, int step, int power, int width, int used) {
    int row0 = first * width;
    int row1 = (first + step) * width;
    int row2 = (first + 2 * step) * width;
    int row3 = (first + 3 * step) * width;
    Float2 root1 = Float2.load(roots, power * 2);
    Float2 root2 = Float2.load(roots, 2 * power * 2);
    Float2 root3 = Float2.load(roots, 3 * power * 2);
    for (int c = 0; c < used; c++) {
      Float2 p = get(re, im, row0 + c);
      Float2 q = get(re, im, row1 + c);
      Float2 r = get(re, im, row2 + c);
      Float2 s = get(re, im, row3 + c);
      set(re, im, row0 + c, p.add(r).add(q.add(s)));
      set(re, im, row1 + c, times(p.sub(r).add(clockwise(q.sub(s))), root1));
      set(re, im, row2 + c, times(p.add(r).sub(q.add(s)), root2));
      set(re, im, row3 + c, times(p.sub(r).sub(clockwise(q.sub(s))), root3));
    }
  }

  /** A butterfly by the definition, which sums into the rows after the matrix. */
  private static void prime(
      float[] re,
      float[] im,
      float[] roots,
      int first,
      int step,
      int power,
      int radix,
      int length,
      int width,
      int used) {
    int top = first * width;
    for (int j = 0; j < radix; j++) {
      int sum = (length + j) * width;
      for (int c = 0; c < used; c++) {
        set(re, im, sum + c, get(re, im, top + c));
      }
      for (int i = 1; i < radix; i++) {
        int row = (first + i * step) * width;
        Float2 root = Float2.load(roots, i * j % radix * (length / radix) * 2);
        for (int c = 0; c < used; c++) {
          set(re, im, sum + c, get(re, im, sum + c).add(times(get(re, im, row + c), root)));
        }
      }
    }
    for (int j = 0; j < radix; j++) {
      int sum = (length + j) * width;
      int row = (first + j * step) * width;
      Float2 root = Float2.load(roots, j * power * 2);
      for (int c = 0; c < used; c++) {
        set(re, im, row + c, times(get(re, im, sum + c), root));
      }
    }
  }

  /** Without {@code fma}, which is very slow on a processor that lacks the instruction. */
  private static Float2 times(Float2 a, Float2 b) {
    return new Float2(a.x() * b.x() - a.y() * b.y(), a.x() * b.y() + a.y() * b.x());
  }

  private static Float2 get(float[] re, float[] im, int at) {
    return new Float2(re[at], im[at]);
  }

  private static void set(float[] re, float[] im, int at, Float2 value) {
    re[at] = value.x();
    im[at] = value.y();
  }
}
