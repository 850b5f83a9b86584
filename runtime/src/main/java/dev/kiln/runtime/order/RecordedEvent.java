package dev.kiln.runtime.order;

import dev.kiln.Event;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a recorded call returns: a name for its step, in the wait lists of the same recording. */
record RecordedEvent(Recorder recorder, int step, @Nullable String variantName) implements Event {
  static final String MISUSE =
      "This event is of recorded work, which only later work of the same recording can wait for."
          + " Wait for the event of the recording's runAsync() instead.";

  @Override
  public void await() {
    throw new IllegalStateException(MISUSE);
  }

  @Override
  public boolean await(Duration timeout) {
    throw new IllegalStateException(MISUSE);
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    throw new IllegalStateException(MISUSE);
  }

  @Override
  public boolean isDone() {
    throw new IllegalStateException(MISUSE);
  }

  @Override
  public Times times() {
    throw new IllegalStateException(MISUSE);
  }

  @Override
  public Optional<String> variant() {
    return Optional.ofNullable(variantName);
  }
}
