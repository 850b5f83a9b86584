package dev.kiln.runtime.chain;

import dev.kiln.CommandQueue;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.runtime.launch.CompiledClass;
import dev.kiln.spi.Launches;
import dev.kiln.spi.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Launches a kernel that takes functions, for a call that has brought no kernel of its own. */
public final class UnlinkedLaunch implements Launches {
  private final CompiledClass kernels;

  public UnlinkedLaunch(CompiledClass kernels) {
    this.kernels = kernels;
  }

  @Override
  public @Nullable Object run(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] arguments) {
    return find(kernel, arguments).run(kernel, loop, combine, queue, receiver, range, arguments);
  }

  @Override
  public Event start(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] arguments,
      Event[] after) {
    return find(kernel, arguments)
        .start(kernel, loop, combine, queue, receiver, range, arguments, after);
  }

  /** The build compiles such a kernel by itself only for the classes that it knows to fit. */
  private Launches find(String kernel, Object[] arguments) {
    boolean general = kernels.has(kernel);
    List<String> unknown = new ArrayList<>();
    for (Object argument : arguments) {
      if (argument != null
          && (argument.getClass().isHidden() || (!general && mayBeFunction(argument)))) {
        unknown.add(argument.getClass().getName());
      }
    }
    if (general && unknown.isEmpty()) {
      return kernels;
    }
    Caller caller = Caller.of(kernels.lookup().lookupClass()::equals);
    return caller
        .site(Launches.class, SpecialisedLaunch::new)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    ("%s was not compiled for the function %s, which it gets at %s. Write a lambda at the"
                            + " launch, or name a static final field there, in a class that Kiln's processor compiles.")
                        .formatted(
                            kernels.label(kernel),
                            unknown.isEmpty() ? "null" : String.join(" or ", unknown),
                            caller)));
  }

  private static boolean mayBeFunction(Object argument) {
    Class<?> type = argument.getClass();
    return !type.isArray()
        && !(argument instanceof DeviceArray<?>)
        && !type.getPackageName().equals("java.lang");
  }
}
