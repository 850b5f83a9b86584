package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import dev.kiln.math.FloatMath;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The library methods that kernels call, as functions from three registers to one. */
final class Builtins {
  private static final Pattern SIGNATURE =
      Pattern.compile("(\\w+)\\.(\\w+)(\\([ZBSCIJFD]{1,3}\\)[ZBSCIJFD])");
  private static final List<Class<?>> OWNERS =
      List.of(
          Math.class,
          StrictMath.class,
          FloatMath.class,
          Boolean.class,
          Byte.class,
          Short.class,
          Character.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class);
  private static final Map<String, MethodHandle> FOUND = new ConcurrentHashMap<>();

  private Builtins() {}

  /** Takes a signature such as {@code Math.min(II)I}. */
  static MethodHandle find(String signature) {
    return FOUND.computeIfAbsent(signature, Builtins::link);
  }

  private static MethodHandle link(String signature) {
    Matcher parts = SIGNATURE.matcher(signature);
    Words.require(parts.matches(), "'" + signature + "' is no built-in");
    Class<?> owner =
        OWNERS.stream()
            .filter(type -> type.getSimpleName().equals(parts.group(1)))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(parts.group(1) + " has no built-ins"));
    MethodType type = MethodType.fromMethodDescriptorString(parts.group(3), null);
    try {
      return onRegisters(MethodHandles.lookup().findStatic(owner, parts.group(2), type));
    } catch (ReflectiveOperationException e) {
      throw new KilnException("A kernel calls " + signature + ", which this JDK lacks", e);
    }
  }

  private static MethodHandle onRegisters(MethodHandle method) throws ReflectiveOperationException {
    MethodType type = method.type();
    MethodHandle adapted = method;
    for (int i = 0; i < type.parameterCount(); i++) {
      Class<?> parameter = type.parameterType(i);
      if (parameter == float.class || parameter == double.class) {
        String name = parameter == float.class ? "asFloat" : "asDouble";
        adapted = MethodHandles.filterArguments(adapted, i, own(name, parameter, long.class));
      }
    }
    Class<?> result = type.returnType();
    if (result == float.class || result == double.class) {
      String name = result == float.class ? "bits" : "doubleBits";
      adapted = MethodHandles.filterReturnValue(adapted, own(name, long.class, result));
    }
    int count = type.parameterCount();
    adapted =
        MethodHandles.explicitCastArguments(
            adapted, MethodType.methodType(long.class, longs(count)));
    return MethodHandles.dropArguments(adapted, count, longs(3 - count));
  }

  private static List<Class<?>> longs(int count) {
    return Collections.nCopies(count, long.class);
  }

  private static MethodHandle own(String name, Class<?> result, Class<?> parameter)
      throws ReflectiveOperationException {
    return MethodHandles.lookup()
        .findStatic(Arithmetic.class, name, MethodType.methodType(result, parameter));
  }
}
