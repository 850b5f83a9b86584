package dev.kiln.runtime.launch;

import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.device.KilnDevice;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.RetiredException;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Scheduler;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Serves one call of a launch method: prepares the launch, copies in, submits it, copies out. */
final class Submitter {
  private final LinkedKernel kernel;
  private final Launch.Body body;
  private final KilnDevice device;
  private final Backend backend;
  private final Scheduler scheduler;
  private final ScheduledQueue scheduled;
  private final Range range;

  /** The passes that the scheduler has accepted. */
  private long submitted;

  private @Nullable Allocation lastRetired;

  Submitter(LinkedKernel kernel, Launch.Body body, KilnQueue queue, Range range) {
    this.kernel = kernel;
    device = queue.device();
    backend = device.memory().backend();
    this.body =
        backend.sharesHostMemory() && Recorder.current() != null
            ? FixedReceiver.in(body, kernel)
            : body;
    scheduler = device.memory().scheduler();
    scheduled = queue.scheduled();
    this.range = kernel.fit(range, device);
  }

  /**
   * Runs some passes, which share their temporary copies, and waits. Returns the result of a
   * reduction.
   */
  @Nullable Object run(long passes, LongFunction<Object[]> arguments) {
    return run(null, passes, arguments);
  }

  /** The same, perhaps with the values of the first pass, which can be costly to gather. */
  @Nullable Object run(Object @Nullable [] read, long passes, LongFunction<Object[]> arguments) {
    if (Recorder.current() != null) {
      Recorder.refuse("The blocking launch of " + kernel.name);
    }
    Class<?> resultArray = kernel.resultArray;
    if (range.count() == 0) {
      Object[] values = nextValues(arguments);
      device.launched(scheduler.start(scheduled, List.of(), after -> Command.Done.NOTHING));
      return resultArray == null ? null : EmptySpan.identity(body, values, kernel.inputs);
    }
    Object result = resultArray == null ? null : Array.newInstance(resultArray.componentType(), 1);
    while (submitted < passes) {
      long first = submitted;
      Object[] values =
          read != null && first == 0 && lastRetired == null ? read : nextValues(arguments);
      var arrays = new LaunchArrays(device, kernel.inputs);
      try (arrays) {
        PreparedLaunch prepared = prepare(arrays, values, result, true);
        if (arrays.temporaries.isEmpty()) {
          runBlocking(arrays, prepared, values, passes, arguments);
        } else {
          // An upload must not go unchecked, nor be under way into a temporary copy that is reused.
          scheduled.backend().guard(() -> runBlocking(arrays, prepared, values, passes, arguments));
        }
      } catch (RetiredException e) {
        awaitReturn(e, first);
      } catch (IllegalArgumentException e) {
        if (!arrays.met || !kernel.reruns.arePossible(device, arrays, values)) {
          throw e;
        }
        return kernel.reruns.run(
            device,
            e,
            queue ->
                new Submitter(kernel, body.asLoop(), queue, range)
                    .run(passes - first, pass -> arguments.apply(first + pass)));
      }
    }
    return result == null ? null : Array.get(result, 0);
  }

  /**
   * Starts it. It waits only if the kernel writes a Java array that is not on the device, or prints
   * objects, which the caller could go on to change.
   */
  Event start(Object[] arguments, Event[] after) {
    int extra = kernel.resultArray == null ? 0 : 1;
    Object[] values = kernel.values(body.receiver(), arguments, extra, range);
    Object result = extra == 0 ? null : arguments[arguments.length - 1];
    Recorder recorder = Recorder.current();
    while (true) {
      try (var arrays = new LaunchArrays(device, kernel.inputs)) {
        PreparedLaunch prepared = prepare(arrays, values, result, false);
        if (recorder != null) {
          return record(recorder, arrays, prepared, values, after);
        }
        Operation event =
            range.count() == 0
                ? scheduler.start(scheduled, prepared.uses(), empty(prepared, values), after)
                : startOn(arrays, prepared, values, after);
        device.launched(event);
        if (kernel.printsObjects) {
          event.finishUnlessGated();
        }
        arrays.settleDeviceOnly(values, event);
        return event;
      } catch (RetiredException e) {
        awaitReturn(e, 0);
      }
    }
  }

  /** Another thread has closed a scope. A Java array is back soon, but a view is refused again. */
  private void awaitReturn(RetiredException refusal, long submittedBefore) {
    if (submitted > submittedBefore || refusal.allocation().equals(lastRetired)) {
      throw refusal;
    }
    lastRetired = refusal.allocation();
    device.residency().awaitMoves();
  }

  private Object[] nextValues(LongFunction<Object[]> arguments) {
    return kernel.values(body.receiver(), arguments.apply(submitted), 0, range);
  }

  private PreparedLaunch prepare(
      LaunchArrays arrays, Object[] values, @Nullable Object result, boolean blocking) {
    arrays.bindInputs(values);
    if (kernel.resultArray != null) {
      arrays.bindResult(result, kernel.resultArray, kernel.resultLabel);
    }
    return prepareBound(arrays, values, blocking);
  }

  private PreparedLaunch prepareBound(LaunchArrays arrays, Object[] values, boolean blocking) {
    return new PreparedLaunch(
        kernel, body, device, scheduled.backend(), blocking, range, values, arrays);
  }

  private void runBlocking(
      LaunchArrays arrays,
      PreparedLaunch first,
      Object[] values,
      long passes,
      LongFunction<Object[]> arguments) {
    // On the kernel's own queue, the copies need no waits between them.
    copyIn(arrays, first);
    PreparedLaunch prepared = first;
    Operation event = scheduler.startBlocking(scheduled, prepared.uses(), prepared);
    while (++submitted < passes && event.succeeds()) {
      Object[] next = nextValues(arguments);
      for (int i = 0; i < next.length; i++) {
        // What was gathered from objects is bound already, and holds the earlier passes' writes.
        next[i] = kernel.inputs[i].spec.route() == null ? next[i] : values[i];
      }
      prepared = prepareBound(arrays, next, true);
      try {
        event = scheduler.startBlocking(scheduled, prepared.uses(), prepared);
      } catch (RetiredException e) {
        break; // The other passes look for their arrays again.
      }
    }
    device.launched(event);
    try {
      if (prepared.canFault() || event.isDoubtful()) {
        event.await();
      }
      for (TemporaryCopy temporary : arrays.temporaries) {
        Operation scatter = temporary.exchange(scheduler, scheduled, false);
        temporary.download(
            device.residency(), scheduled.backend(), scheduler.profiler(), kernel.name);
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

  private Operation startOn(
      LaunchArrays arrays, PreparedLaunch prepared, Object[] values, Event[] after) {
    if (arrays.temporaries.isEmpty()) {
      return startWatched(arrays, prepared, values, after);
    }
    BackendQueue backendQueue = uploadAside(arrays, prepared);
    arrays.temporaries.forEach(
        temporary -> temporary.gather(device.residency(), scheduler, scheduled));
    Operation event = startWatched(arrays, prepared, values, after);
    submitted++;
    for (TemporaryCopy temporary : arrays.temporaries) {
      temporary.exchange(scheduler, scheduled, false);
      if (temporary.writesHost() && event.succeeds()) {
        backendQueue.guard(
            () ->
                temporary.download(
                    device.residency(), backendQueue, scheduler.profiler(), kernel.name));
      }
    }
    return event;
  }

  /** A held launch on the host's own memory would see what the host writes after this call. */
  private Operation startWatched(
      LaunchArrays arrays, PreparedLaunch prepared, Object[] values, Event[] after) {
    long latest = backend.sharesHostMemory() ? scheduler.latest() : 0;
    List<Integer> idle = backend.sharesHostMemory() ? arrays.idleInPlace() : List.of();
    Operation event = scheduler.start(scheduled, prepared.uses(), prepared, after);
    if (backend.sharesHostMemory() && event.isHeld()) {
      // Work that another thread has slipped in may write them, and is not the host.
      arrays.watch(event.number() == latest + 1 ? idle : List.of(), values);
    }
    return event;
  }

  private Event record(
      Recorder recorder,
      LaunchArrays arrays,
      PreparedLaunch prepared,
      Object[] values,
      Event[] after) {
    if (range.count() == 0) {
      return scheduler.enqueue(scheduled, prepared.uses(), empty(prepared, values), after);
    }
    arrays.guard(recorder, values);
    uploadAside(arrays, prepared);
    return scheduler.enqueue(scheduled, prepared.uses(), new RecordedLaunch(prepared), after);
  }

  /** These copies must not wait behind the kernels that are already in the queue. */
  private BackendQueue uploadAside(LaunchArrays arrays, PreparedLaunch prepared) {
    BackendQueue backendQueue = backend.copyQueue();
    if (!arrays.temporaries.isEmpty()) {
      prepared.planCopies();
      backendQueue.complete(
          () ->
              arrays.temporaries.forEach(
                  temporary -> temporary.upload(backendQueue, scheduler.profiler(), kernel.name)));
    }
    return backendQueue;
  }

  /** No kernel runs, but the event still follows its wait list, and a reduction has a result. */
  private Work empty(PreparedLaunch prepared, Object[] values) {
    if (kernel.resultArray == null) {
      return scheduled.backend()::marker;
    }
    Object identity = Array.newInstance(kernel.resultArray.componentType(), 1);
    Array.set(identity, 0, EmptySpan.identity(body, values, kernel.inputs));
    View result = prepared.result();
    Run run = Run.of(new Run.Piece(identity, result.placement().start()));
    return earlier -> {
      scheduled.backend().marker(earlier);
      scheduled.backend().write(result.storage(), run);
      return scheduled.backend().marker(List.of());
    };
  }

  private void copyIn(LaunchArrays arrays, PreparedLaunch prepared) {
    if (!arrays.temporaries.isEmpty()) {
      prepared.planCopies();
      arrays.temporaries.forEach(
          temporary -> temporary.upload(scheduled.backend(), scheduler.profiler(), kernel.name));
      arrays.temporaries.forEach(
          temporary -> temporary.gather(device.residency(), scheduler, scheduled));
    }
  }
}
