package dev.kiln.runtime.order;

import dev.kiln.DeviceLostException;
import dev.kiln.KilnException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Why an operation failed. Every operation that depends on that one shares it. */
final class Failure {
  /** The queues of the asynchronous operations that it has reached. */
  final Set<ScheduledQueue> queues = ConcurrentHashMap.newKeySet();

  private final Supplier<Throwable> exceptions;
  private volatile boolean reported;

  Failure(Supplier<Throwable> exceptions) {
    this.exceptions = exceptions;
  }

  /** A failure of the driver or of a copy, as opposed to a kernel's fault. */
  static Failure of(Throwable cause) {
    return new Failure(
        () ->
            cause instanceof DeviceLostException
                ? new DeviceLostException(String.valueOf(cause.getMessage()), cause)
                : new KilnException("Work on the device failed: " + cause, cause));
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
