package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Lane;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Line;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.Scheduler;
import dev.kiln.runtime.order.Use;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves one call of a launch method: prepares the launch, copies in, submits it, copies out. */
final class Submitter {
  private final LinkedKernel kernel;
  private final Launch.Body body;
  private final KilnDevice device;
  private final Backend backend;
  private final Scheduler scheduler;
  private final Line line;
  private final Range range;

  Submitter(LinkedKernel kernel, Launch.Body body, KilnQueue queue, Range range) {
    this.kernel = kernel;
    this.body = body;
    device = queue.device();
    backend = device.memory().backend();
    scheduler = device.memory().scheduler();
    line = queue.line();
    this.range = kernel.fit(range, device);
  }

  /** Runs it and waits. Returns the result of a reduction. */
  @Nullable Object run(Object[] arguments) {
    Object[] values = kernel.values(body.receiver(), arguments, 0, range);
    Class<?> resultArray = kernel.resultArray;
    if (range.count() == 0) {
      device.launched(scheduler.start(line, List.of(), after -> Command.Done.NOTHING));
      return resultArray == null ? null : EmptySpan.identity(body, values, kernel.inputs);
    }
    Object result = resultArray == null ? null : Array.newInstance(resultArray.componentType(), 1);
    try (var arrays = new LaunchArrays(device, kernel.inputs)) {
      PreparedLaunch prepared = prepare(arrays, values, result, true);
      if (arrays.mirrors.isEmpty()) {
        runBlocking(arrays, prepared, values);
      } else {
        // An upload must not go unchecked, nor be under way into a mirror that is reused.
        line.lane().guard(() -> runBlocking(arrays, prepared, values));
      }
    }
    return result == null ? null : Array.get(result, 0);
  }

  /** Starts it. It waits only if the kernel writes a Java array that is not on the device. */
  Event start(Object[] arguments, Event[] after) {
    int extra = kernel.resultArray == null ? 0 : 1;
    Object[] values = kernel.values(body.receiver(), arguments, extra, range);
    try (var arrays = new LaunchArrays(device, kernel.inputs)) {
      Object result = extra == 0 ? null : arguments[arguments.length - 1];
      PreparedLaunch prepared = prepare(arrays, values, result, false);
      Operation event =
          range.count() == 0
              ? startEmpty(prepared, values, after)
              : startOn(arrays, prepared, after);
      device.launched(event);
      arrays.settleDeviceOnly(values, event);
      return event;
    }
  }

  private PreparedLaunch prepare(
      LaunchArrays arrays, Object[] values, @Nullable Object result, boolean blocking) {
    arrays.bindInputs(values);
    if (kernel.resultArray != null) {
      arrays.bindResult(result, kernel.resultArray, kernel.resultLabel);
    }
    return new PreparedLaunch(kernel, body, device, line.lane(), blocking, range, values, arrays);
  }

  private void runBlocking(LaunchArrays arrays, PreparedLaunch prepared, Object[] values) {
    // On the kernel's own lane, the copies need no waits between them.
    copyIn(arrays, prepared);
    Operation event = scheduler.startBlocking(line, prepared.uses(), prepared);
    device.launched(event);
    try {
      if (prepared.canFault() || event.isDoubtful()) {
        event.await();
      }
      for (Mirror mirror : arrays.mirrors) {
        Operation scatter = mirror.exchange(scheduler, line, false);
        mirror.download(line.lane(), scheduler.profiler(), kernel.name);
        if (scatter != null) {
          scatter.await();
        }
      }
    } finally {
      event.succeeds(); // Whatever happened, this frees what it holds.
    }
    event.await();
    arrays.settleDeviceOnly(values, event);
  }

  private Operation startOn(LaunchArrays arrays, PreparedLaunch prepared, Event[] after) {
    if (arrays.mirrors.isEmpty()) {
      return scheduler.start(line, prepared.uses(), prepared, after);
    }
    // These copies must not wait behind the kernels that are already in the queue.
    Lane lane = backend.copyLane();
    prepared.planCopies(device.memory().baselines());
    lane.complete(
        () ->
            arrays.mirrors.forEach(
                mirror -> mirror.upload(lane, scheduler.profiler(), kernel.name)));
    arrays.mirrors.forEach(mirror -> mirror.exchange(scheduler, line, true));
    Operation event = scheduler.start(line, prepared.uses(), prepared, after);
    if (backend.sharesHostMemory() && event.isHeld()) {
      arrays.watchCopied();
    }
    for (Mirror mirror : arrays.mirrors) {
      mirror.exchange(scheduler, line, false);
      if (mirror.writesHost() && event.succeeds()) {
        lane.guard(() -> mirror.download(lane, scheduler.profiler(), kernel.name));
      }
    }
    return event;
  }

  /** No kernel runs, but the event still follows its wait list, and a reduction has a result. */
  private Operation startEmpty(PreparedLaunch prepared, Object[] values, Event[] after) {
    if (kernel.resultArray == null) {
      return scheduler.start(line, List.of(), line.lane()::marker, after);
    }
    Object identity = Array.newInstance(kernel.resultArray.componentType(), 1);
    Array.set(identity, 0, EmptySpan.identity(body, values, kernel.inputs));
    View result = prepared.result();
    Run run = Run.join(List.of(new Run.Piece(identity, result.placement().start()))).get(0);
    Work store =
        earlier -> {
          line.lane().marker(earlier);
          line.lane().write(result.storage(), run);
          return line.lane().marker(List.of());
        };
    return scheduler.start(line, List.of(result.use(Use.Mode.OVERWRITE)), store, after);
  }

  private void copyIn(LaunchArrays arrays, PreparedLaunch prepared) {
    if (!arrays.mirrors.isEmpty()) {
      prepared.planCopies(device.memory().baselines());
      arrays.mirrors.forEach(
          mirror -> mirror.upload(line.lane(), scheduler.profiler(), kernel.name));
      arrays.mirrors.forEach(mirror -> mirror.exchange(scheduler, line, true));
    }
  }
}
