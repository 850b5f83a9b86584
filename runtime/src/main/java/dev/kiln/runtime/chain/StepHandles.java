package dev.kiln.runtime.chain;

import static java.lang.invoke.MethodHandles.arrayElementGetter;
import static java.lang.invoke.MethodHandles.arrayElementSetter;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.kiln.KilnException;
import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import dev.kiln.runtime.backend.Resource;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Joins a chain's functions into one method handle. Each part takes an element, the functions, the
 * array for the results and the next place in it, and gives the next place.
 */
final class StepHandles {
  private final ChainCall call;
  private final End end;
  private final Class<?> out;

  /** The functions before an operator that reduces. */
  private final int steps;

  private StepHandles(ChainCall call, End end, Class<?> out) {
    this.call = call;
    this.end = end;
    this.out = out;
    steps = call.types().size() - (CompiledChain.isOrdered(end) ? 1 : 0);
  }

  /** The class is that of the array for the results. A reduction or a total uses only its start. */
  static Steps join(ChainCall call, End end, Class<?> out) {
    try {
      int rank = call.bounds().length / 2;
      MethodHandle all =
          new StepHandles(call, end, out).from(0, Collections.nCopies(rank, int.class));
      all = dropArguments(all, rank, Collections.nCopies(3 - rank, int.class));
      byte[] template =
          Resource.required(Steps.class, StepLoop.class.getName().replace('.', '/') + ".class");
      Class<?> copy =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(
                  template, all.asType(all.type().changeParameterType(4, Object.class)), true)
              .lookupClass();
      return (Steps) copy.getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new KilnException("Kiln cannot join the steps of a chain", e);
    }
  }

  /** The operator of a reduction, which takes two elements and the functions. */
  static MethodHandle operator(ChainCall call, End end, Class<?> element)
      throws ReflectiveOperationException {
    int last = call.types().size() - 1;
    List<Class<?>> pair = List.of(element, element);
    MethodHandle operator =
        end == End.MIN_BY || end == End.MAX_BY
            ? own(
                end == End.MIN_BY ? "least" : "greatest",
                Object.class,
                Comparator.class,
                Object.class,
                Object.class)
            : method(call.types().get(last));
    operator = function(call, last, operator, pair);
    return operator.asType(operator.type().changeReturnType(element));
  }

  private MethodHandle from(int step, List<Class<?>> element) throws ReflectiveOperationException {
    MethodHandle skip =
        dropArguments(
            dropArguments(MethodHandles.identity(int.class), 0, Object[].class, out), 0, element);
    if (step == steps) {
      return last(element).asType(skip.type());
    }
    MethodHandle function =
        call.types().get(step) == BiFunction.class
            ? accumulator(step, element.get(0))
            : function(call, step, method(call.types().get(step)), element);
    Class<?> result = function.type().returnType();
    if (result == void.class) {
      return foldArguments(skip, function);
    } else if (result == boolean.class) {
      MethodHandle rest = from(step + 1, element);
      return end == End.ALL_MATCH && step == steps - 1
          ? guardWithTest(function, skip, rest)
          : guardWithTest(function, rest, skip);
    }
    return foldArguments(dropArguments(from(step + 1, List.of(result)), 1, element), function);
  }

  /** It maps an element to what the identity becomes by it. */
  private MethodHandle accumulator(int step, Class<?> element) throws ReflectiveOperationException {
    MethodHandle apply =
        function(call, step, method(BiFunction.class), List.of(Object.class, element));
    MethodHandle identity = insertArguments(arrayElementGetter(Object[].class), 1, steps + 1);
    return permuteArguments(
        filterArguments(apply, 0, identity),
        methodType(Object.class, element, Object[].class),
        1,
        0,
        1);
  }

  private MethodHandle last(List<Class<?>> element) throws ReflectiveOperationException {
    MethodHandle count = dropArguments(own("after", int.class, int.class), 0, Object[].class, out);
    if (end == End.COUNT || end == End.ANY_MATCH || end == End.ALL_MATCH) {
      return dropArguments(count, 0, element);
    }
    Class<?> value = out.componentType();
    MethodType type = count.type().insertParameterTypes(0, value);
    if (end != End.TO_ARRAY && !CompiledChain.isOrdered(end)) {
      MethodHandle add =
          MethodHandles.lookup().bind(Total.of(end), "add", methodType(void.class, value, out));
      return foldArguments(dropArguments(count, 0, value), dropArguments(add, 1, Object[].class));
    }
    MethodHandle store =
        permuteArguments(arrayElementSetter(out), type.changeReturnType(void.class), 2, 3, 0);
    store = foldArguments(dropArguments(count, 0, value), store);
    if (!CompiledChain.isOrdered(end)) {
      return store;
    }
    MethodHandle soFar = insertArguments(arrayElementGetter(out), 1, 0);
    MethodHandle joined =
        permuteArguments(
            filterArguments(operator(call, end, value), 0, soFar),
            type.changeReturnType(value),
            2,
            0,
            1);
    MethodHandle replace = dropArguments(insertArguments(store, 3, 0), 1, value);
    return guardWithTest(
        permuteArguments(
            own("isEmpty", boolean.class, int.class), type.changeReturnType(boolean.class), 3),
        store,
        foldArguments(dropArguments(replace, 4, int.class), joined));
  }

  /** A call of one of the functions, which come after its operands. */
  private static MethodHandle function(
      ChainCall call, int step, MethodHandle method, List<Class<?>> operands) {
    // The cast to the lambda's own class tells the JIT which method runs.
    Class<?> exact = call.functions().get(step).getClass();
    MethodType type = methodType(method.type().returnType(), operands);
    MethodHandle pick =
        insertArguments(arrayElementGetter(Object[].class), 1, step)
            .asType(methodType(exact, Object[].class));
    return permuteArguments(
        filterArguments(method.asType(type.insertParameterTypes(0, exact)), 0, pick),
        type.appendParameterTypes(Object[].class),
        IntStream.rangeClosed(0, operands.size())
            .map(i -> i == 0 ? operands.size() : i - 1)
            .toArray());
  }

  private static MethodHandle method(Class<?> type) throws ReflectiveOperationException {
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        return MethodHandles.lookup().unreflect(method);
      }
    }
    throw new NoSuchMethodException(type.getName());
  }

  private static MethodHandle own(String name, Class<?> result, Class<?>... parameters)
      throws ReflectiveOperationException {
    return MethodHandles.lookup()
        .findStatic(StepHandles.class, name, methodType(result, parameters));
  }

  static int after(int place) {
    return place + 1;
  }

  static boolean isEmpty(int place) {
    return place == 0;
  }

  static Object least(Comparator<Object> order, Object a, Object b) {
    return order.compare(a, b) <= 0 ? a : b;
  }

  static Object greatest(Comparator<Object> order, Object a, Object b) {
    return order.compare(a, b) >= 0 ? a : b;
  }
}
