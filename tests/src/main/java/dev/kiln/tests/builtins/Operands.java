package dev.kiln.tests.builtins;

import dev.kiln.processor.type.Primitive;
import dev.kiln.processor.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Values as the bits in a long. */
final class Operands {
  private static final int RANDOM = 3000;
  private static final long[] WHOLE = {
    0,
    1,
    -1,
    2,
    -2,
    3,
    -7,
    31,
    32,
    63,
    64,
    127,
    -128,
    255,
    1100,
    -1100,
    46341,
    65535,
    -32768,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REAL = {
    0,
    0.5,
    1,
    1.5,
    2,
    2.5,
    3,
    10,
    0.49999997f,
    0.49999999999999994,
    8388609,
    0x1p31,
    0x1p63,
    4503599627370497.0,
    1e22,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY
  };

  private Operands() {}

  /** Three values each: all pairs of edge values, then random ones. */
  static List<long[]> of(List<Type> parameters) {
    var random = new Random(1);
    List<Type> types =
        IntStream.range(0, 3)
            .mapToObj(p -> parameters.get(Math.min(p, parameters.size() - 1)))
            .toList();
    long[] thirds = edges(types.get(2));
    List<long[]> all = new ArrayList<>();
    for (long a : edges(types.get(0))) {
      for (long b : parameters.size() > 1 ? edges(types.get(1)) : new long[1]) {
        all.add(new long[] {a, b, thirds[random.nextInt(thirds.length)]});
      }
    }
    for (int n = 0; n < RANDOM; n++) {
      all.add(types.stream().mapToLong(type -> random(type, random)).toArray());
    }
    return all;
  }

  private static long[] edges(Type type) {
    return !((Primitive) type).isFloating()
        ? WHOLE
        : LongStream.concat(
                LongStream.of(bits(type, Double.NaN)),
                DoubleStream.of(REAL)
                    .flatMap(value -> DoubleStream.of(value, -value))
                    .mapToLong(value -> bits(type, value)))
            .toArray();
  }

  private static long random(Type type, Random random) {
    int spread = random.nextInt(4) == 0 ? 120 : 8;
    return ((Primitive) type).isFloating()
        ? bits(type, Math.scalb(random.nextGaussian(), random.nextInt(2 * spread) - spread))
        : random.nextLong() >> random.nextInt(64);
  }

  private static long bits(Type type, double value) {
    return type.equals(Primitive.FLOAT)
        ? Float.floatToIntBits((float) value)
        : Double.doubleToLongBits(value);
  }

  private static double value(Type type, long bits) {
    return type.equals(Primitive.FLOAT)
        ? Float.intBitsToFloat((int) bits)
        : Double.longBitsToDouble(bits);
  }

  /** Neighbouring numbers of one sign have neighbouring bits. */
  static boolean close(Type type, long a, long b, int ulps) {
    return a == b
        || (ulps > 0
            && (a ^ b) >= 0
            && Math.abs(a - b) <= ulps
            && !Double.isNaN(value(type, a))
            && !Double.isNaN(value(type, b)));
  }

  static String show(Type type, long bits) {
    return ((Primitive) type).isFloating()
        ? value(type, bits) + (type.equals(Primitive.FLOAT) ? "f" : "")
        : Long.toString(bits);
  }
}
