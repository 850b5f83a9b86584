package dev.kiln.runtime.opencl;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jocl.CL;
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

  private record Cleanup(long number, Runnable action) {}

  final boolean profiling;
  final FailedCommands failures;
  private final boolean countsTicks;
  private final DeviceHealth health;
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

  /** Whether the last flush failed. The lock guards it. */
  private boolean unflushed;

  private volatile long completed;

  Timeline(ClContext context, cl_command_queue queue, boolean profiling) {
    startsUnasked = context.device.startsUnasked;
    countsTicks = context.device.countsTicks;
    lock = context.lock;
    health = context.health;
    failures = new FailedCommands(health);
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
    health.check();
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

  /** Makes the driver start what is enqueued. After a failure, a wait or a poll does so again. */
  void flush() {
    unflushed = Cl.status(() -> CL.clFlush(queue)) != CL.CL_SUCCESS;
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
    Cl.check("clEnqueueMarker", mark());
    return Objects.requireNonNull(milestone.event);
  }

  /** Ends the open stretch, and gives the status of doing so. The caller holds the lock. */
  private int mark() {
    cl_event marker = Cl.newEvent();
    int status = Cl.status(() -> CL.clEnqueueMarkerWithWaitList(queue, 0, null, marker));
    if (status == CL.CL_SUCCESS) {
      add(null, marker);
    }
    return status;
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

  /** It never throws: if the driver cannot tell, this waits, and the command counts as failed. */
  boolean isDone(long number, Milestone milestone) {
    if (hasPassed(number)) {
      return true;
    }
    int state;
    synchronized (lock) {
      if (hasPassed(number)) {
        return true;
      }
      state = milestone.event == null ? mark() : CL.CL_SUCCESS;
      state =
          state == CL.CL_SUCCESS
              ? Milestone.stateOf(Objects.requireNonNull(milestone.event))
              : state;
      if (state == CL.CL_COMPLETE) {
        pass(milestone.number, state);
      } else if (unflushed) {
        flush();
      }
    }
    if (state < 0) {
      fail(state);
    }
    return hasPassed(number);
  }

  void await(long number, Milestone milestone) {
    if (!hasPassed(number)) {
      awaitDriver(number, milestone);
    }
    failures.check(number);
  }

  /** Waits for all that is enqueued, numbered or not. */
  void finish() {
    long through = beginWait();
    endWait("clFinish", through, Cl.status(() -> CL.clFinish(queue)));
  }

  /** Like {@link #finish}, but a failure is only recorded. */
  void drain() {
    long through = beginWait();
    conclude(through, Cl.status(() -> CL.clFinish(queue)));
    health.examine();
  }

  /** Frees what it holds, once nothing refers to any of its commands. */
  void abandon() {
    pass(last(), CL.CL_SUCCESS);
  }

  /**
   * Records the end of a {@linkplain #beginWait wait} in the named call, and throws if that failed.
   */
  void endWait(String call, long through, int status) {
    conclude(through, status);
    health.check();
    Cl.check(call, status);
  }

  /** Notes that the host is about to wait for all commands, and gives the number of the last. */
  long beginWait() {
    synchronized (lock) {
      waitedAt = submitted;
      return submitted;
    }
  }

  private void conclude(long through, int status) {
    if (status == CL.CL_SUCCESS) {
      pass(through, status);
    } else {
      fail(status);
    }
  }

  /** A failed wait leaves open which command is to blame, and whether any has ended. */
  private void fail(int status) {
    long through = beginWait();
    health.drain(queue);
    pass(through, status);
  }

  /** Records that the commands up to a number are over, with that status. */
  private void pass(long through, int status) {
    synchronized (lock) {
      if (status != CL.CL_SUCCESS && !hasPassed(through)) {
        failures.add(completed, through, status);
      }
      while (!milestones.isEmpty() && milestones.getFirst().number <= through) {
        milestones.removeFirst().retire(profiling, countsTicks);
      }
      while (!cleanups.isEmpty() && cleanups.getFirst().number() <= through) {
        cleanups.removeFirst().action().run();
      }
      completed = Math.max(completed, through);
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
      cl_event own = milestone.event;
      // Another thread may retire the milestone during the wait. A longer wait needs no event.
      boolean held = own != null && Cl.status(() -> CL.clRetainEvent(own)) == CL.CL_SUCCESS;
      event = held ? Cl.retained(Objects.requireNonNull(own)) : null;
      through = held ? milestone.number : submitted;
    }
    int status =
        Cl.status(
            () ->
                event == null ? CL.clFinish(queue) : CL.clWaitForEvents(1, new cl_event[] {event}));
    Milestone.release(event);
    conclude(through, status);
  }
}
