package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an operation does. Only a launch overrides the default methods. */
@FunctionalInterface
public interface Work {
  /** Hands it to the back end, which must run it after the given commands. */
  Command start(List<Command> after);

  default boolean canFault() {
    return false;
  }

  /** The name of the variant that runs. */
  default @Nullable String variant() {
    return null;
  }

  /** A source of exceptions for a fault. Everyone who meets the fault gets their own. */
  default Supplier<Throwable> explain(Fault fault) {
    throw new AssertionError("A copy cannot fault");
  }
}
