package dev.kiln.runtime.opencl;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Command;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/**
 * Knows how far an in-order queue has got. Commands are numbered, and one is done when any later
 * one is. So only some need an OpenCL event, which costs time, and every event is released as soon
 * as it is known to be complete. A stretch is the commands up to and including one with an event.
 */
final class Timeline {
  /** The most launches that share an event. */
  private static final int LONGEST_STRETCH = 1024;

  /** After this many markers with no wait for any but the last command, they are not worth it. */
  private static final int MOST_WASTED = 32;

  /** The event that ends a stretch of commands. It has none while the stretch is open. */
  static final class Milestone {
    private long number;
    private @Nullable cl_event event;

    /** When profiling a command of two stages, the event of the first. */
    private @Nullable cl_event first;

    volatile Event.Times times = Command.Done.NOTHING.times();
  }

  private record Cleanup(long number, Runnable action) {}

  private record Failure(long after, long through, int status) {}

  final boolean profiling;
  private final boolean startsUnasked;
  private final Object lock;
  private final cl_command_queue queue;
  private final Deque<Milestone> milestones = new ArrayDeque<>();
  private final Deque<Cleanup> cleanups = new ArrayDeque<>();
  private Milestone open = new Milestone();
  private long submitted;

  /** The asynchronous launches in the open stretch that are not known to be done. */
  private int unmarked;

  /** The number of the last command when the host last had to wait. */
  private long waitedAt;

  /** The markers since anyone last wanted a command that had others behind it. */
  private int wasted;

  private volatile long completed;
  private volatile @Nullable Failure failure;

  Timeline(Object lock, cl_command_queue queue, boolean profiling, boolean startsUnasked) {
    this.startsUnasked = startsUnasked;
    this.lock = lock;
    this.queue = queue;
    this.profiling = profiling;
  }

  /**
   * Ends the open stretch if it is long enough. A wait for the last command needs no event, so a
   * launch gets its marker only when another command follows. The further the host runs ahead, the
   * less likely it is to wait for any one launch, and the longer stretches get. The caller holds
   * the lock.
   */
  void beforeCommand() {
    long ahead = submitted - Math.min(completed, waitedAt);
    long length = wasted < MOST_WASTED ? Math.min(LONGEST_STRETCH, ahead / 2) : LONGEST_STRETCH;
    if (unmarked > 0 && unmarked >= length) {
      wasted = Math.min(wasted + 1, MOST_WASTED);
      eventOf(open);
    }
  }

  /** Notes that the program depends on knowing when a command is done. */
  void want(long number) {
    if (!hasPassed(number)) {
      synchronized (lock) {
        wasted = number < submitted ? 0 : wasted;
      }
    }
  }

  /**
   * Notes that the last command is a launch that nobody waits for yet. The caller holds the lock.
   */
  void launchedAsync() {
    if (!profiling && (unmarked++ == 0 || !startsUnasked)) {
      flush();
    }
  }

  /** Makes the driver start what is enqueued. A failure shows at the wait, which flushes too. */
  void flush() {
    Cl.status(() -> CL.clFlush(queue));
  }

  /** The milestone that the next command falls under. The caller holds the lock. */
  Milestone open() {
    return open;
  }

  /** Numbers a command that was just enqueued, and takes its events. The caller holds the lock. */
  long add(@Nullable cl_event first, @Nullable cl_event event) {
    submitted++;
    if (event != null) {
      open.number = submitted;
      open.first = first;
      open.event = event;
      milestones.addLast(open);
      open = new Milestone();
      unmarked = 0;
      flush();
    }
    return submitted;
  }

  /** Runs an action once the last command is done. The caller holds the lock. */
  void afterLast(Runnable action) {
    cleanups.addLast(new Cleanup(submitted, action));
  }

  /** An event that follows a command that is not known to be done. The caller holds the lock. */
  cl_event eventOf(Milestone milestone) {
    if (milestone.event != null) {
      return milestone.event;
    }
    var marker = new cl_event();
    Cl.check("clEnqueueMarker", () -> CL.clEnqueueMarkerWithWaitList(queue, 0, null, marker));
    add(null, marker);
    return marker;
  }

  /** The number of actions that wait for their commands. */
  int cleanups() {
    synchronized (lock) {
      return cleanups.size();
    }
  }

  long last() {
    synchronized (lock) {
      return submitted;
    }
  }

  /** Whether the command is known to be done, without asking the driver. */
  boolean hasPassed(long number) {
    return number <= completed;
  }

  boolean isDone(long number, Milestone milestone) {
    if (hasPassed(number)) {
      return true;
    }
    synchronized (lock) {
      if (!hasPassed(number)) {
        cl_event event = eventOf(milestone);
        int name = CL.CL_EVENT_COMMAND_EXECUTION_STATUS;
        int status =
            (int) Cl.number("clGetEventInfo", (s, v, o) -> CL.clGetEventInfo(event, name, s, v, o));
        if (status <= CL.CL_COMPLETE) {
          pass(milestone.number, status);
        }
      }
      return hasPassed(number);
    }
  }

  void await(long number, Milestone milestone) {
    if (!hasPassed(number)) {
      awaitDriver(number, milestone);
    }
    Failure failed = failure;
    if (failed != null && number > failed.after() && number <= failed.through()) {
      throw Cl.failure("A command on the device", failed.status());
    }
  }

  /** Waits for all that is enqueued, numbered or not. */
  void finish() {
    long through = beginWait();
    int status = Cl.status(() -> CL.clFinish(queue));
    pass(through, status);
    Cl.check("clFinish", () -> status);
  }

  /** Notes that the host is about to wait for all commands, and gives the number of the last. */
  long beginWait() {
    synchronized (lock) {
      waitedAt = submitted;
      return submitted;
    }
  }

  /** Records that the commands up to a number are over, with that status. */
  void pass(long through, int status) {
    synchronized (lock) {
      if (hasPassed(through)) {
        return;
      }
      if (status != CL.CL_SUCCESS) {
        failure = new Failure(completed, through, status);
      }
      while (!milestones.isEmpty() && milestones.getFirst().number <= through) {
        retire(milestones.removeFirst());
      }
      while (!cleanups.isEmpty() && cleanups.getFirst().number() <= through) {
        cleanups.removeFirst().action().run();
      }
      completed = through;
      if (through == submitted) {
        unmarked = 0;
      }
    }
  }

  private void awaitDriver(long number, Milestone milestone) {
    cl_event event;
    long through;
    synchronized (lock) {
      if (hasPassed(number)) {
        return;
      }
      want(number);
      waitedAt = submitted;
      event = milestone.event;
      through = event == null ? submitted : milestone.number;
      if (event != null) {
        // Another thread may retire the milestone during the wait.
        Cl.check("clRetainEvent", () -> CL.clRetainEvent(event));
      }
    }
    int status =
        Cl.status(
            () ->
                event == null ? CL.clFinish(queue) : CL.clWaitForEvents(1, new cl_event[] {event}));
    release(event);
    pass(through, status);
  }

  private void retire(Milestone milestone) {
    cl_event last = milestone.event;
    if (profiling && last != null) {
      cl_event first = milestone.first == null ? last : milestone.first;
      milestone.times =
          new Event.Times(
              time(first, CL.CL_PROFILING_COMMAND_QUEUED),
              time(first, CL.CL_PROFILING_COMMAND_SUBMIT),
              time(first, CL.CL_PROFILING_COMMAND_START),
              time(last, CL.CL_PROFILING_COMMAND_END));
    }
    release(milestone.first);
    release(last);
  }

  /** Only a command that failed has no times, and nobody can then ask for them. */
  private static long time(cl_event event, int name) {
    long[] time = {0};
    Cl.status(() -> CL.clGetEventProfilingInfo(event, name, 8, Pointer.to(time), null));
    return time[0];
  }

  static void release(@Nullable cl_event event) {
    if (event != null) {
      Cl.status(() -> CL.clReleaseEvent(event));
    }
  }
}
