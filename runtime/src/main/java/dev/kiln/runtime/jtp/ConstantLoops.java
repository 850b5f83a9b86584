package dev.kiln.runtime.jtp;

import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Resource;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.spi.Loop;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a busy kernel a loop in which its small {@code int} arguments, and the lengths of its short
 * arrays, are constants. The JIT then unrolls the kernel's own loops over them, as it would in a
 * stream that had the numbers written out.
 */
final class ConstantLoops {
  /** Longer loops gain little, and larger numbers are seldom the bounds of inner ones. */
  private static final int LARGEST = 64;

  private static final int MOST_LOOPS = 8;
  private static final int MOST_COUNTED = 256;
  private static final int VARIABLE = -1;

  /** A new loop is slow until the JIT has compiled it, which a short program must not pay for. */
  private static final long BUSY_NANOS =
      1_000_000 * Settings.number("kiln.jtp.constants", 250, 0, Integer.MAX_VALUE);

  private static final ClassValue<Map<String, ConstantLoops>> OF_KERNELS =
      new ClassValue<>() {
        @Override
        protected Map<String, ConstantLoops> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Map<List<Integer>, Long> nanos = new HashMap<>();
  private final Map<List<Integer>, Loop> loops = new ConcurrentHashMap<>();
  private volatile boolean exhausted;

  private ConstantLoops() {}

  /** Runs a launch that has only indexes, with the best loop so far. */
  static void run(Launch launch, Object[] arguments, Consumer<Loop> run) {
    List<Integer> constants = constants(launch, arguments);
    if (constants.isEmpty()) {
      run.accept(launch.body().loop());
      return;
    }
    ConstantLoops own =
        OF_KERNELS
            .get(launch.body().owner())
            .computeIfAbsent(launch.kernel().name(), name -> new ConstantLoops());
    Loop known = own.loops.get(constants);
    long start = System.nanoTime();
    run.accept(known == null ? launch.body().loop() : known);
    if (known == null && !own.exhausted) {
      own.count(launch, constants, System.nanoTime() - start);
    }
  }

  /** The value or the length of each argument, or none at all if every one is variable. */
  private static List<Integer> constants(Launch launch, Object[] arguments) {
    var constants = new ArrayList<Integer>(arguments.length);
    boolean any = false;
    for (int i = 0; i < arguments.length; i++) {
      int size =
          arguments[i] instanceof Integer value
              ? value
              : canCopy(launch, i) ? launch.length(i) : VARIABLE;
      boolean small = size > 0 && size <= LARGEST;
      constants.add(small ? size : VARIABLE);
      any |= small;
    }
    return any ? constants : List.of();
  }

  /** Whether it is a short array of numbers for which the kernel could not tell a copy. */
  private static boolean canCopy(Launch launch, int input) {
    List<Input> inputs = launch.kernel().inputs();
    if (inputs.get(input).use() != Input.Use.READ
        || inputs.get(input).type().isHandle()
        || launch.length(input) > LARGEST
        || !launch.isDistinct()
        || !launch.array(input).placement().shape().type().componentType().isPrimitive()) {
      return false;
    }
    for (int other = 0; other < inputs.size(); other++) {
      if (other != input
          && inputs.get(other).use().isArray()
          && launch.array(other).storage().equals(launch.array(input).storage())) {
        return false;
      }
    }
    return true;
  }

  private synchronized void count(Launch launch, List<Integer> constants, long spent) {
    if (nanos.size() == MOST_COUNTED) {
      nanos.clear();
    }
    if (nanos.merge(constants, spent, Long::sum) < BUSY_NANOS
        || exhausted
        || loops.containsKey(constants)) {
      return;
    }
    Method method = method(launch.body().owner(), launch.kernel(), constants.size());
    exhausted = true;
    if (method != null
        && launch.kernel().lowered().filter(ir -> Walk.loops(ir.body())).isPresent()) {
      try {
        loops.put(constants, define(method, launch.kernel().rank(), constants));
        exhausted = loops.size() == MOST_LOOPS;
        Settings.LOG.log(
            Level.DEBUG, launch.name() + " gets a loop for the constants " + constants);
      } catch (ReflectiveOperationException | KilnException | IllegalArgumentException e) {
        // A handle has room for fewer parameters than a method.
        Settings.LOG.log(Level.DEBUG, launch.name() + " keeps its launcher's loop", e);
      }
    }
  }

  /** Null unless the launcher passes its arguments to a method as they are. */
  private static @Nullable Method method(Class<?> owner, KernelSpec kernel, int arguments) {
    var types = new ArrayList<>(Collections.nCopies(kernel.rank(), "int"));
    kernel.inputs().subList(0, arguments).forEach(input -> types.add(input.type().javaName()));
    return Arrays.stream(owner.getDeclaredMethods())
        .filter(
            method -> isKernel(method, kernel.name()) && !types.contains(Object.class.getName()))
        .filter(
            method ->
                Arrays.stream(method.getParameterTypes())
                    .map(Class::getTypeName)
                    .toList()
                    .equals(types))
        .findFirst()
        .orElse(null);
  }

  /** Another method may have the name that the kernel is launched by, and those parameters too. */
  private static boolean isKernel(Method method, String launchName) {
    Kernel mark = method.getAnnotation(Kernel.class);
    return mark != null
        && launchName.equals(mark.name().isEmpty() ? method.getName() : mark.name());
  }

  private static Loop define(Method method, int rank, List<Integer> constants)
      throws ReflectiveOperationException {
    int count = constants.size();
    MethodHandle item =
        PrivateAccess.find(
                method.getDeclaringClass(), method.getName(), lookup -> lookup.unreflect(method))
            .asFixedArity();
    if (Modifier.isStatic(method.getModifiers())) {
      item = MethodHandles.dropArguments(item, 0, Object.class);
    }
    item = MethodHandles.dropArguments(item, 1 + rank, Collections.nCopies(3 - rank, int.class));
    int first = 4; // After the receiver and the indexes.
    MethodHandle[] prepared = elements(Object[].class, count);
    for (int i = 0; i < count; i++) {
      Class<?> type = item.type().parameterType(first + i);
      if (constants.get(i) != VARIABLE && type == int.class) {
        item =
            MethodHandles.dropArguments(
                MethodHandles.insertArguments(item, first + i, constants.get(i)),
                first + i,
                Object.class);
      } else if (constants.get(i) != VARIABLE) {
        // The JIT knows the length of an array that it has seen made.
        MethodHandle copy = collect(type, elements(type, constants.get(i)));
        prepared[i] =
            MethodHandles.filterReturnValue(
                prepared[i], copy.asType(MethodType.genericMethodType(1)));
      }
    }
    item =
        item.asSpreader(Object[].class, count)
            .asType(
                MethodType.methodType(
                    void.class, Object.class, int.class, int.class, int.class, Object[].class));
    byte[] pattern =
        Resource.required(
            ConstantLoop.class, ConstantLoop.class.getName().replace('.', '/') + ".class");
    Class<?> hidden =
        MethodHandles.lookup()
            .defineHiddenClassWithClassData(
                pattern, List.of(collect(Object[].class, prepared), item), true)
            .lookupClass();
    return (Loop) hidden.getDeclaredConstructor().newInstance();
  }

  /** A handle that reads each of the first elements of an array. */
  private static MethodHandle[] elements(Class<?> array, int count) {
    MethodHandle getter = MethodHandles.arrayElementGetter(array);
    return IntStream.range(0, count)
        .mapToObj(i -> MethodHandles.insertArguments(getter, 1, i))
        .toArray(MethodHandle[]::new);
  }

  /**
   * Makes an array from another. It calls no method, since the JIT would not inline a rare call.
   */
  private static MethodHandle collect(Class<?> array, MethodHandle[] elements) {
    MethodHandle collector = MethodHandles.identity(array).asCollector(array, elements.length);
    return MethodHandles.permuteArguments(
        MethodHandles.filterArguments(collector, 0, elements),
        MethodType.methodType(array, array),
        new int[elements.length]);
  }
}
