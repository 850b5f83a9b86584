package dev.kiln.runtime.opencl;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** A command in an OpenCL queue. */
final class ClCommand implements Command {
  final ClQueue queue;
  final long number;
  final Milestone milestone;
  private final boolean canFault;
  private FaultFlags.@Nullable Flag flag;
  private @Nullable Fault fault;

  /** Why the flag could not be read. A second thread must not take that for no fault. */
  private @Nullable RuntimeException unreadable;

  private volatile @Nullable Command earlier;

  /** Records the command that was just enqueued. The caller holds the context's lock. */
  ClCommand(
      ClQueue queue,
      @Nullable cl_event first,
      @Nullable cl_event event,
      FaultFlags.@Nullable Flag flag) {
    this.queue = queue;
    this.flag = flag;
    canFault = flag != null;
    milestone = queue.timeline.open();
    number = queue.timeline.add(first, event);
    if (flag != null) {
      flag.sheet().enqueued(number);
    }
  }

  @Override
  public void await() {
    if (canFault && !queue.timeline.hasPassed(number) && queue.timeline.last() == number) {
      // The read then serves as the wait, which saves a round trip to the device.
      readFlag(true);
    }
    queue.timeline.await(number, milestone);
  }

  @Override
  public boolean isDone() {
    queue.timeline.want(number);
    return poll();
  }

  @Override
  public boolean poll() {
    return queue.timeline.isDone(number, milestone);
  }

  @Override
  public @Nullable Fault fault() {
    return canFault ? readFlag(false) : null;
  }

  @Override
  public Event.Times times() {
    Command first = earlier;
    return first == null ? milestone.times() : Command.span(first.times(), milestone.times());
  }

  @Override
  public Command since(Command first) {
    earlier = equals(first) ? earlier : first;
    return this;
  }

  private synchronized @Nullable Fault readFlag(boolean running) {
    FaultFlags.Flag unread = flag;
    flag = null;
    if (unread != null) {
      try {
        fault = unread.sheet().consume(unread.slot(), queue, running);
      } catch (RuntimeException e) {
        unreadable = e;
      }
    }
    if (unreadable != null) {
      throw unreadable;
    }
    return fault;
  }
}
