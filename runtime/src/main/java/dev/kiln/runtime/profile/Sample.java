package dev.kiln.runtime.profile;

import dev.kiln.Event;
import org.jspecify.annotations.Nullable;

/** The measurement of one launch or copy. */
public final class Sample {
  private final Activity activity;
  private final @Nullable Log log;
  private final @Nullable FlightEvents flight;
  private final long begun;
  private long issued;

  Sample(Activity activity, @Nullable Log log, boolean recording) {
    this.activity = activity;
    this.log = log;
    flight = recording ? new FlightEvents(activity) : null;
    begun = System.nanoTime();
  }

  /** The call that started it returns. */
  public void issued() {
    issued = System.nanoTime();
    if (flight != null) {
      flight.issued();
    }
  }

  /** It is over. Without times from the device, it took as long as its call. */
  public void done(Event.@Nullable Times times) {
    if (times != null && flight != null) {
      flight.ran(times);
    }
    if (log != null) {
      log.add(
          activity, begun, times != null ? times : new Event.Times(begun, begun, begun, issued));
    }
  }
}
