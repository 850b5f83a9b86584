package dev.kiln.runtime.opencl;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Command;
import org.jocl.CL;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/**
 * The event that ends a stretch of commands. It has none while the stretch is open. The context's
 * lock guards it.
 */
final class Milestone {
  long number;
  @Nullable cl_event event;

  /** When profiling a command of two stages, the event of the first. */
  @Nullable cl_event first;

  private volatile Event.Times times = Command.Done.NOTHING.times();
  private volatile int timesStatus;

  Event.Times times() {
    Cl.check("clGetEventProfilingInfo", timesStatus);
    return times;
  }

  /** Reads its times if wanted, and frees its events. */
  void retire(boolean profiling, boolean ticks) {
    cl_event last = event;
    if (profiling && last != null) {
      cl_event start = first == null ? last : first;
      times =
          new Event.Times(
              time(start, CL.CL_PROFILING_COMMAND_QUEUED, ticks),
              time(start, CL.CL_PROFILING_COMMAND_SUBMIT, ticks),
              time(start, CL.CL_PROFILING_COMMAND_START, ticks),
              time(last, CL.CL_PROFILING_COMMAND_END, ticks));
    }
    release(first);
    release(last);
  }

  private long time(cl_event of, int name, boolean ticks) {
    long[] time = {0};
    int status = Cl.ask(time, (s, v, out) -> CL.clGetEventProfilingInfo(of, name, s, v, out));
    if (status != CL.CL_SUCCESS) {
      timesStatus = status;
    }
    return ticks ? time[0] * 125 / 3 : time[0];
  }

  /**
   * The event's execution status, or the error of asking for it. Errors of both kinds are negative.
   */
  static int stateOf(cl_event event) {
    long[] state = {0};
    int name = CL.CL_EVENT_COMMAND_EXECUTION_STATUS;
    int status = Cl.ask(state, (s, v, out) -> CL.clGetEventInfo(event, name, s, v, out));
    return status == CL.CL_SUCCESS ? (int) state[0] : status;
  }

  static void release(@Nullable cl_event event) {
    Cl.release(event, CL::clReleaseEvent);
  }
}
