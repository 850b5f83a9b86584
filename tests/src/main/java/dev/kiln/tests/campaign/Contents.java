package dev.kiln.tests.campaign;

import dev.kiln.tests.differential.Edges;
import dev.kiln.tests.generator.Dice;
import dev.kiln.tests.generator.Input;
import dev.kiln.tests.generator.Type;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;

/** The elements of a program's arrays. A shorter array is a prefix of a longer one. */
final class Contents {
  private static final long[] WHOLE = Edges.PROGRAMS.whole();
  private static final double[] REAL = Edges.PROGRAMS.real();

  private final long seed;
  private final Map<String, Object> longest = new HashMap<>();

  Contents(long seed) {
    this.seed = seed;
  }

  /** A new array of the elements from that position on. */
  Object slice(Input.Array input, int from, int length) {
    Object known = longest.get(input.name());
    if (known == null || Array.getLength(known) < from + length) {
      known = generate(input, from + length + 64);
      longest.put(input.name(), known);
    }
    Object slice = Array.newInstance(input.type().javaClass(), length);
    System.arraycopy(known, from, slice, 0, length);
    return slice;
  }

  private Object generate(Input.Array input, int length) {
    var dice = new Dice(seed * 1_000_003 + input.name().hashCode());
    Object array = Array.newInstance(input.type().javaClass(), length);
    int start = 0;
    for (int i = 0; i < length; i++) {
      Object element =
          switch (input.content()) {
            case ANYTHING -> anything(input.type(), dice);
            case POSITIONS -> dice.below(24);
            case SIGNED -> (byte) dice.between(-8, 8);
            case STARTS -> start;
            case COUNTS -> dice.below(7);
            case DISTINCT -> i ^ 5;
          };
      start += dice.below(5);
      Array.set(array, i, element);
    }
    return array;
  }

  static Object anything(Type type, Dice dice) {
    boolean edge = dice.percent(25);
    long whole = edge ? WHOLE[dice.below(WHOLE.length)] : dice.bits() >> dice.below(64);
    double real =
        edge
            ? REAL[dice.below(REAL.length)]
            : Math.scalb((double) dice.bits(), dice.between(-70, -45));
    return switch (type) {
      case BOOLEAN -> dice.percent(50);
      case BYTE -> (byte) whole;
      case SHORT -> (short) whole;
      case CHAR -> (char) whole;
      case INT -> (int) whole;
      case LONG -> whole;
      case FLOAT -> (float) real;
      case DOUBLE -> real;
    };
  }
}
