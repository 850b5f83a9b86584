package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/**
 * The built-ins on floats whose OpenCL C would go wrong on a device that flushes subnormals. Each
 * has its built-in's name, and is adapted like a user's code.
 */
@KernelCode
final class FloatBuiltins {
  private FloatBuiltins() {}

  static float abs(float a) {
    return copySign(a, 1);
  }

  static float copySign(float a, float b) {
    return Float.intBitsToFloat(
        (Float.floatToRawIntBits(a) & Integer.MAX_VALUE)
            | (Float.floatToRawIntBits(b) & Integer.MIN_VALUE));
  }

  static float strictCopySign(float a, float b) {
    return copySign(a, Float.isNaN(b) ? 1 : b);
  }

  static float signum(float a) {
    return a == 0 || Float.isNaN(a) ? a : copySign(1, a);
  }

  static int compare(float a, float b) {
    return Integer.compare(rank(a), rank(b));
  }

  static float min(float a, float b) {
    return Float.isNaN(a) || (!Float.isNaN(b) && rank(a) <= rank(b)) ? a : b;
  }

  static float max(float a, float b) {
    return rank(a) >= rank(b) ? a : b;
  }

  static float sum(float a, float b) {
    return a + b;
  }

  static float ceil(float a) {
    return -(float) Math.floor(-a);
  }

  static float nextUp(float a) {
    int bits = a == 0 ? 0 : Float.floatToRawIntBits(a);
    return a < Float.POSITIVE_INFINITY ? Float.intBitsToFloat(bits + (bits < 0 ? -1 : 1)) : a;
  }

  static float nextDown(float a) {
    return -nextUp(-a);
  }

  static float nextAfter(float a, double b) {
    return a < b ? nextUp(a) : a > b ? nextDown(a) : Float.isNaN(a) ? a : (float) b;
  }

  static float toRadians(float a) {
    return a * 0.017453292f;
  }

  static float toDegrees(float a) {
    return a * 57.29578f;
  }

  static float IEEEremainder(float a, float b) {
    float size = abs(b);
    float r = abs(a % (size + size));
    r = r + r <= size ? r : 2 * (r - size) < size ? r - size : r - size - size;
    return Float.floatToRawIntBits(a) < 0 ? -r : r;
  }

  /** The place in the order of {@link Float#compare}. */
  private static int rank(float a) {
    int bits = Float.floatToIntBits(a);
    return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
  }
}
