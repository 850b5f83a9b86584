package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.math.FloatMath;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;

/** The methods that built-ins stand for, as functions from three slots to one. */
final class JavaMethods {
  private JavaMethods() {}

  static MethodHandle find(Builtin builtin) {
    Class<?>[] parameters =
        builtin.parameters().stream()
            .map(type -> builtin.narrowed() ? Primitive.DOUBLE : (Primitive) type)
            .map(type -> "()" + Leaves.descriptor(type))
            .map(text -> MethodType.fromMethodDescriptorString(text, null).returnType())
            .toArray(Class<?>[]::new);
    try {
      // The stored name does not follow a build that relocates Kiln.
      Class<?> owner =
          builtin.owner().startsWith(Type.KILN) ? FloatMath.class : Class.forName(builtin.owner());
      MethodHandle method =
          onSlots(MethodHandles.lookup().unreflect(owner.getMethod(builtin.method(), parameters)));
      return builtin.isFaultTest() ? fails(method) : method;
    } catch (ReflectiveOperationException e) {
      throw new KilnException(
          "A kernel calls " + builtin.owner() + "." + builtin.name() + ", which this JDK lacks", e);
    }
  }

  private static MethodHandle fails(MethodHandle method) {
    return MethodHandles.catchException(
        MethodHandles.filterReturnValue(method, always(0, long.class)),
        RuntimeException.class,
        always(1, RuntimeException.class));
  }

  private static MethodHandle always(long result, Class<?> ignored) {
    return MethodHandles.dropArguments(MethodHandles.constant(long.class, result), 0, ignored);
  }

  private static MethodHandle onSlots(MethodHandle method) throws ReflectiveOperationException {
    MethodType type = method.type();
    MethodHandle adapted = method;
    int count = type.parameterCount();
    for (int i = 0; i < count; i++) {
      if (type.parameterType(i) == float.class) {
        adapted =
            MethodHandles.filterArguments(adapted, i, of(Float.class, "intBitsToFloat", int.class));
      } else if (type.parameterType(i) == double.class) {
        adapted =
            MethodHandles.filterArguments(
                adapted, i, of(Double.class, "longBitsToDouble", long.class));
      }
    }
    if (type.returnType() == float.class) {
      adapted =
          MethodHandles.filterReturnValue(
              adapted, of(Float.class, "floatToRawIntBits", float.class));
    } else if (type.returnType() == double.class) {
      adapted =
          MethodHandles.filterReturnValue(
              adapted, of(Double.class, "doubleToRawLongBits", double.class));
    }
    adapted =
        MethodHandles.explicitCastArguments(
            adapted, MethodType.methodType(long.class, longs(count)));
    return MethodHandles.dropArguments(adapted, count, longs(3 - count));
  }

  private static List<Class<?>> longs(int count) {
    return Collections.nCopies(count, long.class);
  }

  private static MethodHandle of(Class<?> owner, String name, Class<?> parameter)
      throws ReflectiveOperationException {
    return MethodHandles.lookup().unreflect(owner.getMethod(name, parameter));
  }
}
