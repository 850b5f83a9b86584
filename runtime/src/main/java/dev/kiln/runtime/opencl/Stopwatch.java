package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Daemons;
import java.util.function.LongConsumer;
import org.jocl.CL;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/**
 * Times single launches on the device. Profiling would slow every event of a queue, so the launch
 * runs on another, between two commands that keep its place in its own.
 */
final class Stopwatch {
  private Stopwatch() {}

  /**
   * Enqueues a kernel as {@link ClKernel#enqueue} does. The caller holds the context's lock.
   *
   * @param event not null if the queue profiles anyway
   * @param timer later gets the nanoseconds, or 0
   */
  static void enqueue(
      ClQueue queue,
      ClKernel kernel,
      Grid grid,
      cl_event @Nullable [] after,
      @Nullable cl_event event,
      LongConsumer timer) {
    if (event != null) {
      kernel.enqueue(queue.handle, grid, after, event);
      if (Cl.status(() -> CL.clRetainEvent(event)) == CL.CL_SUCCESS) {
        report(queue.context, Cl.retained(event), timer);
      }
      return;
    }
    ClQueue side = queue.side();
    cl_event before = Cl.newEvent();
    Cl.check(
        "clEnqueueMarker",
        () -> CL.clEnqueueMarkerWithWaitList(queue.handle, ClQueue.count(after), after, before));
    cl_event ran = Cl.newEvent();
    try {
      Cl.check("clFlush", () -> CL.clFlush(queue.handle));
      kernel.enqueue(side.handle, grid, new cl_event[] {before}, ran);
    } finally {
      Milestone.release(before);
    }
    if (Cl.status(() -> CL.clFlush(side.handle)) != CL.CL_SUCCESS
        || Cl.status(
                () -> CL.clEnqueueBarrierWithWaitList(queue.handle, 1, new cl_event[] {ran}, null))
            != CL.CL_SUCCESS) {
      queue.context.health.drain(side.handle); // Nothing else would hold its own queue back.
    }
    report(queue.context, ran, timer);
  }

  private static void report(ClContext context, cl_event ran, LongConsumer timer) {
    Daemons.meanwhile(
        () -> {
          Daemons.holdsWithin(Long.MAX_VALUE, () -> Milestone.stateOf(ran) <= CL.CL_COMPLETE);
          var end = new Milestone();
          end.event = ran;
          end.retire(true, context.device.countsTicks);
          long nanos = 0;
          try {
            nanos = end.times().ended() - end.times().started();
          } finally {
            timer.accept(nanos);
          }
        });
  }
}
