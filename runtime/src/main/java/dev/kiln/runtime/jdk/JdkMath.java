package dev.kiln.runtime.jdk;

/** Stands for {@link Math}, where a method can fail in more ways than a built-in can say. */
final class JdkMath {
  private JdkMath() {}

  static int clamp(long value, int least, int most) {
    return (int) clamp(value, (long) least, (long) most);
  }

  static long clamp(long value, long least, long most) {
    if (least > most) {
      throw new IllegalArgumentException(least + " > " + most);
    }
    return Math.min(Math.max(value, least), most);
  }

  static float clamp(float value, float least, float most) {
    if (!(least < most)) {
      checkNumbers(Float.isNaN(least), Float.isNaN(most));
      if (Float.compare(least, most) > 0) {
        throw new IllegalArgumentException(least + " > " + most);
      }
    }
    return Math.min(Math.max(value, least), most);
  }

  static double clamp(double value, double least, double most) {
    if (!(least < most)) {
      checkNumbers(Double.isNaN(least), Double.isNaN(most));
      if (Double.compare(least, most) > 0) {
        throw new IllegalArgumentException(least + " > " + most);
      }
    }
    return Math.min(Math.max(value, least), most);
  }

  private static void checkNumbers(boolean leastIsNaN, boolean mostIsNaN) {
    if (leastIsNaN) {
      throw new IllegalArgumentException("min is NaN");
    } else if (mostIsNaN) {
      throw new IllegalArgumentException("max is NaN");
    }
  }

  static int divideExact(int dividend, int divisor) {
    return divisor == -1 ? Math.negateExact(dividend) : dividend / divisor;
  }

  static long divideExact(long dividend, long divisor) {
    return divisor == -1 ? Math.negateExact(dividend) : dividend / divisor;
  }
}
