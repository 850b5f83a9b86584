package dev.kiln.aparapi;

import dev.kiln.KernelCode;

/**
 * The functions of Aparapi's {@code Kernel} that are not simply those of {@code Math}, with the
 * results that they have in Java. The processor compiles a call of one as a call of its namesake
 * here.
 */
@KernelCode
final class Formulas {
  private static final double PER_PI = 1 / Math.PI;
  private static final double PER_LOG_2 = 1 / 0.6931471805599453;
  private static final int LOW_24 = (1 << 24) - 1;

  private Formulas() {}

  static double acospi(double a) {
    return Math.acos(a) * PER_PI;
  }

  static float acospi(float a) {
    return (float) acospi((double) a);
  }

  static double asinpi(double a) {
    return Math.asin(a) * PER_PI;
  }

  static float asinpi(float a) {
    return (float) asinpi((double) a);
  }

  static double atanpi(double a) {
    return Math.atan(a) * PER_PI;
  }

  static float atanpi(float a) {
    return (float) atanpi((double) a);
  }

  static double atan2pi(double a, double b) {
    return Math.atan2(a, b) * PER_PI;
  }

  static float atan2pi(float a, double b) {
    return (float) atan2pi((double) a, b);
  }

  static double cospi(double a) {
    return Math.cos(a * Math.PI);
  }

  static float cospi(float a) {
    return (float) cospi((double) a);
  }

  static double sinpi(double a) {
    return Math.sin(a * Math.PI);
  }

  static float sinpi(float a) {
    return (float) sinpi((double) a);
  }

  static double tanpi(double a) {
    return Math.tan(a * Math.PI);
  }

  static float tanpi(float a) {
    return (float) tanpi((double) a);
  }

  static double exp2(double a) {
    return Math.pow(2, a);
  }

  static float exp2(float a) {
    return (float) Math.pow(2f, a);
  }

  static double exp10(double a) {
    return Math.pow(10, a);
  }

  static float exp10(float a) {
    return (float) Math.pow(10f, a);
  }

  static double log2(double a) {
    return Math.log(a) * PER_LOG_2;
  }

  static float log2(float a) {
    return (float) ((float) Math.log(a) * PER_LOG_2);
  }

  static double rsqrt(double a) {
    return 1 / Math.sqrt(a);
  }

  static float rsqrt(float a) {
    return 1 / (float) Math.sqrt(a);
  }

  static double mad(double a, double b, double c) {
    return a * b + c;
  }

  static float mad(float a, float b, float c) {
    return a * b + c;
  }

  // Aparapi's fma rounds twice in Java, unlike that of Math.
  static double fma(double a, double b, double c) {
    return mad(a, b, c);
  }

  static float fma(float a, float b, float c) {
    return mad(a, b, c);
  }

  static int mad24(int a, int b, int c) {
    return (a & LOW_24) * (b & LOW_24) + c;
  }

  static int popcount(int a) {
    return Integer.bitCount(a);
  }

  static int clz(int a) {
    return Integer.numberOfLeadingZeros(a);
  }

  static long popcount(long a) {
    return Long.bitCount(a);
  }

  static long clz(long a) {
    return Long.numberOfLeadingZeros(a);
  }

  static float nextAfter(float a, float b) {
    return a < b ? Math.nextUp(a) : a > b ? Math.nextDown(a) : a == b ? b : a + b;
  }
}
