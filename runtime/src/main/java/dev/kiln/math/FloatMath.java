package dev.kiln.math;

/** Functions of floats that OpenCL has and {@link Math} lacks. */
public final class FloatMath {
  private FloatMath() {}

  /** Returns {@code 1 / sqrt(x)}, within 2 ulps. A GPU has one instruction for it. */
  public static float rsqrt(float x) {
    return (float) (1 / Math.sqrt(x));
  }

  /** Returns the device's own sine, within 5 ulps of {@code (float) Math.sin(radians)}. */
  public static float fastSin(float radians) {
    return (float) Math.sin(radians);
  }

  /** Returns the device's own cosine, within 5 ulps of {@code (float) Math.cos(radians)}. */
  public static float fastCos(float radians) {
    return (float) Math.cos(radians);
  }

  /** Returns {@link #fastSin} in {@code x} and {@link #fastCos} in {@code y}. */
  public static Float2 sincos(float radians) {
    return new Float2(fastSin(radians), fastCos(radians));
  }

  /** Returns {@code Math.min(Math.max(x, least), most)}, so a NaN stays a NaN. */
  public static float clamp(float x, float least, float most) {
    return Math.min(Math.max(x, least), most);
  }

  /** Returns {@code from + (to - from) * share}. */
  public static float mix(float from, float to, float share) {
    return from + (to - from) * share;
  }

  /** Returns one of two values that are both worked out first, so that no branch is needed. */
  public static float select(boolean condition, float ifTrue, float otherwise) {
    return condition ? ifTrue : otherwise;
  }

  /** Returns the bits of {@code ifSet} where the mask has a 1, else those of {@code otherwise}. */
  public static float bitselect(int mask, float ifSet, float otherwise) {
    return Float.intBitsToFloat(
        (Float.floatToRawIntBits(ifSet) & mask) | (Float.floatToRawIntBits(otherwise) & ~mask));
  }
}
