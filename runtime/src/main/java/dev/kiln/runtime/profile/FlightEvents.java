package dev.kiln.runtime.profile;

import java.util.function.Supplier;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** The Flight Recorder events of one activity. Their classes load only once the recorder has. */
final class FlightEvents {
  @Name("dev.kiln.Launch")
  @Label("Kernel Launch")
  @Category("Kiln")
  @Description("The call that hands a kernel to a device")
  static final class LaunchEvent extends Event {
    @Label("Device")
    @Nullable String device;

    @Label("Kernel")
    @Nullable String kernel;

    @Label("Variant")
    @Nullable String variant;
  }

  @Name("dev.kiln.Copy")
  @Label("Device Copy")
  @Category("Kiln")
  @Description("The call that makes or starts a copy or a fill")
  static final class CopyEvent extends Event {
    @Label("Device")
    @Nullable String device;

    @Label("Kind")
    @Nullable String kind;

    @Label("Kernel")
    @Nullable String kernel;

    @Label("Bytes")
    @DataAmount
    long bytes;
  }

  @Name("dev.kiln.Execution")
  @Label("Device Execution")
  @Category("Kiln")
  @Description("Work on a profiling queue, recorded when the host finds it done")
  @StackTrace(false)
  static final class ExecutionEvent extends Event {
    @Label("Device")
    @Nullable String device;

    @Label("Name")
    @Nullable String name;

    @Label("Time in Queue")
    @Timespan
    long queueTime;

    @Label("Time on Device")
    @Timespan
    long deviceTime;
  }

  @Name("dev.kiln.Build")
  @Label("Program Build")
  @Category("Kiln")
  @Description("The driver compiles a program, or loads its binary")
  static final class BuildEvent extends Event {
    @Label("Device")
    @Nullable String device;

    @Label("Program")
    @Nullable String program;
  }

  /** Apart from the rest, so that asking loads no event class until a recording has begun. */
  private static final class Events {
    static boolean areEnabled() {
      return new LaunchEvent().isEnabled()
          || new CopyEvent().isEnabled()
          || new ExecutionEvent().isEnabled();
    }

    static Object begin(Activity activity) {
      if (activity.isLaunch()) {
        var launch = new LaunchEvent();
        launch.device = activity.device();
        launch.kernel = activity.name();
        launch.variant = activity.variant();
        launch.begin();
        return launch;
      }
      var copy = new CopyEvent();
      copy.device = activity.device();
      copy.kind = activity.name();
      copy.kernel = activity.kernel();
      copy.bytes = activity.bytes();
      copy.begin();
      return copy;
    }
  }

  private final Activity activity;
  private final Event call;

  FlightEvents(Activity activity) {
    this.activity = activity;
    call = (Event) Events.begin(activity);
  }

  static boolean hasStarted() {
    return FlightRecorder.isInitialized();
  }

  static boolean isRecording() {
    return hasStarted() && Events.areEnabled();
  }

  static <T> T building(String device, String program, Supplier<T> build) {
    var event = new BuildEvent();
    event.device = device;
    event.program = program;
    event.begin();
    try {
      return build.get();
    } finally {
      event.commit();
    }
  }

  void issued() {
    call.commit();
  }

  void ran(dev.kiln.Event.Times times) {
    var execution = new ExecutionEvent();
    execution.device = activity.device();
    execution.name = activity.name();
    execution.queueTime = times.started() - times.queued();
    execution.deviceTime = times.ended() - times.started();
    execution.commit();
  }
}
