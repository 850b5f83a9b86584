package dev.kiln.runtime.profile;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Watches one device's work for whoever has asked. */
public final class Profiler {
  private static final boolean HAS_FLIGHT_RECORDER =
      ModuleLayer.boot()
          .findModule("jdk.jfr")
          .filter(Profiler.class.getModule()::canRead)
          .isPresent();

  private final String device;
  private final @Nullable Log log;

  /** At exit, {@code drain} must settle the work that is still under way. */
  public Profiler(String device, Runnable drain) {
    this.device = device;
    log = Report.enrol(device, drain);
  }

  /** Whether samples are wanted now. */
  public boolean isOn() {
    return log != null || isRecording();
  }

  /** Whether every queue must measure device times. */
  public boolean needsTimes() {
    return log != null;
  }

  /**
   * Starts to watch a launch, which has a variant, or a copy.
   *
   * @param queue the number of its queue, or 0 if the calling thread does the work itself
   */
  public Sample begin(String name, @Nullable String variant, long bytes, int queue) {
    var activity = new Activity(device, name, null, variant, bytes, queue);
    return new Sample(activity, log, isRecording());
  }

  /** Runs a copy that belongs to a launch, on a queue that may be busy. */
  public void copyFor(
      String kernel, String name, long bytes, BackendQueue backendQueue, Runnable copy) {
    // The copy's time should have none of the kernel's in it, and all of its own.
    Runnable separate = needsTimes() ? backendQueue::finish : () -> {};
    separate.run();
    var sample = new Sample(new Activity(device, name, kernel, null, bytes, 0), log, isRecording());
    copy.run();
    separate.run();
    sample.issued();
    sample.done(null);
  }

  /** Builds a program, or loads one from a binary. */
  public static <T> T building(String device, String program, Supplier<T> build) {
    Settings.LOG.log(Level.DEBUG, "Building " + program + " for " + device);
    return HAS_FLIGHT_RECORDER && FlightEvents.hasStarted()
        ? FlightEvents.building(device, program, build)
        : build.get();
  }

  private static boolean isRecording() {
    return HAS_FLIGHT_RECORDER && FlightEvents.isRecording();
  }
}
