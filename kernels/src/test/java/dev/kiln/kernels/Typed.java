package dev.kiln.kernels;

import dev.kiln.Device;
import dev.kiln.kernels.base.Element;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A target and an element type, so that a test is written once, on doubles.
 *
 * <p>Twins share their source, and each build of a program costs PoCL a second. So there only
 * {@code float} runs by default. A GPU runs every type in its own forms, and all run with {@code
 * -Dkiln.test.twins=true}.
 */
record Typed<A>(Target target, Element<A> element) {
  static List<Typed<?>> reals() {
    return of(Element.FLOAT, Element.DOUBLE);
  }

  static List<Typed<?>> numbers() {
    return of(Element.FLOAT, Element.DOUBLE, Element.INT, Element.LONG);
  }

  static List<Typed<?>> of(Element<?>... elements) {
    List<Typed<?>> all = new ArrayList<>();
    for (Target target : Target.all()) {
      boolean twins =
          target.device().type() == Device.Type.JTP
              || (target.device().type() == Device.Type.GPU && target.gpu())
              || Boolean.getBoolean("kiln.test.twins");
      Arrays.stream(elements)
          .limit(twins ? elements.length : 1)
          .forEach(element -> all.add(new Typed<>(target, element)));
    }
    return all;
  }

  Device device() {
    return target.device();
  }

  /** Opens the family by the factory for this type, of those for float, double, int and long. */
  @SafeVarargs
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  final <T> T open(Function<Device, ?>... factories) {
    var order = List.of(Element.FLOAT, Element.DOUBLE, Element.INT, Element.LONG);
    return (T) target.open(factories[order.indexOf(element)]);
  }

  Blas<A> blas() {
    return open(Blas::ofFloat, Blas::ofDouble);
  }

  /** Asserts that this thread's latest launch, unless it was empty, ran a proved variant. */
  void assertProved() {
    device()
        .lastLaunch()
        .filter(launch -> launch.variant().isPresent())
        .ifPresent(target::assertProved);
  }

  boolean isReal() {
    return element.equals(Element.FLOAT) || element.equals(Element.DOUBLE);
  }

  /** The unit roundoff. */
  double roundoff() {
    return element.bytes() == 4 ? 0x1p-24 : 0x1p-53;
  }

  /** The values, each cast to this type. */
  A array(double... values) {
    A array = element.newArray(values.length);
    for (int i = 0; i < values.length; i++) {
      if (array instanceof float[] floats) {
        floats[i] = (float) values[i];
      } else if (array instanceof double[] doubles) {
        doubles[i] = values[i];
      } else if (array instanceof int[] ints) {
        ints[i] = (int) values[i];
      } else {
        ((long[]) array)[i] = (long) values[i];
      }
    }
    return array;
  }

  double[] doubles(A array) {
    if (array instanceof float[] floats) {
      return IntStream.range(0, floats.length).mapToDouble(i -> floats[i]).toArray();
    }
    return IntStream.range(0, Array.getLength(array))
        .mapToDouble(i -> Array.getDouble(array, i))
        .toArray();
  }

  /** Small whole numbers other than 0, whose sums and products are exact in any order. */
  static double[] whole(int length, int seed) {
    return new Random(seed).ints(length, -4, 4).mapToDouble(i -> i < 0 ? i : i + 1).toArray();
  }

  /** Values in (-1, 1) that this type holds exactly. */
  double[] fractions(int length, int seed) {
    return doubles(array(new Random(seed).doubles(length, -1, 1).toArray()));
  }

  @Override
  public String toString() {
    return element + " on " + target;
  }
}
