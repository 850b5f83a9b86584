package dev.kiln.runtime.launch;

import dev.kiln.DeviceArray;
import dev.kiln.Image2D;
import dev.kiln.KilnException;
import dev.kiln.ProgramKernel;
import dev.kiln.ProgramKernel.Space;
import dev.kiln.Sampler;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Type;
import dev.kiln.runtime.backend.CType;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Types;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of hand-written OpenCL C, as the driver reports it. It decides which arguments fit.
 */
public final class SourceParameter {
  /** An argument as a launch takes it. */
  public record Filled(Class<?> type, Object value) {}

  private final String kernel;
  private final ProgramKernel.Parameter parameter;
  private final CType element;

  private SourceParameter(String kernel, OpenClC.Formal formal) {
    this.kernel = kernel;
    parameter = formal.parameter();
    element = new CType(formal.element(), formal.bytes());
  }

  /** Those of a kernel, which errors call by the name. */
  public static List<SourceParameter> of(String name, OpenClC.Entry entry) {
    return entry.signature().formals().stream()
        .map(formal -> new SourceParameter(name, formal))
        .toList();
  }

  String name() {
    return parameter.name();
  }

  /** Checks an argument of {@link ProgramKernel#run}. */
  public Filled fill(@Nullable Object argument) {
    if (argument == null) {
      throw new NullPointerException(label() + " is null");
    }
    Class<?> type = typeOf(argument);
    if (parameter.space() == Space.LOCAL) {
      require(argument instanceof Integer n && n >= 0 ? "" : "its length as an int", argument);
      // No device has as much as the cap, so the launch is still refused.
      long bytes = (long) (Integer) argument * Math.max(1, element.bytes());
      return new Filled(byte[].class, (int) Math.min(bytes, Integer.MAX_VALUE));
    } else if (parameter.space() == Space.PRIVATE
        && element.lanes() > 1
        && argument.getClass().isArray()
        && element.hasLanesOf(type.getComponentType())
        && Array.getLength(argument) == element.lanes()) {
      var bytes = ByteBuffer.allocate(element.bytes());
      ElementType.of(type).put(argument, 0, element.lanes(), bytes, 0);
      return new Filled(byte[].class, bytes.array());
    }
    require(misfit(type, false), argument);
    return new Filled(type, argument);
  }

  /**
   * What it takes instead of a Java type, which may be that of local memory; empty if that fits.
   */
  String misfit(Class<?> type, boolean local) {
    if (parameter.type().equals("image2d_t")) {
      return type == Image2D.class ? "" : "an Image2D";
    } else if (parameter.type().equals("sampler_t")) {
      return type == Sampler.class ? "" : "a Sampler";
    } else if (element.name().endsWith("_t")) {
      // PoCL 3.1 goes by the name, and takes a typedef of either for a buffer.
      throw new KilnException(
          label()
              + " has a type that Kiln cannot pass. Declare an image as image2d_t and a sampler as"
              + " sampler_t, without a typedef.");
    } else if (local != (parameter.space() == Space.LOCAL)) {
      return local ? "no local memory" : "local memory";
    }
    return parameter.space() == Space.PRIVATE ? element.misfit(type) : element.arrayMisfit(type);
  }

  /** The same for a launcher, whose array must also hold what a struct holds. */
  String launcherMisfit(Class<?> type, boolean local) {
    String misfit = misfit(type, local);
    return misfit.isEmpty()
            && type.isArray()
            && type.componentType().isPrimitive()
            && !element.mayBeMadeOf(type.componentType())
        ? "records, or an array of bytes or of a type in the struct"
        : misfit;
  }

  /** Describes an argument of a type that fits. */
  Input input(int number, String name, Class<?> type) {
    Input.Use use =
        switch (parameter.space()) {
          case PRIVATE -> Input.Use.VALUE;
          case LOCAL -> Input.Use.LOCAL;
          case GLOBAL, CONSTANT -> parameter.written() ? Input.Use.READWRITE : Input.Use.READ;
        };
    Type described =
        type == Image2D.class
            ? Marker.IMAGE
            : type == Sampler.class ? Marker.SAMPLER : Types.of(type);
    return Input.argument(number, name, described, use, parameter.space() == Space.CONSTANT);
  }

  IllegalArgumentException refusal(String wanted, String given) {
    return new IllegalArgumentException(label() + " takes " + wanted + ", but got " + given);
  }

  private void require(String misfit, Object argument) {
    if (!misfit.isEmpty()) {
      Class<?> type = typeOf(argument);
      String name = type.getSimpleName();
      throw refusal(
          misfit,
          type.isPrimitive()
              ? "the " + name + " " + argument
              : argument instanceof DeviceArray<?> ? "DeviceArray<" + name + ">" : name);
    }
  }

  private static Class<?> typeOf(Object argument) {
    if (argument instanceof DeviceArray<?> array) {
      return array.type();
    } else if (argument instanceof Enum<?> constant) {
      return constant.getDeclaringClass();
    }
    return argument instanceof Image2D
        ? Image2D.class
        : MethodType.methodType(argument.getClass()).unwrap().returnType();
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
