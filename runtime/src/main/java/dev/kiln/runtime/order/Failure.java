package dev.kiln.runtime.order;

import dev.kiln.KilnException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Why an operation failed. Every operation that depends on that one shares it. */
final class Failure {
  /** Where the operation ran; null for a copy on the host. */
  final @Nullable Line line;

  private final Supplier<Throwable> exceptions;
  private volatile boolean reported;

  Failure(@Nullable Line line, Supplier<Throwable> exceptions) {
    this.line = line;
    this.exceptions = exceptions;
  }

  /** A failure of the driver or of a copy, as opposed to a kernel's fault. */
  static Failure of(@Nullable Line line, Throwable cause) {
    return new Failure(line, () -> new KilnException("Work on the device failed: " + cause, cause));
  }

  boolean isReported() {
    return reported;
  }

  /** The exception, which counts as reported from now on. */
  Throwable report() {
    reported = true;
    return exceptions.get();
  }
}
