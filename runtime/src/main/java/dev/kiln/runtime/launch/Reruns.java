package dev.kiln.runtime.launch;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.compiler.ir.Site;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.memory.JavaArrayGuards;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a blocking launch again as a loop on JTP, after a device has found that its items depend on
 * each other. That gives the loop's result, as long as the first attempt has left no trace.
 */
final class Reruns {
  private final LinkedKernel kernel;
  private final AtomicBoolean reported = new AtomicBoolean();

  Reruns(LinkedKernel kernel) {
    this.kernel = kernel;
  }

  boolean isMeeting(Fault fault) {
    List<Site> sites = kernel.spec.sites();
    return fault instanceof Fault.AtSite at
        && at.site() >= 0
        && at.site() < sites.size()
        && sites.get(at.site()).message() == Site.Message.MEETING;
  }

  /** A fault copies nothing back, but what lies on the device has changed, and prints are out. */
  boolean arePossible(KilnDevice device, LaunchArrays arrays, Object[] values) {
    boolean possible =
        !device.memory().backend().runsInJava()
            && kernel.printLog < 0
            && kernel.spec.split() == null;
    for (int i = 0; possible && i < values.length; i++) {
      LinkedInput input = kernel.inputs[i];
      possible =
          input.writes
              ? arrays.isFromHost(i)
              : !input.isArray
                  || (values[i].getClass().isArray()
                      && !JavaArrayGuards.isResident(device.residency(), values[i]));
    }
    return possible;
  }

  /** It takes a queue of its own, since JTP's may be held behind a user event. */
  @Nullable Object run(
      KilnDevice device, RuntimeException meeting, Function<KilnQueue, @Nullable Object> launch) {
    if (!reported.getAndSet(true)) {
      Settings.LOG.log(
          Level.WARNING,
          "%s runs as a loop on one thread whenever its work-items meet, which is slow. %s"
              .formatted(kernel.name, meeting.getMessage()));
    }
    Optional<Event> earlier = Device.jtp().lastLaunch();
    try (CommandQueue queue = Device.jtp().newQueue()) {
      return launch.apply(KilnQueue.of(queue));
    } finally {
      Device.jtp()
          .lastLaunch()
          .filter(last -> !earlier.equals(Optional.of(last)))
          .ifPresent(device::launched);
    }
  }
}
