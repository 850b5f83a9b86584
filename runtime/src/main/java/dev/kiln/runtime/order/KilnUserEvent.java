package dev.kiln.runtime.order;

import dev.kiln.KilnException;
import dev.kiln.UserEvent;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Unloadable;
import dev.kiln.runtime.backend.Work;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link UserEvent}. Only the user holds it, so it can be found abandoned.
 */
final class KilnUserEvent implements UserEvent {
  /** An operation that is held until it gets its outcome. */
  private record Latch(Operation operation, AtomicBoolean decided) {
    boolean decide(@Nullable Failure failure, boolean waits) {
      if (decided.getAndSet(true)) {
        return false;
      }
      Hold hold = Objects.requireNonNull(operation.hold);
      List<Operation> released = hold.open();
      operation.conclude(failure);
      hold.lift();
      if (waits) {
        // Such work uses Java arrays in place, which the caller may go on to use.
        released.stream().filter(work -> work.scheduler.synchronous).forEach(Operation::outcome);
      }
      return true;
    }

    void abandon(String how) {
      decide(
          new Failure(
              () -> new KilnException("A user event was " + how + " before it was complete")),
          false);
    }
  }

  static final Work UNDECIDED =
      new Work() {
        @Override
        public Command start(List<Command> after) {
          throw new AssertionError("A user event is never started");
        }

        @Override
        public boolean canFault() {
          return true;
        }
      };

  private final Latch latch;

  KilnUserEvent(Scheduler scheduler) {
    var operation = new Operation(scheduler, null, List.of(), UNDECIDED, true);
    operation.hold = new Hold(operation, UNDECIDED);
    var own = new Latch(operation, new AtomicBoolean());
    latch = own;
    Settings.CLEANER.register(this, () -> own.abandon("dropped"));
  }

  Operation operation() {
    return latch.operation();
  }

  @Override
  public void complete() {
    decide(null);
  }

  @Override
  public void fail(Throwable cause) {
    String message = "A user event failed: " + Objects.requireNonNull(cause, "cause is null");
    // Queues and threads remember their last work, and a stack trace holds its classes.
    var held = new Unloadable<>(cause, application(cause));
    decide(new Failure(() -> new KilnException(message, held.get())));
  }

  @Override
  public void close() {
    latch.abandon("closed");
  }

  @Override
  public void await() {
    operation().await();
  }

  @Override
  public boolean await(Duration timeout) {
    return operation().await(timeout);
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    return operation().toCompletableFuture();
  }

  @Override
  public boolean isDone() {
    return operation().isDone();
  }

  @Override
  public Times times() {
    throw new IllegalStateException("A user event runs on no queue, so it has no times");
  }

  @Override
  public Optional<String> variant() {
    return Optional.empty();
  }

  /** A class of the caller's, if Kiln lies in a loader that applications share. */
  private static Class<?> application(Throwable cause) {
    ClassLoader shared = UserEvent.class.getClassLoader();
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                Stream.<Class<?>>concat(
                        Stream.of(cause.getClass()),
                        frames.map(StackWalker.StackFrame::getDeclaringClass))
                    .filter(
                        type -> type.getClassLoader() != null && type.getClassLoader() != shared)
                    .findFirst())
        .orElse(UserEvent.class);
  }

  private void decide(@Nullable Failure failure) {
    try {
      if (!latch.decide(failure, true)) {
        throw new IllegalStateException("The user event is already done");
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
