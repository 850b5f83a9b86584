package dev.kiln.runtime.opencl;

import java.util.ArrayList;
import java.util.List;

/**
 * The commands of a {@link Timeline} whose wait failed, so that their results cannot be trusted.
 */
final class FailedCommands {
  private static final int MOST_SPANS = 64;

  private record Span(long after, long through, int status) {}

  private final DeviceHealth health;

  /** The oldest comes first. */
  private final List<Span> spans = new ArrayList<>();

  private volatile int count;

  FailedCommands(DeviceHealth health) {
    this.health = health;
  }

  /** How often commands have failed. */
  int count() {
    return count;
  }

  synchronized void add(long after, long through, int status) {
    spans.add(new Span(after, through, status));
    if (spans.size() > MOST_SPANS) {
      // A sound command may then count as failed, but never the other way round.
      Span oldest = spans.remove(0);
      spans.set(0, new Span(oldest.after(), spans.get(0).through(), oldest.status()));
    }
    count = count + 1;
  }

  /** Throws if the command of that number failed. */
  void check(long number) {
    if (count > 0) {
      synchronized (this) {
        for (Span span : spans) {
          if (span.after() < number && number <= span.through()) {
            raise(span);
          }
        }
      }
    }
  }

  /** Throws if any command failed since {@link #count} gave that. */
  void checkNoneSince(int earlier) {
    if (count != earlier) {
      synchronized (this) {
        raise(spans.get(spans.size() - 1));
      }
    }
  }

  private void raise(Span span) {
    health.check();
    throw health.failure("A command on the device", span.status());
  }
}
