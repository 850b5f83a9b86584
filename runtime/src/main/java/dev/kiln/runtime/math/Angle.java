package dev.kiln.runtime.math;

import static dev.kiln.runtime.math.Doubles.top;

import dev.kiln.KernelCode;

/** An angle as a count of right angles, right modulo 4, and a rest of at most about π/4. */
@KernelCode
record Angle(int quadrant, double high, double low) {
  /** Whether an angle is its own rest. */
  static boolean isSmall(double x) {
    return top(x) <= 0x3FE921FB;
  }

  /** The rest is NaN unless the angle is finite. */
  static Angle of(double x) {
    if (isSmall(x) || !Double.isFinite(x)) {
      return new Angle(0, isSmall(x) ? x : Double.NaN, 0);
    }
    Angle size = top(x) <= 0x413921FB ? moderate(Math.abs(x)) : HugeAngle.reduce(Math.abs(x));
    return x < 0 ? new Angle(-size.quadrant, -size.high, -size.low) : size;
  }

  /** Subtracts π/2 in pieces of 33 bits, for as long as they cancel. The count has only 20. */
  private static Angle moderate(double x) {
    int n = (int) (x * 0x1.45f306dc9c883p-1 + 0.5);
    double rest = x - n * 0x1.921fb544p0;
    double excess = n * 0x1.0b4611a626331p-34;
    if ((n >= 32 || top(x) == top(n * (Math.PI / 2))) && lostBits(x, rest - excess) > 16) {
      double piece = n * 0x1.0b4611a6p-34;
      excess = n * 0x1.3198a2e037073p-69 - (rest - (rest - piece) - piece);
      rest -= piece;
      if (n > 1 && lostBits(x, rest - excess) > 49) {
        piece = n * 0x1.3198a2ep-69;
        excess = n * 0x1.b839a252049c1p-104 - (rest - (rest - piece) - piece);
        rest -= piece;
      }
    }
    double high = rest - excess;
    return new Angle(n, high, rest - high - excess);
  }

  private static int lostBits(double before, double after) {
    return Math.getExponent(before) - Math.getExponent(after);
  }
}
