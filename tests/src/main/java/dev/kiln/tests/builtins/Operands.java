package dev.kiln.tests.builtins;

import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.tests.differential.Edges;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Values as the bits in a long. */
final class Operands {
  private static final int RANDOM = 3000;
  private static final int DELICATE = 20_000;

  /** Where the functions change their method, overflow, or lose most to cancellation. */
  private static final double[] THRESHOLDS = {
    0x1p-1022,
    0x1p-500,
    0x1p-54,
    0x1p-29,
    0x1p-28,
    0x1p-27,
    1 - Math.sqrt(0.5),
    0.3,
    Math.log(2) / 2,
    1.38,
    Math.sqrt(2) - 1,
    0.4375,
    0.5,
    0.6744,
    0.6875,
    0.78125,
    Math.PI / 4,
    0.975,
    1,
    1.1875,
    Math.sqrt(1.5),
    Math.sqrt(2),
    1.42,
    Math.sqrt(3),
    2,
    2.4375,
    22,
    56 * Math.log(2),
    128 * Math.log(2),
    150 * Math.log(2),
    1024 * Math.log(2),
    1025 * Math.log(2),
    1075 * Math.log(2),
    1024,
    1075,
    0x1p15,
    0x1p19 * Math.PI,
    0x1p31,
    0x1p53,
    0x1p500,
    6381956970095103.0 * 0x1p797
  };

  private Operands() {}

  /** Three values each: all pairs of edge values, then random ones, and delicate ones if asked. */
  static List<long[]> of(List<Type> parameters, boolean delicate) {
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
    for (int n = 0; delicate && n < DELICATE; n++) {
      all.add(types.stream().mapToLong(type -> delicate(type, random)).toArray());
    }
    return all;
  }

  private static long delicate(Type type, Random random) {
    if (!((Primitive) type).isFloating()) {
      return random.nextInt(-2200, 2200) >> random.nextInt(8);
    }
    double centre =
        switch (random.nextInt(4)) {
          case 0 -> Math.abs(value(type, random.nextLong()));
          case 1 -> (random.nextLong() >>> random.nextInt(20, 64)) * (Math.PI / 2);
          default -> THRESHOLDS[random.nextInt(THRESHOLDS.length)];
        };
    double near = centre * (1 + Math.scalb(random.nextGaussian(), -random.nextInt(60)));
    return bits(type, random.nextBoolean() ? near : -near);
  }

  private static long[] edges(Type type) {
    return !((Primitive) type).isFloating()
        ? Edges.BUILT_INS.whole()
        : DoubleStream.of(Edges.BUILT_INS.real())
            .flatMap(value -> DoubleStream.of(value, -value))
            .distinct()
            .mapToLong(value -> bits(type, value))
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

  /** Whether it is a float whose last bits, or those of its reciprocal, are worth a subnormal. */
  static boolean isExtremeFloat(Type type, long bits) {
    double size = Math.min(Math.abs(value(type, bits)), Math.abs(1 / value(type, bits)));
    return type.equals(Primitive.FLOAT) && size > 0 && size < 0x1p24 * Float.MIN_NORMAL;
  }

  static String show(Type type, long bits) {
    return ((Primitive) type).isFloating()
        ? value(type, bits) + (type.equals(Primitive.FLOAT) ? "f" : "")
        : Long.toString(bits);
  }
}
