package dev.kiln.runtime.chain;

import dev.kiln.KilnException;
import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * What a lambda holds. The JDK gives its class a field for each capture, named by its place, and a
 * constructor that takes them all.
 */
final class Captures {
  /** For each capture, the kernel's argument, or -1 if it has none. */
  private final int[] numbers;

  private final MethodHandle[] getters;
  private final List<Class<?>> types = new ArrayList<>();
  private final MethodHandle constructor;

  Captures(MethodHandles.Lookup caller, Class<?> lambda, int[] numbers) {
    this.numbers = numbers;
    getters = new MethodHandle[numbers.length];
    if (numbers.length == 0) {
      constructor = MethodHandles.identity(Object[].class);
      return;
    }
    try {
      MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(lambda, caller);
      for (int i = 0; i < numbers.length; i++) {
        MethodHandle getter = lookup.unreflectGetter(lambda.getDeclaredField("arg$" + (i + 1)));
        types.add(getter.type().returnType());
        getters[i] = getter.asType(MethodType.genericMethodType(1));
      }
      // This also shows that it holds no more.
      constructor = lookup.findConstructor(lambda, MethodType.methodType(void.class, types));
    } catch (ReflectiveOperationException e) {
      throw new KilnException(
          "Kiln cannot read what %s captures. A tool may have rewritten the class's lambdas."
              .formatted(lambda.getName()),
          e);
    }
  }

  void read(Object lambda, Object[] arguments) {
    try {
      for (int i = 0; i < numbers.length; i++) {
        if (numbers[i] >= 0) {
          arguments[numbers[i]] = (Object) getters[i].invokeExact(lambda);
        }
      }
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }

  /** The same lambda over other arguments. */
  Object with(Object lambda, Object[] arguments) {
    try {
      Object[] values = new Object[numbers.length];
      for (int i = 0; i < numbers.length; i++) {
        values[i] = numbers[i] >= 0 ? arguments[numbers[i]] : getters[i].invoke(lambda);
      }
      return numbers.length == 0 ? lambda : constructor.invokeWithArguments(values);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }
}
