package dev.kiln.benchmarks.suites;

import dev.kiln.Index;
import dev.kiln.Kernel;

/** Twenty kernels as anyone would first write them. plain.cl has the same in OpenCL C. */
final class Plain {
  private Plain() {}

  @Kernel
  static void sobel(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) {
      out[y * w + x] = 0;
      return;
    }
    int i = y * w + x;
    float left = in[i - w - 1] + 2 * in[i - 1] + in[i + w - 1];
    float right = in[i - w + 1] + 2 * in[i + 1] + in[i + w + 1];
    float above = in[i - w - 1] + 2 * in[i - w] + in[i - w + 1];
    float below = in[i + w - 1] + 2 * in[i + w] + in[i + w + 1];
    out[i] = (float) Math.sqrt((right - left) * (right - left) + (below - above) * (below - above));
  }

  @Kernel
  static void blurRows(
      @Index int x, @Index int y, int w, int radius, float[] weights, float[] in, float[] out) {
    float sum = 0;
    for (int k = -radius; k <= radius; k++) {
      sum += weights[k + radius] * in[y * w + Math.min(Math.max(x + k, 0), w - 1)];
    }
    out[y * w + x] = sum;
  }

  @Kernel
  static void blurColumns(
      @Index int x,
      @Index int y,
      int w,
      int h,
      int radius,
      float[] weights,
      float[] in,
      float[] out) {
    float sum = 0;
    for (int k = -radius; k <= radius; k++) {
      sum += weights[k + radius] * in[Math.min(Math.max(y + k, 0), h - 1) * w + x];
    }
    out[y * w + x] = sum;
  }

  @Kernel
  static void boxMean(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
    float sum = 0;
    int count = 0;
    for (int row = y - 2; row <= y + 2; row++) {
      for (int col = x - 2; col <= x + 2; col++) {
        if (row < 0 || row >= h || col < 0 || col >= w) {
          continue;
        }
        sum += in[row * w + col];
        count++;
      }
    }
    out[y * w + x] = sum / count;
  }

  @Kernel
  static void dilate(@Index int x, @Index int y, int w, int h, int[] in, int[] out) {
    int most = 0;
    for (int j = -1; j <= 1; j++) {
      for (int i = -1; i <= 1; i++) {
        int row = Math.min(Math.max(y + j, 0), h - 1);
        int col = Math.min(Math.max(x + i, 0), w - 1);
        most = Math.max(most, in[row * w + col]);
      }
    }
    out[y * w + x] = most;
  }

  @Kernel
  static void life(@Index int x, @Index int y, int w, int h, int[] in, int[] out) {
    int around = 0;
    for (int j = -1; j <= 1; j++) {
      for (int i = -1; i <= 1; i++) {
        if (i != 0 || j != 0) {
          around += in[(y + j + h) % h * w + (x + i + w) % w] & 1;
        }
      }
    }
    out[y * w + x] = around == 3 || (around == 2 && (in[y * w + x] & 1) == 1) ? 1 : 0;
  }

  @Kernel
  static void fir(@Index int i, int taps, float[] weights, float[] in, float[] out) {
    float sum = 0;
    for (int k = 0; k < taps; k++) {
      sum += weights[k] * in[i + k];
    }
    out[i] = sum;
  }

  @Kernel
  static void halve(@Index int x, @Index int y, int w, float[] in, float[] out) {
    int i = 2 * y * 2 * w + 2 * x;
    out[y * w + x] = 0.25f * (in[i] + in[i + 1] + in[i + 2 * w] + in[i + 2 * w + 1]);
  }

  @Kernel
  static void resize(
      @Index int x, @Index int y, int w, int from, float scale, float[] in, float[] out) {
    float u = x * scale;
    float v = y * scale;
    int col = Math.min((int) u, from - 2);
    int row = Math.min((int) v, from - 2);
    float s = u - col;
    float t = v - row;
    int i = row * from + col;
    float top = in[i] + s * (in[i + 1] - in[i]);
    float bottom = in[i + from] + s * (in[i + from + 1] - in[i + from]);
    out[y * w + x] = top + t * (bottom - top);
  }

  @Kernel
  static void transpose(@Index int x, @Index int y, int w, int h, float[] in, float[] out) {
    out[x * h + y] = in[y * w + x];
  }

  @Kernel
  static void gray(@Index int i, float[] rgb, float[] out) {
    out[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
  }

  @Kernel
  static void distances(
      @Index int j, @Index int i, int n, int dims, float[] a, float[] b, float[] out) {
    if (i >= n || j >= n) {
      return;
    }
    float sum = 0;
    for (int k = 0; k < dims; k++) {
      float difference = a[i * dims + k] - b[j * dims + k];
      sum += difference * difference;
    }
    out[i * n + j] = (float) Math.sqrt(sum);
  }

  @Kernel
  static void nearest(
      @Index int i, int count, int dims, float[] points, float[] centres, int[] out) {
    float least = Float.MAX_VALUE;
    int best = 0;
    for (int c = 0; c < count; c++) {
      float sum = 0;
      for (int k = 0; k < dims; k++) {
        float difference = points[i * dims + k] - centres[c * dims + k];
        sum += difference * difference;
      }
      if (sum < least) {
        least = sum;
        best = c;
      }
    }
    out[i] = best;
  }

  @Kernel
  static void minPlus(@Index int j, @Index int i, int n, int[] cost, int[] out) {
    int least = Integer.MAX_VALUE;
    for (int k = 0; k < n; k++) {
      least = Math.min(least, cost[i * n + k] + cost[k * n + j]);
    }
    out[i * n + j] = least;
  }

  @Kernel
  static void columnSums(@Index int col, int w, int h, float[] in, float[] out) {
    float sum = 0;
    for (int row = 0; row < h; row++) {
      sum += in[row * w + col];
    }
    out[col] = sum;
  }

  @Kernel
  static void rowDots(@Index int row, int w, float[] in, float[] x, float[] out) {
    float sum = 0;
    for (int col = 0; col < w; col++) {
      sum += in[row * w + col] * x[col];
    }
    out[row] = sum;
  }

  @Kernel
  static void heat(
      @Index int x, @Index int y, @Index int z, int w, int h, int d, float[] in, float[] out) {
    int i = (z * h + y) * w + x;
    if (x > 0 && y > 0 && z > 0 && x < w - 1 && y < h - 1 && z < d - 1) {
      float around = in[i - 1] + in[i + 1] + in[i - w] + in[i + w] + in[i - w * h] + in[i + w * h];
      out[i] = in[i] + 0.1f * (around - 6 * in[i]);
    } else {
      out[i] = in[i];
    }
  }

  @Kernel
  static void smooth(
      @Index int x, @Index int y, @Index int z, int w, int h, int d, float[] in, float[] out) {
    if (x == 0 || y == 0 || z == 0 || x == w - 1 || y == h - 1 || z == d - 1) {
      return;
    }
    float sum = 0;
    for (int k = -1; k <= 1; k++) {
      for (int j = -1; j <= 1; j++) {
        for (int i = -1; i <= 1; i++) {
          sum += in[((z + k) * h + y + j) * w + x + i];
        }
      }
    }
    out[(z * h + y) * w + x] = sum * (1f / 27);
  }

  @Kernel
  static void lookUp(@Index int i, int[] keys, float[] table, float[] out) {
    out[i] = table[keys[i]];
  }

  @Kernel
  static void standardise(
      @Index int col,
      @Index int row,
      int w,
      float[] mean,
      float[] deviation,
      float[] in,
      float[] out) {
    out[row * w + col] = (in[row * w + col] - mean[col]) / (deviation[col] + 1);
  }
}
