package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Unloadable;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.profile.Sample;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The end of an {@link Operation}, for which any thread may wait. Whichever first finds it done
 * settles it. It then knows its outcome, and holds no memory and no other operation.
 *
 * <p>It is the operation's superclass rather than a field, so that a launch makes one object.
 */
public abstract sealed class Completion implements Event, Source permits Operation {

  final Scheduler scheduler;

  /** Null for a user event, and for a copy that the calling thread does itself. */
  final @Nullable ScheduledQueue queue;

  /** Its place among the operations of its device. The scheduler's lock guards it. */
  long number;

  private final boolean blocking;
  private @Nullable Work work;
  private List<Use> uses;
  private @Nullable Sample sample;

  /** The operations whose failure becomes its own. */
  private List<Source> sources = List.of();

  private volatile @Nullable Command command;

  /** Whether a thread waits for the command. It is set before that thread looks once more. */
  private volatile boolean awaited;

  private volatile boolean settled;
  private volatile boolean doubtful;
  private volatile @Nullable Failure failure;

  Completion(
      Scheduler scheduler,
      @Nullable ScheduledQueue queue,
      List<Use> uses,
      Work work,
      boolean blocking) {
    this.scheduler = scheduler;
    this.queue = queue;
    this.uses = uses;
    this.work = work;
    this.blocking = blocking;
    if (work.canFault()) {
      doubtful = true; // A needless write to a volatile field is not free.
    }
  }

  @Override
  public final void await() {
    Failure failed = outcome();
    if (failed != null) {
      throw PrivateAccess.rethrow(failed.report());
    }
  }

  @Override
  public final boolean await(Duration timeout) {
    boolean done = Waits.isDoneWithin(this, timeout);
    if (done) {
      await();
    }
    return done;
  }

  @Override
  public final CompletableFuture<Void> toCompletableFuture() {
    return Waits.future(whole());
  }

  @Override
  public final boolean isDone() {
    Command issued = command;
    return settled || (issued != null && issued.isDone());
  }

  @Override
  public final Times times() {
    if (queue == null || !queue.profiling()) {
      throw new IllegalStateException(
          "Only a queue from newQueue(CommandQueue.Option.PROFILING) measures device time");
    }
    await();
    return issued().times();
  }

  /** Waits, and says whether it succeeded. A failure does not count as reported. */
  public final boolean succeeds() {
    return outcome() == null;
  }

  @Override
  public final boolean isDoubtful() {
    return doubtful;
  }

  @Override
  public final long number() {
    return number;
  }

  @Override
  public final @Nullable Failure spoiler() {
    return settled && doubtful ? failure : null;
  }

  /**
   * Leaves its work to the class that it is of, and gives the way to get it back. A queue holds
   * what waits for a user event, and must not keep an application that never completed one loaded.
   */
  Supplier<Work> park() {
    record Parked(Work work, List<Use> uses) {}
    Work own = Objects.requireNonNull(work);
    Class<?> owner = own.owner();
    if (owner == null && !uses.isEmpty()) {
      owner = uses.get(0).allocation().storage().type().javaType(); // A copy has only that.
    }
    if (owner == null || owner.isPrimitive()) {
      return () -> own;
    }
    var parked = new Unloadable<>(new Parked(own, uses), owner);
    work =
        after -> {
          throw new KilnException("The class of a launch was unloaded while it was held back");
        };
    // The collector frees Java's arrays itself, and they would hold their class.
    uses = scheduler.synchronous ? List.of() : uses;
    return () -> {
      Parked found = parked.get();
      parked.clear();
      if (found != null) {
        work = found.work();
        uses = found.uses();
      }
      return Objects.requireNonNull(work);
    };
  }

  /** Whether the back end has yet to be given it. */
  public final boolean isHeld() {
    return command == null;
  }

  /** Like {@link #isDone}, but not on the user's behalf. */
  final boolean poll() {
    Command issued = command;
    return settled || (issued != null && issued.poll());
  }

  final boolean isSettled() {
    return settled;
  }

  final void addSource(Source source) {
    sources = with(sources, source);
    if (source.isDoubtful()) {
      doubtful = true;
    }
  }

  /** Adds to a list. Most have one operation or none, and then need no growable one. */
  static <T> List<T> with(List<T> list, T added) {
    if (list.isEmpty()) {
      return List.of(added);
    } else if (list.get(list.size() - 1).equals(added)) {
      return list;
    }
    List<T> longer = list.size() == 1 ? new ArrayList<>(4) : list;
    if (longer.isEmpty()) {
      longer.add(list.get(0));
    }
    longer.add(added);
    return longer;
  }

  /** Gives it a failure of its own, before it has its command. */
  final void fail(Failure own) {
    failure = own;
  }

  /** Gives it a sample to end when it is settled, before it has its command. */
  final void measureWith(Sample begun) {
    sample = begun;
  }

  /** Wakes those who wait for its command, which is null if the work never started. */
  final void setCommand(@Nullable Command started) {
    if (started == null) {
      doubtful = true;
    }
    Command result = started == null ? Command.Done.NOTHING : started;
    command = result;
    if (awaited) {
      synchronized (this) {
        notifyAll();
      }
    }
    if (result instanceof Command.Done) {
      outcome();
    }
  }

  /** Waits, and settles this and its sources. A chain can be long, so this does not recurse. */
  final @Nullable Failure outcome() {
    if (!settled) {
      awaitCommand();
      if (!settle()) {
        Deque<Completion> path = new ArrayDeque<>(List.of(this));
        while (!path.isEmpty()) {
          Completion next = path.getFirst();
          next.awaitCommand();
          if (next.settle()) {
            path.removeFirst();
          } else {
            next.pushSources(path);
          }
        }
      }
    }
    return failure;
  }

  /** Waits until it has its command. */
  final Command issued() {
    Command issued = command;
    if (issued != null) {
      return issued;
    }
    boolean interrupted = false;
    synchronized (this) {
      awaited = true;
      while ((issued = command) == null) {
        try {
          wait();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return issued;
  }

  private void awaitCommand() {
    try {
      issued().await();
    } catch (RuntimeException e) {
      synchronized (this) {
        if (!settled && failure == null) {
          failure = Failure.of(e);
        }
      }
    }
  }

  private synchronized void pushSources(Deque<Completion> path) {
    for (int i = sources.size() - 1; i >= 0; i--) {
      Completion source = sources.get(i).whole();
      if (!source.settled) {
        path.addFirst(source);
      }
    }
  }

  /** Settles it once its command is done, unless a source must be settled first. */
  private synchronized boolean settle() {
    if (settled) {
      return true;
    }
    for (Source source : sources) {
      if (!source.whole().isSettled()) {
        return false;
      }
    }
    Failure inherited = inherited();
    Failure fault = fault(failure);
    Failure own = failure != null ? failure : fault;
    // The caller of a blocking launch gets its fault at once, so the arrays need not carry it.
    boolean spoilt = inherited != null || failure != null || (fault != null && !blocking);
    if (doubtful != spoilt) {
      doubtful = spoilt;
    }
    if (inherited != null || own != null) {
      failure = inherited != null ? inherited : own;
    }
    remember(failure);
    if (sample != null) {
      sample.done(timesIfKnown(issued()));
      sample = null;
    }
    if (fault != null && command instanceof Command.Done done) {
      command = new Command.Done(done.times(), null); // What was thrown holds the user's classes.
    }
    for (Use use : uses) {
      use.allocation().release();
    }
    uses = List.of();
    sources = List.of();
    work = null;
    settled = true;
    return true;
  }

  /** Sees that a failure is thrown or printed, though nobody waits for this. */
  final void remember(@Nullable Failure failed) {
    if (failed != null && !blocking && queue != null && failed.queues.add(queue)) {
      scheduler.backlog.remember(failed);
    }
  }

  final @Nullable Times timesIfKnown(Command done) {
    try {
      return queue != null && queue.profiling() ? done.times() : null;
    } catch (RuntimeException unknown) {
      return null; // A profile then has only the host's times.
    }
  }

  /**
   * Its own fault. It is asked once, when it and its sources are done.
   *
   * @param broken why its work did not start or end, if so
   */
  @Nullable Failure fault(@Nullable Failure broken) {
    return faultOf(issued(), Objects.requireNonNull(work));
  }

  static @Nullable Failure faultOf(Command done, Work work) {
    try {
      Fault fault = done.fault();
      return fault == null ? null : new Failure(work.explain(fault));
    } catch (RuntimeException e) {
      return Failure.of(e);
    }
  }

  /** The failure of the oldest source that has already spoilt it. */
  @Nullable Failure inherited() {
    Source oldest = null;
    for (Source source : sources) {
      oldest = Source.olderSpoilt(oldest, source);
    }
    return oldest == null ? null : oldest.spoiler();
  }
}
