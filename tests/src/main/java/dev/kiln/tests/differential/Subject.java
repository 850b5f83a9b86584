package dev.kiln.tests.differential;

import dev.kiln.Device;
import dev.kiln.tests.differential.Signature.Kind;
import dev.kiln.tests.javac.Compiled;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A loaded kernel, which can run as plain Java or through its launcher. */
public final class Subject {
  /** A parameter of the launch method. Local memory is passed as its length. */
  public record Parameter(String name, Class<?> type, boolean isLocal) {}

  private interface Launch {
    @Nullable Object run(Launcher launcher) throws ReflectiveOperationException;
  }

  private final Signature signature;
  private final Class<?> launcher;
  private final Method kernel;
  private final List<Parameter> parameters = new ArrayList<>();

  Subject(Compiled compiled, Signature signature) {
    this.signature = signature;
    launcher = compiled.load(signature.launcher());
    List<String> types = signature.slots().stream().map(Signature.Slot::type).toList();
    kernel =
        method(
            compiled.load(signature.owner()),
            signature.method(),
            m ->
                Arrays.stream(m.getParameterTypes())
                    .map(Class::getCanonicalName)
                    .toList()
                    .equals(types));
    for (int p = 0; p < types.size(); p++) {
      Signature.Slot slot = signature.slots().get(p);
      boolean local = slot.kind() == Kind.SIZED_LOCAL;
      if (slot.isPassed()) {
        parameters.add(
            new Parameter(slot.name(), local ? int.class : kernel.getParameterTypes()[p], local));
      }
    }
  }

  /** The name of the launch method. */
  public String name() {
    return signature.name();
  }

  /** The user's method. */
  public Method method() {
    return kernel;
  }

  /** The number of {@code @Index} parameters. */
  public int indexes() {
    return signature.count(Kind.INDEX);
  }

  /** The parameters of the launch method, after the range. */
  public List<Parameter> parameters() {
    return parameters;
  }

  /** A new instance of the kernel's class, unless the kernel is static. */
  public @Nullable Object newReceiver() {
    if (Modifier.isStatic(kernel.getModifiers())) {
      return null;
    }
    try {
      Constructor<?> constructor = kernel.getDeclaringClass().getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a receiver for " + kernel, e);
    }
  }

  /** Runs every work-item in plain Java. */
  public Outcome inJava(Call call) {
    return new PlainRun(signature, kernel, call, PlainRun.Order.FORWARD).run();
  }

  /** Runs them last to first, which must make no difference. */
  public Outcome inJavaBackwards(Call call) {
    return new PlainRun(signature, kernel, call, PlainRun.Order.BACKWARD).run();
  }

  /** Whether plain Java faults. This stops at the first fault. */
  public boolean faults(Call call) {
    return new PlainRun(signature, kernel, call, PlainRun.Order.UNTIL_A_FAULT).run().faulted();
  }

  /** Launches a fresh copy of the call that gave {@code wanted}, and describes any difference. */
  public Optional<String> check(Device device, Call call, Outcome wanted) {
    return check(device, call, wanted, on -> on.call(name(), call.range(), call.arguments()));
  }

  /** The same through the async method, on slices whose alignments the shift decides. */
  public Optional<String> checkOnSlices(Device device, Call call, Outcome wanted, int shift) {
    var sliced = new SlicedLaunch(device, shift);
    return check(device, call, wanted, on -> sliced.run(on, name(), call, kernel.getReturnType()));
  }

  private Optional<String> check(Device device, Call call, Outcome wanted, Launch launch) {
    Object result;
    try {
      result =
          launch.run(new Launcher(launcher, kernel.getDeclaringClass(), device, call.receiver()));
    } catch (InvocationTargetException e) {
      Throwable thrown = e.getCause();
      return thrown != null && wanted.allows(thrown)
          ? Optional.empty()
          : Optional.of("Java " + summary(wanted) + ", but Kiln throws " + describe(thrown));
    } catch (ReflectiveOperationException e) {
      return Optional.of("the launcher lacks a member: " + e);
    } catch (RuntimeException e) {
      return Optional.of("around the launch: " + describe(e));
    }
    if (wanted.faulted()) {
      return Optional.of("Java " + summary(wanted) + ", but Kiln returns");
    }
    return compare(wanted, new Outcome(call, result, wanted.faults(), wanted.messages()));
  }

  /** Describes the first difference between two runs that did not fault. */
  public Optional<String> compare(Outcome wanted, Outcome actual) {
    Case options = kernel.getAnnotation(Case.class);
    var difference = new Difference(options == null ? 0 : options.ulps());
    difference.compare("result", wanted.result(), actual.result());
    for (int p = 0; p < parameters.size(); p++) {
      difference.compare(
          parameters.get(p).name(),
          wanted.call().arguments().get(p),
          actual.call().arguments().get(p));
    }
    difference.compareFields(wanted.call().receiver(), actual.call().receiver());
    return difference.first();
  }

  private static String summary(Outcome outcome) {
    return outcome.faulted()
        ? "throws "
            + outcome.faults().stream().map(Class::getSimpleName).sorted().toList()
            + outcome.messages().stream()
                .limit(1)
                .map(text -> ", such as " + text)
                .findFirst()
                .orElse("")
        : "returns";
  }

  private static String describe(@Nullable Throwable thrown) {
    return thrown == null || thrown.getStackTrace().length == 0
        ? String.valueOf(thrown)
        : thrown + " at " + thrown.getStackTrace()[0];
  }

  static Method method(Class<?> owner, String name, Predicate<Method> fits) {
    Method found =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(method -> method.getName().equals(name) && fits.test(method))
            .findAny()
            .orElseThrow(() -> new IllegalStateException(owner + " has no method " + name));
    found.setAccessible(true);
    return found;
  }
}
