package dev.kiln.runtime.backend;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A launch or a copy that is ready to start. Once started, it is a {@link Command}. */
@FunctionalInterface
public interface Work {
  /** Hands it to the back end, which must run it after the given commands. */
  Command start(List<Command> after);

  default boolean canFault() {
    return false;
  }

  /** Whether starting it waits for it. Another thread then does so, after all that it follows. */
  default boolean waitsOnHost() {
    return false;
  }

  /**
   * Called before a start that was held back, and again after it if the work is done by then, since
   * the caller has gone on meanwhile. It throws if the work cannot be right.
   */
  default void checkLate(boolean ended) {}

  /** The user's class whose code it runs, if any. */
  default @Nullable Class<?> owner() {
    return null;
  }

  /** Tells the user's classes whose code starting it may run. Null means that there are none. */
  default @Nullable Predicate<Class<?>> hostCode() {
    return null;
  }

  /** The Java arrays that it writes after its call has returned. */
  default List<Object> targets() {
    return List.of();
  }

  /** Readies it to be started many times, and gives the action that frees what that took. */
  default Runnable reserve() {
    return () -> {};
  }

  /** What to start for a run of a recording. It is called by the thread that asks for the run. */
  default Work again() {
    return this;
  }

  /** The back end's own work, if starting this does no more than start that. */
  default Work bare() {
    return this;
  }

  /** What profiles call it: a kernel's name, or a kind of copy. With null, they leave it out. */
  default @Nullable String name() {
    return null;
  }

  /** The bytes that a copy moves. */
  default long bytes() {
    return 0;
  }

  /** The name of the variant that runs. */
  default @Nullable String variantName() {
    return null;
  }

  /** A source of exceptions for a fault. Everyone who meets the fault gets their own. */
  default Supplier<Throwable> explain(Fault fault) {
    throw new AssertionError("A copy cannot fault");
  }
}
