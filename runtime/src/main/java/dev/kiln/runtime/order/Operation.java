package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.layout.Access;
import dev.kiln.runtime.profile.Sample;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A launch or a copy. It is registered under the scheduler's lock, then issued outside it, by the
 * same thread unless it has a {@link Hold}, and at last settled by whichever thread first finds it
 * done. A settled operation knows its outcome, and holds no memory and no other operation.
 */
public final class Operation implements Event {
  final Scheduler scheduler;

  /** Null for a copy that the calling thread does itself. */
  final @Nullable Line line;

  /** Set while it waits, unissued, for something that only the host can see. */
  volatile @Nullable Hold hold;

  private final boolean blocking;
  private final @Nullable String variant;
  private @Nullable Work work;
  private List<Use> uses;
  private @Nullable Sample sample;

  /** The operations that it must follow, until it is issued. */
  private List<Operation> before = List.of();

  /** Those among them whose failure becomes its own. */
  private List<Operation> sources = List.of();

  private volatile @Nullable Command command;

  /** Whether a thread waits for the command. It is set before that thread looks once more. */
  private volatile boolean awaited;

  private volatile boolean settled;
  private volatile boolean doubtful;
  private volatile @Nullable Failure failure;

  Operation(Scheduler scheduler, @Nullable Line line, List<Use> uses, Work work, boolean blocking) {
    this.scheduler = scheduler;
    this.line = line;
    this.uses = uses;
    this.work = work;
    this.blocking = blocking;
    variant = work.variant();
    if (work.canFault()) {
      doubtful = true; // A needless write to a volatile field is not free.
    }
  }

  @Override
  public void await() {
    Failure failed = outcome();
    if (failed != null) {
      throw Access.rethrow(failed.report());
    }
  }

  @Override
  public boolean await(Duration timeout) {
    boolean done = Waits.isDoneWithin(this, timeout);
    if (done) {
      await();
    }
    return done;
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    return Waits.future(this);
  }

  @Override
  public boolean isDone() {
    Command issued = command;
    return settled || (issued != null && issued.isDone());
  }

  @Override
  public Times times() {
    if (line == null || !line.profiling()) {
      throw new IllegalStateException(
          "Only a queue from newQueue(CommandQueue.Option.PROFILING) measures device time");
    }
    await();
    return issued().times();
  }

  @Override
  public Optional<String> variant() {
    return Optional.ofNullable(variant);
  }

  /** Waits, and says whether it succeeded. A failure does not count as reported. */
  public boolean succeeds() {
    return outcome() == null;
  }

  /** Whether what it writes is spoilt by a fault, or may yet turn out to be. */
  public boolean isDoubtful() {
    return doubtful;
  }

  /** Whether the back end has yet to be given it. */
  public boolean isHeld() {
    return command == null;
  }

  /** Like {@link #isDone}, but not on the user's behalf. */
  boolean poll() {
    Command issued = command;
    return settled || (issued != null && issued.poll());
  }

  boolean isSettled() {
    return settled;
  }

  boolean isAheadOnLineOf(Operation later) {
    return line != null && line.equals(later.line) && command != null;
  }

  List<Operation> before() {
    return before;
  }

  /** Whether issuing it now would wait for a user event, or for another device. */
  boolean isObstructed() {
    for (int i = 0; i < before.size(); i++) {
      Operation earlier = before.get(i);
      if (earlier.hold != null || (earlier.scheduler != scheduler && !earlier.settled)) {
        return true;
      }
    }
    return false;
  }

  void follows(Operation earlier) {
    if (!earlier.settled) {
      before = with(before, earlier);
    }
  }

  void derivesFrom(Operation source) {
    follows(source);
    sources = with(sources, source);
    if (source.doubtful) {
      doubtful = true;
    }
  }

  /** Adds to a list. Most have one operation or none, and then need no growable one. */
  private static List<Operation> with(List<Operation> list, Operation added) {
    if (list.isEmpty()) {
      return List.of(added);
    } else if (list.get(list.size() - 1).equals(added)) {
      return list;
    }
    List<Operation> longer = list.size() == 1 ? new ArrayList<>(list) : list;
    longer.add(added);
    return longer;
  }

  /**
   * Starts the work, unless it is already known to be pointless. If it is late, the caller is long
   * gone, so a failure to start stays in the event instead of being thrown.
   */
  void issue(Work toStart, boolean late) {
    List<Command> after = List.of();
    for (Operation earlier : before) {
      if (line == null || earlier.scheduler != scheduler || toStart.waitsOnHost()) {
        earlier.outcome();
      } else if (line.equals(earlier.line)) {
        earlier.issued(); // From then on, the lane keeps the two in order.
      } else {
        after = after.isEmpty() ? new ArrayList<>() : after;
        after.add(earlier.issued());
      }
    }
    Command started = null;
    try {
      // A kernel could loop for ever on what a fault left behind.
      if (inherited() == null) {
        if (late) {
          toStart.checkLateStart();
        }
        started = scheduler.profiler.isOn() ? profile(toStart, after) : toStart.start(after);
      }
    } catch (RuntimeException | Error e) {
      Throwable cause = drained(e);
      Failure own = Failure.of(cause);
      failure = own;
      if (!late) {
        own.report();
        throw Access.rethrow(cause);
      }
    } finally {
      publish(started);
    }
  }

  /** Work that failed to start may have started in part, and its memory is about to be freed. */
  private Throwable drained(Throwable thrown) {
    try {
      if (line != null) {
        line.lane().drain();
      }
      return thrown;
    } catch (RuntimeException lost) {
      return lost;
    }
  }

  /** Ends an operation that has no work. */
  void conclude(@Nullable Failure outcome) {
    failure = outcome;
    publish(Command.Done.NOTHING);
  }

  private Command profile(Work toStart, List<Command> after) {
    String name = toStart.name();
    if (name == null) {
      return toStart.start(after);
    }
    Sample begun =
        scheduler.profiler.begin(name, variant, toStart.bytes(), line == null ? 0 : line.number);
    Command started = toStart.start(after);
    begun.issued();
    sample = begun;
    return started;
  }

  /** Waits, and settles this and its sources. A chain can be long, so this does not recurse. */
  @Nullable Failure outcome() {
    if (!settled) {
      awaitCommand();
      Operation source = settleOrName();
      if (source != null) {
        Deque<Operation> path = new ArrayDeque<>(List.of(source, this));
        while (!path.isEmpty()) {
          path.getFirst().awaitCommand();
          source = path.getFirst().settleOrName();
          if (source == null) {
            path.removeFirst();
          } else {
            path.addFirst(source);
          }
        }
      }
    }
    return failure;
  }

  private void publish(@Nullable Command started) {
    if (started == null) {
      // Later operations rely on this one to come after all of these.
      before.forEach(Operation::outcome);
      doubtful = true;
    }
    before = List.of();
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

  private Command issued() {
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

  /** Settles it once its command is done, or else names a source that must be settled first. */
  private synchronized @Nullable Operation settleOrName() {
    if (settled) {
      return null;
    }
    for (Operation source : sources) {
      if (!source.settled) {
        return source;
      }
    }
    Failure inherited = inherited();
    Failure fault = fault();
    Failure own = failure != null ? failure : fault;
    // The caller of a blocking launch gets its fault at once, so the arrays need not carry it.
    boolean spoilt = inherited != null || failure != null || (fault != null && !blocking);
    if (doubtful != spoilt) {
      doubtful = spoilt;
    }
    if (inherited != null || own != null) {
      failure = inherited != null ? inherited : own;
    }
    Failure failed = failure;
    if (failed != null && !blocking && line != null && failed.lines.add(line)) {
      scheduler.backlog.remember(failed);
    }
    if (sample != null) {
      sample.done(timesIfKnown());
      sample = null;
    }
    uses.forEach(use -> use.allocation().release());
    uses = List.of();
    sources = List.of();
    work = null;
    settled = true;
    return null;
  }

  private @Nullable Times timesIfKnown() {
    try {
      return line != null && line.profiling() ? issued().times() : null;
    } catch (RuntimeException unknown) {
      return null; // A profile then has only the host's times.
    }
  }

  private @Nullable Failure fault() {
    try {
      Fault fault = issued().fault();
      return fault == null || work == null ? null : new Failure(work.explain(fault));
    } catch (RuntimeException e) {
      return Failure.of(e);
    }
  }

  private @Nullable Failure inherited() {
    for (Operation source : sources) {
      if (source.settled && source.doubtful) {
        return source.failure;
      }
    }
    return null;
  }
}
