package dev.kiln.runtime.check;

import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Launch;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs the groups of one launch, one after another, and their items in turns. */
final class Groups {
  private final Launch launch;
  private final Clock clock;
  private final Findings findings;
  private final Areas areas;
  private final Interpreter interpreter;
  private final @Nullable Partials partials;

  /** The slots of each item of a group. Items that never wait share one set. */
  private final long[][] frames;

  /** Where each subgroup waits, or null if it has ended. */
  private final @Nullable Meeting[] waiting;

  Groups(
      Launch launch,
      Code code,
      Map<Integer, Map<Integer, Object>> unpushed,
      @Nullable Partials partials,
      Interpreter.Listener listener) {
    this.launch = launch;
    this.partials = partials;
    boolean waits = code.waits;
    clock = new Clock(launch.range(), launch.kernel().grouped(), launch.kernel().subgroup(), waits);
    areas = new Areas(launch, code, clock, unpushed, partials == null ? null : partials.next);
    findings = new Findings(code, areas, clock);
    interpreter = new Interpreter(launch, code, areas, clock, findings, listener);
    long[] slots = new long[code.slots];
    code.givens.values().forEach(given -> slots[given.slot()] = given.value().applyAsLong(launch));
    interpreter.run(code.setup.step, slots);
    waiting = new Meeting[(clock.size - 1) / clock.subgroup + 1];
    frames = new long[waits ? clock.size : 1][];
    Arrays.setAll(frames, unused -> slots.clone());
  }

  /** Returns the first fault or finding, if there is one. */
  @Nullable Fault run() {
    try {
      while (clock.nextGroup()) {
        areas.zeroLocalMemory();
        runGroup();
      }
      if (partials != null) {
        partials.store(launch.result());
      }
      return null;
    } catch (Stop stop) {
      return stop.fault;
    } catch (RuntimeException | AssertionError e) {
      // The user's own Java runs here too: constructors of records, and a reduction's combiner.
      return new Fault.Thrown(clock.indexes(clock.now()), e);
    }
  }

  private void runGroup() {
    for (int subgroup = 0; subgroup < waiting.length; subgroup++) {
      runSubgroup(subgroup, 0);
    }
    for (boolean apart = isApart(); apart || allWait(); apart = isApart()) {
      clock.nextRound();
      for (int subgroup = 0; subgroup < waiting.length; subgroup++) {
        Meeting reached = waiting[subgroup];
        if (reached != null && reached.isOfSubgroup() == apart) {
          int first = subgroup * clock.subgroup;
          reached.exchange().accept(Arrays.asList(frames).subList(first, first + clock.subgroup));
          clock.pass(subgroup, reached.kind());
          runSubgroup(subgroup, reached.resume());
        }
      }
    }
  }

  /** Whether some subgroup can go on without the others. */
  private boolean isApart() {
    for (Meeting reached : waiting) {
      if (reached != null && reached.isOfSubgroup()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the group waits at one place, and has not ended. */
  private boolean allWait() {
    for (int subgroup = 1; subgroup < waiting.length; subgroup++) {
      if (!Objects.equals(waiting[subgroup], waiting[0])) {
        clock.turnOf(subgroup * clock.subgroup);
        throw findings.missedBarrier(0, waiting[0], waiting[subgroup]);
      }
    }
    return waiting[0] != null;
  }

  /** Gives each of its lanes a turn. */
  private void runSubgroup(int subgroup, int from) {
    int first = subgroup * clock.subgroup;
    waiting[subgroup] = turn(first, from);
    for (int item = first + 1; item < Math.min(first + clock.subgroup, clock.size); item++) {
      Meeting own = turn(item, from);
      if (!Objects.equals(own, waiting[subgroup])) {
        throw findings.missedBarrier(first, waiting[subgroup], own);
      }
    }
  }

  private @Nullable Meeting turn(int item, int from) {
    long[] slots = frames[frames.length == 1 ? 0 : item];
    clock.turnOf(item);
    if (from == 0) {
      clock.identify(slots);
    }
    Meeting reached = interpreter.run(from, slots);
    if (partials != null) {
      partials.take();
    }
    return reached;
  }
}
