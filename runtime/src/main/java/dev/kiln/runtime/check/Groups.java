package dev.kiln.runtime.check;

import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Job;
import dev.kiln.runtime.layout.Scalars;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the groups of one launch, one after another, and their items in turns. */
final class Groups {
  private final Job job;
  private final Listing listing;
  private final Clock clock;
  private final Findings findings;
  private final Areas areas;
  private final Machine machine;
  private final @Nullable Partials partials;

  /** The registers of each item of a group. Items that never wait share one set. */
  private final long[][] frames;

  Groups(
      Job job,
      Listing listing,
      Map<Integer, Map<Integer, Object>> unpushed,
      @Nullable Partials partials) {
    this.job = job;
    this.listing = listing;
    this.partials = partials;
    boolean waits = listing.waits();
    clock = new Clock(job.range(), job.kernel().grouped(), job.kernel().subgroup(), waits);
    areas = new Areas(job, listing, clock, unpushed, partials == null ? null : partials.next);
    findings = new Findings(listing, areas, clock);

    machine = new Machine(job, listing, areas, clock, new Watcher(findings));
    long[] registers = new long[listing.registers()];
    listing.givens().forEach((word, register) -> registers[register] = given(word));
    machine.run(Listing.SETUP, registers);
    frames = new long[waits ? clock.size : 1][];
    Arrays.setAll(frames, unused -> registers.clone());
  }

  /** Returns the first fault or finding, if there is one. */
  @Nullable Fault run() {
    try {
      while (clock.nextGroup()) {
        areas.zeroLocalMemory();
        runGroup();
      }
      if (partials != null) {
        partials.store(job.result());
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
    int from = Listing.BODY;
    while (true) {
      Instruction reached = null;
      int next = 0;
      for (int item = 0; item < clock.size; item++) {
        int stop = turn(item, from);
        Instruction own = listing.code().get(stop);
        if (reached == null) {
          reached = own;
          next = stop + 1;
        } else if (stop + 1 != next && (own.op.waits() || reached.op.waits())) {
          throw findings.missedBarrier(reached, own);
        }
      }
      if (reached == null || !reached.op.waits()) {
        return;
      }
      pass(reached);
      from = next;
    }
  }

  private int turn(int item, int from) {
    long[] registers = frames[frames.length == 1 ? 0 : item];
    clock.turnOf(item);
    if (from == Listing.BODY) {
      clock.identify(registers);
    }
    int stop = machine.run(from, registers);
    if (partials != null) {
      partials.take();
    }
    return stop;
  }

  /** Does what the items have met for. */
  private void pass(Instruction step) {
    if (step.op == Op.SHUFFLE || step.op == Op.BALLOT) {
      long[] offered = new long[clock.subgroup];
      for (int first = 0; first < clock.size; first += offered.length) {
        int votes = 0;
        for (int lane = 0; lane < offered.length; lane++) {
          offered[lane] = frames[first + lane][step.b];
          votes |= (int) offered[lane] << lane;
        }
        for (int lane = 0; lane < offered.length; lane++) {
          long[] own = frames[first + lane];
          own[step.a] = step.op == Op.BALLOT ? votes : offered[(int) own[step.c]];
        }
      }
    }
    clock.nextRound(step.op);
  }

  /** A constant, the length of an input, or the bits of an input or of one of its components. */
  private long given(String word) {
    String rest = word.substring(1);
    if (word.startsWith("#")) {
      return Long.parseLong(rest);
    } else if (word.startsWith("n")) {
      return job.length(Integer.parseInt(rest));
    }
    List<Integer> path = Arrays.stream(rest.split("\\.", -1)).map(Integer::valueOf).toList();
    return Scalars.bits(Scalars.at(job.value(path.get(0)), path.subList(1, path.size())));
  }
}
