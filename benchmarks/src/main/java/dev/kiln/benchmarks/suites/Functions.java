package dev.kiln.benchmarks.suites;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import java.util.List;

/** Kernels that add up calls of one function, exact and fast, in either precision. */
final class Functions {
  static final List<String> NAMES =
      List.of("sin", "tan", "asin", "atan2", "exp", "tanh", "log", "pow");

  private Functions() {}

  @Kernel
  static void floats(
      @Index int i, @Specialize int function, @Specialize int calls, float[] x, float[] out) {
    out[i] = sum(function, calls, x[i]);
  }

  @Kernel(math = MathMode.FAST)
  static void fastFloats(
      @Index int i, @Specialize int function, @Specialize int calls, float[] x, float[] out) {
    out[i] = sum(function, calls, x[i]);
  }

  @Kernel
  static void doubles(
      @Index int i, @Specialize int function, @Specialize int calls, double[] x, double[] out) {
    out[i] = sum(function, calls, x[i]);
  }

  @Kernel(math = MathMode.FAST)
  static void fastDoubles(
      @Index int i, @Specialize int function, @Specialize int calls, double[] x, double[] out) {
    out[i] = sum(function, calls, x[i]);
  }

  static float sum(int function, int calls, float first) {
    float sum = 0;
    float x = first;
    for (int call = 0; call < calls; call++, x *= 0.99f) {
      sum +=
          switch (function) {
            case 0 -> (float) Math.sin(10 * x);
            case 1 -> (float) Math.tan(1.5f * x);
            case 2 -> (float) Math.asin(x);
            case 3 -> (float) Math.atan2(x, 1 - x);
            case 4 -> (float) Math.exp(10 * x);
            case 5 -> (float) Math.tanh(3 * x);
            case 6 -> (float) Math.log(x + 0.01f);
            default -> (float) Math.pow(10 * x, 1 + x);
          };
    }
    return sum;
  }

  static double sum(int function, int calls, double first) {
    double sum = 0;
    double x = first;
    for (int call = 0; call < calls; call++, x *= 0.99) {
      sum +=
          switch (function) {
            case 0 -> Math.sin(10 * x);
            case 1 -> Math.tan(1.5 * x);
            case 2 -> Math.asin(x);
            case 3 -> Math.atan2(x, 1 - x);
            case 4 -> Math.exp(10 * x);
            case 5 -> Math.tanh(3 * x);
            case 6 -> Math.log(x + 0.01);
            default -> Math.pow(10 * x, 1 + x);
          };
    }
    return sum;
  }
}
