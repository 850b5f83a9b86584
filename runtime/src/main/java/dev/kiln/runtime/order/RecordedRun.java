package dev.kiln.runtime.order;

import dev.kiln.Event;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.profile.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a recording. It is ordered as one operation, but each step has its own outcome, so a
 * fault reaches just the work and the arrays that it would reach from a launch.
 */
final class RecordedRun extends Operation {
  /** One step, as later work sees it. */
  private record Part(RecordedRun whole, int step) implements Source {
    @Override
    public long number() {
      return whole.number + step;
    }

    @Override
    public boolean isDoubtful() {
      return whole.isSettled() ? spoiler() != null : whole.isDoubtful();
    }

    @Override
    public @Nullable Failure spoiler() {
      return whole.isSettled() ? whole.failureOf(step) : null;
    }
  }

  /** Earlier work, and the steps that inherit its failure; with null, all of them. */
  private record Legacy(Source source, @Nullable List<Integer> heirs) {}

  /** What it needs until it is settled. As its work, it tells the scheduler of all the steps. */
  private static final class Progress implements Work {
    final RecordedSteps plan;
    final @Nullable Work[] works;

    /** Those whose outcome has not been taken. */
    final @Nullable Command[] commands;

    final @Nullable Sample[] samples;
    final List<Legacy> legacies = new ArrayList<>();

    /** The heirs of the sources that are being added. */
    @Nullable List<Integer> heirs;

    Progress(RecordedSteps plan) {
      this.plan = plan;
      works = new Work[plan.steps.length];
      commands = new Command[works.length];
      samples = new Sample[works.length];
      for (int i = 0; i < works.length; i++) {
        Work work = plan.steps[i].work();
        works[i] = work == null ? null : work.again();
      }
    }

    @Override
    public Command start(List<Command> after) {
      return plan.queue.backend().marker(after);
    }

    @Override
    public boolean canFault() {
      return Arrays.stream(works).anyMatch(work -> work != null && work.canFault());
    }

    @Override
    public boolean waitsOnHost() {
      return plan.waitsOnHost;
    }

    @Override
    public List<Object> targets() {
      return plan.targets;
    }

    @Override
    public @Nullable Predicate<Class<?>> hostCode() {
      List<Predicate<Class<?>>> all =
          Arrays.stream(works)
              .filter(Objects::nonNull)
              .map(Work::hostCode)
              .filter(Objects::nonNull)
              .toList();
      return all.isEmpty() ? null : type -> all.stream().anyMatch(code -> code.test(type));
    }

    @Override
    public Class<?> owner() {
      return plan.owner;
    }

    @Override
    public void checkLate(boolean ended) {
      plan.checkLate();
      for (Work work : works) {
        if (work != null) {
          work.checkLate(ended);
        }
      }
    }
  }

  private final int count;

  /** Null once it is settled, while it is parked, and if its class was unloaded meanwhile. */
  private @Nullable Progress progress;

  private boolean registered;

  /** That of each step. It is empty until one has failed. */
  private @Nullable Failure[] failures = {};

  /** For each step, the oldest earlier work that has spoilt it. It is empty if there is none. */
  private @Nullable Source[] spoilers = {};

  /** It takes over a hold on the steps once it is registered. */
  RecordedRun(Scheduler scheduler, RecordedSteps plan, Event[] after) {
    this(scheduler, new Progress(plan));
    for (Event event : Objects.requireNonNull(after, "The list of events is null")) {
      derivesFrom(Scheduler.operationOf(event));
    }
  }

  private RecordedRun(Scheduler scheduler, Progress progress) {
    super(scheduler, progress.plan.queue, List.of(), progress, false);
    this.progress = progress;
    count = progress.works.length;
  }

  Operation submit() {
    Progress own = progress();
    for (int i = 0; i < count; i++) {
      for (Operation event : own.plan.steps[i].events()) {
        own.heirs = List.of(i);
        derivesFrom(event);
      }
    }
    own.plan.entering.forEach(found -> found.use().lookForHostWrites());
    return scheduler.start(this, own);
  }

  boolean isRegistered() {
    return registered;
  }

  /**
   * Takes its place after the work that it conflicts with. The caller holds the scheduler's lock.
   */
  void register() {
    Progress own = progress();

    own.plan.entering.forEach(found -> found.use().allocation().checkAvailable(found.use()));

    registered = true;
    for (Dataflow.Entering found : own.plan.entering) {
      own.heirs = found.heirs();
      found.use().allocation().order(this, found.use());
    }
    for (Dataflow.Leaving left : own.plan.leaving) {
      Use use = left.use();
      use.allocation().record(use.mode().writes() ? new Part(this, left.step()) : this, use);
    }
    own.plan.discarded.forEach(use -> use.allocation().discard(use.from(), use.to()));
  }

  @Override
  int steps() {
    return Math.max(1, count);
  }

  @Override
  void derivesFrom(Source source) {
    super.derivesFrom(source);
    progress().legacies.add(new Legacy(source, progress().heirs));
  }

  @Override
  Supplier<Work> park() {
    Supplier<Work> parked = super.park();
    progress = null;
    return () -> {
      Work own = parked.get();
      progress = own instanceof Progress found ? found : null;
      return own;
    };
  }

  /** A failure of its wait list spoils all of it. Any other is a matter for each step. */
  @Override
  @Nullable Failure inherited() {
    if (progress == null) {
      return null; // It fails as it starts.
    }
    Source oldest = null;
    for (Legacy legacy : progress.legacies) {
      if (legacy.heirs() != null) {
        break;
      }
      oldest = Source.olderSpoilt(oldest, legacy.source());
    }
    return oldest == null ? null : oldest.spoiler();
  }

  @Override
  Command start(Work marker, List<Command> after) {
    Progress own = progress;
    if (own == null) {
      return marker.start(after);
    }
    findSpoilers();
    Command first = null;
    Command last = null;
    int known = 0;
    boolean measured = scheduler.profiler.isOn();
    boolean smooth =
        !measured
            && !scheduler.synchronous
            && !own.plan.waitsOnHost
            && spoilers.length + failures.length == 0;
    for (int i = 0; i < count; i++) {
      int next =
          smooth && first != null
              ? own.plan.queue.backend().startMany(own.works, i, own.commands)
              : i;
      if (next > i) {
        i = next - 1;
        last = own.commands[i];
        continue;
      }
      Work work = own.works[i];
      // Such work writes to the host, so it must learn of a fault first.
      while (known < i
          && (scheduler.synchronous
              || (own.plan.waitsOnHost && work != null && work.waitsOnHost()))) {
        takeOutcome(known++);
      }
      // A kernel could loop for ever on what a fault left behind.
      if (!inherits(i) && work != null) {
        Sample sample = measured ? sample(work) : null;
        last = work.start(first == null ? after : List.of());
        first = first == null ? last : first;
        own.commands[i] = last;
        own.samples[i] = sample;
        if (sample != null) {
          sample.issued();
        }
      }
    }
    if (first == null || last == null) {
      return marker.start(after);
    }
    // The last step must keep its own times.
    return own.plan.queue.profiling() ? marker.start(List.of()).since(first) : last;
  }

  /** Works out the outcome of each step, and gives the first failure. */
  @Override
  @Nullable Failure fault(@Nullable Failure broken) {
    Progress own = progress;
    if (own == null) {
      failures = new Failure[count];
      Arrays.fill(failures, broken);
      return broken;
    }
    findSpoilers();
    Failure first = null;
    for (int i = 0; i < count; i++) {
      takeOutcome(i);
      if (broken != null && failureOf(i) == null) {
        fail(i, broken);
      }
      remember(failureOf(i));
      first = first == null ? failureOf(i) : first;
    }
    progress = null;
    spoilers = new Source[0];
    own.plan.release();
    return first;
  }

  private void findSpoilers() {
    for (Legacy legacy : progress().legacies) {
      if (legacy.source().spoiler() != null) {
        spoilers = spoilers.length == 0 ? new Source[count] : spoilers;
        List<Integer> heirs = legacy.heirs();
        for (int heir : heirs == null ? IntStream.range(0, count).boxed().toList() : heirs) {
          spoilers[heir] = Source.olderSpoilt(spoilers[heir], legacy.source());
        }
      }
    }
  }

  /** Gives a step the failure of the oldest work that is known to have spoilt it, if any. */
  private boolean inherits(int step) {
    if (spoilers.length == 0 && failures.length == 0) {
      return false;
    }
    Source outside = spoilers.length == 0 ? null : spoilers[step];
    Failure found = outside == null ? null : outside.spoiler();
    int[] sources = progress().plan.steps[step].sources();
    for (int i = 0; found == null && failures.length > 0 && i < sources.length; i++) {
      found = failures[sources[i]];
    }
    if (found != null) {
      fail(step, found);
    }
    return found != null;
  }

  /** Waits for a step, after those before it. */
  private void takeOutcome(int step) {
    Progress own = progress();
    Command command = own.commands[step];
    if (command != null) {
      own.commands[step] = null;
      Failure broken = null;
      try {
        command.await();
      } catch (RuntimeException e) {
        broken = Failure.of(e);
      }
      Failure fault = faultOf(command, Objects.requireNonNull(own.works[step]));
      if (broken != null || fault != null) {
        fail(step, broken != null ? broken : Objects.requireNonNull(fault));
      }
      Sample sample = own.samples[step];
      if (sample != null) {
        sample.done(timesIfKnown(command));
      }
    }
    inherits(step);
  }

  private void fail(int step, Failure failure) {
    failures = failures.length == 0 ? new Failure[count] : failures;
    failures[step] = failure;
  }

  private @Nullable Failure failureOf(int step) {
    return failures.length == 0 ? null : failures[step];
  }

  private Progress progress() {
    return Objects.requireNonNull(progress);
  }
}
