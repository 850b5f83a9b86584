package dev.kiln.runtime.program;

import dev.kiln.DeviceArray;
import dev.kiln.Image2D;
import dev.kiln.KilnException;
import dev.kiln.ProgramKernel;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.Sampler;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.type.Marker;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Struct;
import dev.kiln.runtime.layout.Types;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A parameter of a kernel that was built at run time. It decides which arguments fit. */
final class Slot {
  private static final Pattern BUILT_IN = Pattern.compile("u?([a-z]+?)(2|3|4|8|16)?");

  /** Java has no unsigned types, so one primitive stands for both signs. */
  private static final Map<String, List<Class<?>>> PRIMITIVES =
      Map.of(
          "char", List.of(byte.class, boolean.class),
          "short", List.of(short.class, char.class),
          "half", List.of(short.class),
          "int", List.of(int.class),
          "long", List.of(long.class),
          "float", List.of(float.class),
          "double", List.of(double.class));

  private static final Map<Class<?>, Class<?>> UNBOXED =
      Map.of(
          Boolean.class, boolean.class,
          Byte.class, byte.class,
          Short.class, short.class,
          Character.class, char.class,
          Integer.class, int.class,
          Long.class, long.class,
          Float.class, float.class,
          Double.class, double.class);

  /** An argument as a launch takes it. Values of several parts are their bytes. */
  record Filled(Input input, Object value) {}

  private final String kernel;
  private final int position;
  private final OpenClC.Formal formal;
  private final ProgramKernel.Parameter parameter;

  /** The primitives that stand for its type, or for a lane of it; none for other types. */
  private final List<Class<?>> primitives;

  private final int lanes;

  Slot(String kernel, int position, OpenClC.Formal formal) {
    this.position = position;
    this.kernel = kernel;
    this.formal = formal;
    parameter = formal.parameter();
    Matcher type = BUILT_IN.matcher(formal.element());
    boolean builtIn = type.matches();
    primitives = builtIn ? PRIMITIVES.getOrDefault(type.group(1), List.of()) : List.of();
    lanes = builtIn && type.group(2) != null ? Integer.parseInt(type.group(2)) : 1;
  }

  Filled fill(@Nullable Object argument) {
    if (argument == null) {
      throw new NullPointerException(label() + " is null");
    } else if (formal.element().equals("image2d_t")) {
      require(argument instanceof Image2D, argument, "an Image2D");
      return filled(
          Image2D.class, parameter.written() ? Input.Use.WRITE : Input.Use.READ, argument);
    } else if (formal.element().equals("sampler_t")) {
      require(argument instanceof Sampler, argument, "a Sampler");
      return filled(Sampler.class, Input.Use.VALUE, argument);
    } else if (formal.element().endsWith("_t")) {
      throw new KilnException(label() + " has a type that Kiln cannot pass");
    }
    return switch (parameter.space()) {
      case GLOBAL, CONSTANT -> array(argument);
      case LOCAL -> local(argument);
      case PRIVATE -> primitives.isEmpty() ? struct(argument) : number(argument);
    };
  }

  private Filled array(Object argument) {
    Class<?> type = typeOf(argument);
    Class<?> element = type.isArray() ? type.getComponentType() : Object.class;
    if (primitives.isEmpty()) {
      require(element.isPrimitive(), argument, "a one-dimensional array of primitives");
    } else if (!primitives.contains(element)) {
      throw mismatch(argument, "%1$s[] or DeviceArray<%1$s[]>".formatted(primitives.get(0)));
    }
    return filled(type, parameter.written() ? Input.Use.READWRITE : Input.Use.READ, argument);
  }

  private Filled local(Object argument) {
    require(argument instanceof Integer length && length >= 0, argument, "its length as an int");
    // No device has as much as the cap, so the launch is still refused.
    long bytes = (long) (Integer) argument * Math.max(1, formal.bytes());
    return filled(byte[].class, Input.Use.LOCAL, (int) Math.min(bytes, Integer.MAX_VALUE));
  }

  private Filled number(Object argument) {
    Class<?> type = argument.getClass();
    if (lanes == 1) {
      Class<?> primitive = UNBOXED.getOrDefault(type, type);
      require(primitives.contains(primitive), argument, primitives.get(0).getName());
      return filled(primitive, Input.Use.VALUE, argument);
    } else if (type.isRecord()
        && type.getRecordComponents().length == lanes
        && Arrays.stream(type.getRecordComponents())
            .allMatch(lane -> primitives.contains(lane.getType()))) {
      return bytes(Struct.of(type).bytes(argument));
    } else if (type.isArray()
        && primitives.contains(type.getComponentType())
        && Array.getLength(argument) == lanes) {
      var bytes = ByteBuffer.allocate(formal.bytes());
      ElementType.of(type).put(argument, 0, lanes, bytes, 0);
      return bytes(bytes.array());
    }
    throw mismatch(argument, "a vector or an array of " + lanes + " " + primitives.get(0) + "s");
  }

  private Filled struct(Object argument) {
    if (!(argument instanceof Record) || Struct.of(argument.getClass()).size() != formal.bytes()) {
      throw mismatch(argument, "a record of " + formal.bytes() + " bytes");
    }
    Struct struct = Struct.of(argument.getClass());
    String missing = struct.nullComponent(argument);
    if (!missing.isEmpty()) {
      throw new NullPointerException(kernel + ": " + parameter.name() + missing + " is null");
    }
    return bytes(struct.bytes(argument));
  }

  /** A vector of three lanes has the size of one of four. */
  private Filled bytes(byte[] bytes) {
    return filled(byte[].class, Input.Use.VALUE, Arrays.copyOf(bytes, formal.bytes()));
  }

  private Filled filled(Class<?> type, Input.Use use, Object value) {
    boolean constant = parameter.space() == Space.CONSTANT;
    return new Filled(
        Input.argument(
            position,
            parameter.name(),
            type == Image2D.class
                ? Marker.IMAGE
                : type == Sampler.class ? Marker.SAMPLER : Types.of(type),
            use,
            constant),
        value);
  }

  private void require(boolean fits, Object argument, String wanted) {
    if (!fits) {
      throw mismatch(argument, wanted);
    }
  }

  private IllegalArgumentException mismatch(Object argument, String wanted) {
    Class<?> type = typeOf(argument);
    String given =
        UNBOXED.containsKey(type)
            ? "the " + UNBOXED.get(type) + " " + argument
            : argument instanceof DeviceArray<?>
                ? "DeviceArray<" + type.getSimpleName() + ">"
                : argument instanceof Image2D ? "an Image2D" : type.getSimpleName();
    return new IllegalArgumentException(label() + " takes " + wanted + ", but got " + given);
  }

  private static Class<?> typeOf(Object argument) {
    return argument instanceof DeviceArray<?> array ? array.type() : argument.getClass();
  }

  private String label() {
    return kernel + ": '" + this + "'";
  }

  @Override
  public String toString() {
    boolean pointer = parameter.type().endsWith("*");
    String space = pointer ? parameter.space().name().toLowerCase(Locale.ROOT) + " " : "";
    return space + parameter.type() + " " + parameter.name();
  }
}
