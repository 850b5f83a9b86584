package dev.kiln.runtime.math;

import dev.kiln.KernelCode;

/**
 * Reduces an angle of a million or more by the method of Payne and Hanek. The angle is multiplied,
 * in digits of 24 bits, by just those digits of 2/π that bear on the quadrant and the rest.
 */
@KernelCode
final class HugeAngle {
  private static final int DIGIT = 0xFFFFFF;

  private HugeAngle() {}

  /** A number of 256 bits, the highest first. */
  private record Digits(long a, long b, long c, long d) {
    Digits prepend(long digit) {
      return new Digits(
          digit << 40 | a >>> 24, a << 40 | b >>> 24, b << 40 | c >>> 24, c << 40 | d >>> 24);
    }

    Digits negate() {
      return new Digits((b | c | d) == 0 ? -a : ~a, (c | d) == 0 ? -b : ~b, d == 0 ? -c : ~c, -d);
    }

    /** Zero before the first. */
    double get(int place) {
      int bit = 24 * place;
      long word = bit < 0 ? 0 : bit < 64 ? a : bit < 128 ? b : bit < 192 ? c : d;
      long next = bit < 0 ? 0 : bit < 64 ? b : bit < 128 ? c : d;
      return (int) ((word << bit | next >>> 1 >>> ~bit) >>> 40);
    }

    int leadingZeros() {
      return (a != 0 ? Long.numberOfLeadingZeros(a) : 64 + Long.numberOfLeadingZeros(b)) / 24;
    }
  }

  static Angle reduce(double x) {
    int exponent = Math.getExponent(x) - 23;
    int skipped = Math.max((exponent - 3) / 24, 0);
    int point = 40 + 24 * skipped - exponent; // How many bits of the first word are fraction.
    int last = 5;
    while (true) {
      Digits product = multiply(x, skipped, last);
      int halves = (int) (product.a >>> (point - 1));
      boolean over = (halves & 1) != 0;
      Digits size = over ? product.negate() : product;
      var fraction = new Digits(size.a & ((1L << point) - 1), size.b, size.c, size.d);
      if (fraction.leadingZeros() + 4 <= last) {
        double unit = Doubles.twoTo(40 - point);
        return inRadians((halves + 1) >> 1, fraction, last, over ? -unit : unit);
      }
      last = fraction.leadingZeros() + 4;
    }
  }

  /** The digits of the product up to the last, less multiples of a full turn. */
  private static Digits multiply(double x, int skipped, int last) {
    long bits = Double.doubleToRawLongBits(x);
    long first = (bits >> 29 & DIGIT) | 1 << 23;
    long second = bits >> 5 & DIGIT;
    long third = bits << 19 & DIGIT;
    var product = new Digits(0, 0, 0, 0);
    long sum = 0;
    long forFirst = twoOverPi(skipped + last - 1);
    long forSecond = twoOverPi(skipped + last - 2);
    for (int place = last; place >= 0; place--) {
      long forThird = twoOverPi(skipped + place - 3);
      sum = (sum >> 24) + first * forFirst + second * forSecond + third * forThird;
      product = product.prepend(sum);
      forFirst = forSecond;
      forSecond = forThird;
    }
    return product;
  }

  /** Adds the columns from the least, and then from the greatest to find what that lost. */
  private static Angle inRadians(int quadrant, Digits fraction, int last, double unit) {
    double high = 0;
    for (int place = last; place >= 0; place--) {
      high += column(fraction, place);
    }
    double low = -high;
    for (int place = 0; place <= last; place++) {
      low += column(fraction, place);
    }
    return new Angle(quadrant, high * unit, low * unit);
  }

  /** One column of the long multiplication by π/2. */
  private static double column(Digits fraction, int place) {
    return (0x1.921fb4p0 * fraction.get(place)
            + 0x1.4442dp0 * fraction.get(place - 1)
            + 0x1.846988p0 * fraction.get(place - 2)
            + 0x1.8cc516p0 * fraction.get(place - 3)
            + 0x1.01b838p0 * fraction.get(place - 4))
        * Doubles.twoTo(-24 * place);
  }

  private static long twoOverPi(int place) {
    long pair =
        switch (place >> 1) {
          case 0 -> 0xA2F983_6E4E44L;
          case 1 -> 0x1529FC_2757D1L;
          case 2 -> 0xF534DD_C0DB62L;
          case 3 -> 0x95993C_439041L;
          case 4 -> 0xFE5163_ABDEBBL;
          case 5 -> 0xC561B7_246E3AL;
          case 6 -> 0x424DD2_E00649L;
          case 7 -> 0x2EEA09_D1921CL;
          case 8 -> 0xFE1DEB_1CB129L;
          case 9 -> 0xA73EE8_8235F5L;
          case 10 -> 0x2EBB44_84E99CL;
          case 11 -> 0x7026B4_5F7E41L;
          case 12 -> 0x3991D6_398353L;
          case 13 -> 0x39F49C_845F8BL;
          case 14 -> 0xBDF928_3B1FF8L;
          case 15 -> 0x97FFDE_05980FL;
          case 16 -> 0xEF2F11_8B5A0AL;
          case 17 -> 0x6D1F6D_367ECFL;
          case 18 -> 0x27CB09_B74F46L;
          case 19 -> 0x3F669E_5FEA2DL;
          case 20 -> 0x7527BA_C7EBE5L;
          case 21 -> 0xF17B3D_0739F7L;
          case 22 -> 0x8A5292_EA6BFBL;
          case 23 -> 0x5FB11F_8D5D08L;
          case 24 -> 0x560330_46FC7BL;
          default -> 0;
        };
    return (place & 1) == 0 ? pair >> 24 : pair & DIGIT;
  }
}
