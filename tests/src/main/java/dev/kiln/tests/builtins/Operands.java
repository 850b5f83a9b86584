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

  static String show(Type type, long bits) {
    return ((Primitive) type).isFloating()
        ? value(type, bits) + (type.equals(Primitive.FLOAT) ? "f" : "")
        : Long.toString(bits);
  }
}
