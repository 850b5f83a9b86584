package dev.kiln.runtime.profile;

import dev.kiln.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What one device has done, for the reports at exit. */
final class Log {
  /** A trace of this many takes about 150 MB, which viewers can still open. */
  private static final int MOST_SPANS = 1_000_000;

  /** The sums for one kernel, or for one kind of copy that belongs to no kernel. */
  static final class Totals {
    long launches;
    long launchNanos;
    long copies;
    long copyNanos;
    long bytes;

    /** That of the last launch. */
    String variant = "";
  }

  /** An activity, from a time on the clock of its queue, or of the host if it has none. */
  record Span(Activity activity, long started, long nanos) {}

  final String device;
  final Runnable drain;

  // Readers of these hold this object's lock.
  final Map<String, Totals> totals = new HashMap<>();
  final List<Span> spans = new ArrayList<>();
  long omitted;

  private final boolean tracing;

  /** The host's clock less the device's. A call begins before it queues, so the most is best. */
  private long skew = Long.MIN_VALUE;

  Log(String device, Runnable drain, boolean tracing) {
    this.device = device;
    this.drain = drain;
    this.tracing = tracing;
  }

  synchronized void add(Activity activity, long begun, Event.Times times) {
    long nanos = times.ended() - times.started();
    String name = Objects.requireNonNullElse(activity.kernel(), activity.name());
    Totals row = totals.computeIfAbsent(name, unused -> new Totals());
    if (activity.isLaunch()) {
      row.launches++;
      row.variant = Objects.requireNonNull(activity.variant());
      row.launchNanos += nanos;
    } else {
      row.copies++;
      row.copyNanos += nanos;
      row.bytes += activity.bytes();
    }
    // A command that the driver failed has no times.
    if (tracing && times.queued() != 0) {
      skew = activity.queue() == 0 ? skew : Math.max(skew, begun - times.queued());
      if (spans.size() < MOST_SPANS) {
        spans.add(new Span(activity, times.started(), nanos));
      } else {
        omitted++;
      }
    }
  }

  /** When a span started, on the host's clock. */
  synchronized long hostTime(Span span) {
    return span.activity().queue() == 0 ? span.started() : span.started() + skew;
  }
}
