package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Site;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a kernel's faults into the exceptions that Java would throw, saying where they arose. */
final class Faults {
  private static final String OMITTED =
      "The JVM left out the details of this repeated fault; -XX:-OmitStackTraceInFastThrow keeps them";
  private static final String TOO_LONG = "The values for its message are more than a device sends";

  final ShownFields shown;

  private final FaultReports reports;
  private final String kernel;
  private final KernelSpec spec;
  private final Initialisers initialisers;
  private final List<Site> sites;
  private final ClassNames classes;
  private final Class<?> owner;

  Faults(
      String kernel,
      KernelSpec spec,
      Initialisers initialisers,
      ClassNames classes,
      Class<?> owner) {
    this.kernel = kernel;
    this.spec = spec;
    this.initialisers = initialisers;
    sites = spec.sites();
    this.classes = classes;
    this.owner = owner;
    shown = new ShownFields(spec, classes);
    reports = new FaultReports(kernel, new ExceptionCopies(shown));
  }

  /**
   * A source of exceptions for a fault in a range of the given rank, and with those inputs null in
   * whole or in part.
   */
  Supplier<Throwable> explain(
      Fault fault, int rank, List<Integer> nulls, Replay.Launched launched) {
    Replay.Launched named = namesObjects() ? launched : new Replay.Launched(null, null, null, null);
    boolean holdsObjects =
        fault instanceof Fault.Thrown || namesObjects() || initialisers.haveFailed();
    return reports.of(() -> exception(fault, rank, nulls, named), holdsObjects);
  }

  private boolean namesObjects() {
    return shown.readsStatics()
        || sites.stream().anyMatch(site -> site.recipe() != null && site.recipe().usesHostObject());
  }

  Replay replay(Replay.Launched launched) {
    return new Replay(sites, classes, shown, launched);
  }

  private Throwable exception(
      Fault fault, int rank, List<Integer> nulls, Replay.Launched launched) {
    List<Integer> indexes = fault.item().subList(0, rank);
    String item =
        rank == 1
            ? indexes.get(0).toString()
            : indexes.stream().map(String::valueOf).collect(Collectors.joining(", ", "(", ")"));
    return fault instanceof Fault.AtSite atSite
        ? fromDevice(atSite, item, nulls, launched)
        : fromJava(((Fault.Thrown) fault).thrown(), item);
  }

  private Throwable fromDevice(
      Fault.AtSite fault, String item, List<Integer> nulls, Replay.Launched launched) {
    if (fault.site() < 0 || fault.site() >= sites.size()) {
      return new KilnException(kernel + " reported fault " + fault.site() + ", which it lacks");
    }
    Site site = sites.get(fault.site());
    if (site.recipe() != null) {
      return traced(built(site, fault.values(), item, launched), site);
    }

    String detail =
        switch (site.message()) {
          case INDEX -> "Index " + fault.first() + " out of bounds for length " + fault.second();
          case VALUE -> String.valueOf(fault.first());
          case NONE, RECIPE -> null;
          case TEXT, MEETING -> site.text();
        };
    Error failedInitialiser = initialisers.failure(site);
    if (failedInitialiser != null) {
      return Objects.requireNonNullElse(
          new ExceptionCopies(shown).copy(failedInitialiser, true), failedInitialiser);
    }
    Class<?> type = classes.load(site.exception());
    // A null array is an empty one on a device.
    Integer array = spec.links().indexed().get(site.number());
    if (array != null && fault.second() == 0 && nulls.contains(array)) {
      Input input = spec.inputs().get(array);
      type = NullPointerException.class;
      detail = input.display() + " is null";
    }
    return traced(plain(type, message(detail, line(frame(site)), item)), site);
  }

  private Throwable built(Site site, List<Integer> values, String item, Replay.Launched launched) {
    String line = line(frame(site));
    Replay replay = replay(launched);
    Throwable thrown;
    try {
      Object made =
          replay.make(site.number(), IntBuffer.wrap(values.stream().mapToInt(v -> v).toArray()));
      thrown = made == null ? new NullPointerException("The exception is null") : (Throwable) made;
      replay.shown.handOver(thrown);
    } catch (Replay.TooLong e) {
      return plain(classes.load(site.exception()), message(TOO_LONG, line, item));
    } catch (KilnException unreachable) {
      return plain(classes.load(site.exception()), message(unreachable.getMessage(), line, item));
    } catch (Throwable whileBuilding) {
      thrown = whileBuilding;
    }
    return located(thrown, message(thrown.getMessage(), line, item));
  }

  static Throwable plain(Class<?> type, String message) {
    Throwable exception = create(type, message);
    if (exception != null) {
      return exception;
    }
    Throwable bare = create(type, null);
    return bare != null
        ? located(bare, message)
        : new KilnException(type.getName() + ": " + message);
  }

  /** A copy with a message that says where it arose, or if that would lose anything, itself. */
  private static Throwable located(Throwable thrown, String message) {
    boolean simple =
        thrown.getCause() == null
            && thrown.getSuppressed().length == 0
            && !hasFields(thrown.getClass());
    Throwable copy = simple ? create(thrown.getClass(), message) : null;
    if (copy != null && message.equals(copy.getMessage())) {
      return copy;
    }
    if (Arrays.stream(thrown.getSuppressed()).noneMatch(KilnException.class::isInstance)) {
      thrown.addSuppressed(new KilnException(message));
    }
    return thrown;
  }

  private static boolean hasFields(Class<?> type) {
    return type.getClassLoader() != null
        && (hasFields(type.getSuperclass())
            || Arrays.stream(type.getDeclaredFields())
                .anyMatch(field -> !Modifier.isStatic(field.getModifiers())));
  }

  static Throwable traced(Throwable exception, Site site) {
    Stream<StackTraceElement> onDevice =
        site.trail().stream().dropWhile(at -> !at.equals(site.inUserCode())).map(Faults::frame);
    exception.setStackTrace(
        Stream.concat(onDevice, Arrays.stream(callerFrames())).toArray(StackTraceElement[]::new));
    return exception;
  }

  @SuppressWarnings("ReferenceEquality") // It asks whether a copy was made.
  private Throwable fromJava(Throwable thrown, String item) {
    StackTraceElement[] trace = thrown.getStackTrace();
    String line =
        Arrays.stream(trace)
            .filter(this::isUserCode)
            .findFirst()
            // A chain calls a method reference to the JDK with no line of the user's between.
            .map(
                frame ->
                    frame
                            .getClassName()
                            .startsWith(KilnException.class.getPackageName() + ".runtime.chain.")
                        ? possibleLines(thrown)
                        : line(frame))
            .orElse("");
    String message =
        trace.length == 0 && thrown.getMessage() == null && isJvms(thrown)
            ? message(OMITTED, possibleLines(thrown), item)
            : message(thrown.getMessage(), line, item);
    Throwable exception = located(thrown, message);
    if (exception == thrown) {
      return thrown;
    }
    exception.setStackTrace(callerFrames());
    try {
      return exception.initCause(thrown);
    } catch (IllegalStateException causeIsFixed) {
      exception.addSuppressed(thrown);
      return exception;
    }
  }

  /** HotSpot replaces these with one blank instance, at a hot line that has thrown before. */
  private static boolean isJvms(Throwable thrown) {
    return thrown instanceof ArrayIndexOutOfBoundsException
        || thrown instanceof ArithmeticException
        || thrown instanceof NullPointerException;
  }

  /** The lines that can throw such an exception, by the compiler's account. */
  private String possibleLines(Throwable thrown) {
    return sites.stream()
        .filter(site -> site.exception().equals(thrown.getClass().getName()))
        .map(site -> line(frame(site)))
        .distinct()
        .collect(Collectors.joining(" or"));
  }

  private static StackTraceElement frame(Site site) {
    return frame(site.inUserCode());
  }

  private static StackTraceElement frame(Position at) {
    return new StackTraceElement(at.owner(), at.method(), at.file(), at.line());
  }

  private static String line(StackTraceElement frame) {
    return " at " + frame.getFileName() + ":" + frame.getLineNumber();
  }

  private String message(@Nullable String detail, String line, String item) {
    String where = "kernel " + kernel + line + ", work-item " + item;
    return detail == null ? "In " + where : detail + " (in " + where + ")";
  }

  private boolean isUserCode(StackTraceElement frame) {
    String name = frame.getClassName();
    String kiln = KilnException.class.getPackageName();
    return !Objects.equals(frame.getModuleName(), "java.base")
        && !name.startsWith("java.")
        && !name.equals(kiln + ".Atomics")
        && !name.startsWith(kiln + ".runtime.image.")
        && !name.startsWith(kiln + ".runtime.pixel.")
        && (!name.startsWith(kiln + ".math.") || name.equals(owner.getName()));
  }

  /** The trace without the frames that only made the exception. */
  private static StackTraceElement[] callerFrames() {
    return Arrays.stream(new Throwable().getStackTrace())
        .dropWhile(frame -> frame.getClassName().equals(Faults.class.getName()))
        .toArray(StackTraceElement[]::new);
  }

  private static @Nullable Throwable create(Class<?> type, @Nullable String message) {
    // AssertionError takes an Object.
    for (Class<?> parameter :
        message == null
            ? List.of(void.class)
            : List.of(String.class, CharSequence.class, Object.class)) {
      try {
        var signature =
            message == null
                ? MethodType.methodType(void.class)
                : MethodType.methodType(void.class, parameter);
        return (Throwable)
            PrivateAccess.find(type, "<init>", l -> l.findConstructor(type, signature))
                .invokeWithArguments(Stream.ofNullable(message).toList());
      } catch (Throwable unsuitable) {
        // The callers report the fault in another way.
      }
    }
    return null;
  }
}
