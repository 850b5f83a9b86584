package dev.kiln.runtime.backend;

import org.jspecify.annotations.Nullable;

/** Work that a back end has started. */
public interface Command {
  /** Work that is already over. */
  record Done(long nanos, @Nullable Fault fault) implements Command {
    /** Work that took no time. */
    public static final Done NOTHING = new Done(0, null);

    @Override
    public void await() {}

    @Override
    public boolean isDone() {
      return true;
    }
  }

  /** Waits for it, and throws if the driver failed. */
  void await();

  boolean isDone();

  /** Like {@link #isDone}, for housekeeping, which does not mind learning it late. */
  default boolean poll() {
    return isDone();
  }

  /** After {@link #await}, the kernel's fault. Asking frees what the command held. */
  @Nullable Fault fault();

  /** After {@link #await}, the time on the device, if its lane profiles. */
  long nanos();
}
