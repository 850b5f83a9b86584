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

  Groups(
      Launch launch,
      Code code,
      Map<Integer, Map<Integer, Object>> unpushed,
      @Nullable Partials partials) {
    this.launch = launch;
    this.partials = partials;
    boolean waits = code.waits;
    clock = new Clock(launch.range(), launch.kernel().grouped(), launch.kernel().subgroup(), waits);
    areas = new Areas(launch, code, clock, unpushed, partials == null ? null : partials.next);
    findings = new Findings(code, areas, clock);
    interpreter = new Interpreter(launch, code, areas, clock, findings);
    long[] slots = new long[code.slots];
    code.givens.values().forEach(given -> slots[given.slot()] = given.value().applyAsLong(launch));
    interpreter.run(code.setup.step, slots);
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
    Meeting reached = round(0);
    while (reached != null) {
      for (int first = 0; first < clock.size; first += clock.subgroup) {
        int end = Math.min(first + clock.subgroup, clock.size);
        reached.exchange().accept(Arrays.asList(frames).subList(first, end));
      }
      clock.nextRound(reached.orders());
      reached = round(reached.resume());
    }
  }

  /** Gives each item a turn, and returns where all wait, or null if all have ended. */
  private @Nullable Meeting round(int from) {
    Meeting reached = turn(0, from);
    for (int item = 1; item < clock.size; item++) {
      Meeting own = turn(item, from);
      if (!Objects.equals(own, reached)) {
        throw findings.missedBarrier(reached, own);
      }
    }
    return reached;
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
