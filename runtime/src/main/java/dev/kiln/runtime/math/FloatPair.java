package dev.kiln.runtime.math;

import static java.lang.Math.fma;

import dev.kiln.KernelCode;

/** A float and a much smaller correction, which together stand in for a double. */
@KernelCode
record FloatPair(float high, float low) {
  static FloatPair of(float x) {
    return new FloatPair(x, 0);
  }

  /** The exact sum. */
  static FloatPair sum(float a, float b) {
    float high = a + b;
    float ofB = high - a;
    return new FloatPair(high, a - (high - ofB) + (b - ofB));
  }

  /** The exact sum, if the first is zero or at least as large as the second. */
  static FloatPair orderedSum(float large, float small) {
    float high = large + small;
    return new FloatPair(high, small - (high - large));
  }

  /** The exact product. */
  static FloatPair product(float a, float b) {
    return new FloatPair(a * b, fma(a, b, -(a * b)));
  }

  float rounded() {
    return high + low;
  }

  /** Exact for a power of two of either sign. */
  FloatPair scaled(float factor) {
    return new FloatPair(high * factor, low * factor);
  }

  FloatPair plus(FloatPair other) {
    FloatPair sum = sum(high, other.high);
    return new FloatPair(sum.high, sum.low + (low + other.low));
  }

  FloatPair times(FloatPair other) {
    FloatPair product = product(high, other.high);
    return new FloatPair(product.high, fma(high, other.low, fma(low, other.high, product.low)));
  }

  /** The divisor must be far from overflow and underflow. */
  FloatPair over(FloatPair divisor) {
    // Negating the bits negates the exponent, which gives three bits. Each step doubles them.
    float whole = divisor.rounded();
    float inverse = Float.intBitsToFloat(0x7EF311C7 - Float.floatToRawIntBits(whole));
    inverse = fma(fma(-whole, inverse, 1), inverse, inverse);
    inverse = fma(fma(-whole, inverse, 1), inverse, inverse);
    inverse = fma(fma(-whole, inverse, 1), inverse, inverse);
    float quotient = rounded() * inverse;
    float left = fma(-quotient, divisor.high, high) + fma(-quotient, divisor.low, low);
    return new FloatPair(quotient, left * inverse);
  }

  /** Of zero or a normal number. */
  FloatPair sqrt() {
    float inverse = Float.intBitsToFloat(0x5F375A86 - (Float.floatToRawIntBits(high) >> 1));
    inverse *= fma(-0.5f * high * inverse, inverse, 1.5f);
    inverse *= fma(-0.5f * high * inverse, inverse, 1.5f);
    float root = high * inverse;
    return orderedSum(root, (fma(-root, root, high) + low) * (0.5f * inverse));
  }
}
