package dev.kiln.runtime.backend;

import dev.kiln.Event;
import org.jspecify.annotations.Nullable;

/** Work that a back end has started. */
public interface Command {
  /** Work that is already over. */
  record Done(Event.Times times, @Nullable Fault fault) implements Command {
    /** Work that took no time. */
    public static final Done NOTHING = new Done(new Event.Times(0, 0, 0, 0), null);

    /** Work on the host that took that long, and has just ended. */
    public Done(long nanos, @Nullable Fault fault) {
      this(endingNow(nanos), fault);
    }

    private static Event.Times endingNow(long nanos) {
      long end = System.nanoTime();
      return new Event.Times(end - nanos, end - nanos, end - nanos, end);
    }

    @Override
    public Command since(Command first) {
      return new Done(span(first.times(), times), fault);
    }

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

  /** After {@link #await}, its times, if its queue profiles. */
  Event.Times times();

  /** This command, timed from an earlier one of its queue that is part of the same work. */
  Command since(Command first);

  /** The times of work that took several commands. */
  static Event.Times span(Event.Times first, Event.Times last) {
    return new Event.Times(first.queued(), first.submitted(), first.started(), last.ended());
  }
}
