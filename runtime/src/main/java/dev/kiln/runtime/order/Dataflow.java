package dev.kiln.runtime.order;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * Follows the elements through the steps of a recording. It tells which steps each one can inherit
 * a fault from, and what other work can see of them all, so that a run is ordered as one operation.
 */
final class Dataflow {
  /** The step that stands for all work before a run. */
  private static final int OUTSIDE = -1;

  /** Elements that a run finds as they were before it, and the steps that inherit their faults. */
  record Entering(Use use, List<Integer> heirs) {}

  /** What a step leaves for work after the run to wait for. */
  record Leaving(Use use, int step) {}

  /** The last writer of some elements. It spoils them unless they have been discarded since. */
  private record Written(int from, int to, int step, Use.Mode mode, boolean spoils)
      implements Intervals.Interval {
    Written part(int first, int end, boolean stillSpoils) {
      return new Written(Math.max(from, first), Math.min(to, end), step, mode, stillSpoils);
    }
  }

  private final Map<Allocation, Intervals<Written>> writers = new LinkedHashMap<>();
  private final Map<Use, List<Integer>> entering = new LinkedHashMap<>();

  /** Adds a step, and tells it the earlier ones whose faults it inherits. */
  void add(int step, List<Use> uses, IntConsumer sources) {
    for (Use use : uses) {
      for (Written last : writersOf(use.allocation()).overlapping(use)) {
        boolean inherits = last.spoils() && use.mode().inheritsFaults();
        if (last.step() == OUTSIDE) {
          Written part = last.part(use.from(), use.to(), true);
          var found = new Use(use.allocation(), part.from(), part.to(), use.mode());
          List<Integer> heirs = entering.computeIfAbsent(found, unused -> new ArrayList<>(1));
          if (inherits) {
            heirs.add(step);
          }
        } else if (inherits) {
          sources.accept(last.step());
        }
      }
    }
    for (Use use : uses) {
      if (use.mode().writes() && use.from() < use.to()) {
        cut(use.allocation(), use.from(), use.to());
        writersOf(use.allocation()).add(new Written(use.from(), use.to(), step, use.mode(), true));
      }
    }
  }

  void discard(Use use) {
    for (Written last : cut(use.allocation(), use.from(), use.to())) {
      writersOf(use.allocation()).add(last.part(use.from(), use.to(), false));
    }
  }

  List<Entering> entering() {
    var all = new ArrayList<Entering>();
    entering.forEach((use, heirs) -> all.add(new Entering(use, heirs)));
    return all;
  }

  /** The reads of elements that no step writes, and then the last write of each other element. */
  List<Leaving> leaving() {
    var all = new ArrayList<Leaving>();
    for (Use use : entering.keySet()) {
      if (!use.mode().writes()
          && writersOf(use.allocation()).overlapping(use).stream()
              .anyMatch(last -> last.step() == OUTSIDE)) {
        all.add(new Leaving(use, 0));
      }
    }
    writers.forEach(
        (allocation, written) ->
            written.forEach(
                last -> {
                  if (last.step() != OUTSIDE) {
                    var use = new Use(allocation, last.from(), last.to(), last.mode());
                    all.add(new Leaving(use, last.step()));
                  }
                }));
    return all;
  }

  /** The elements that are discarded, and not written afterwards. */
  List<Use> discarded() {
    var all = new ArrayList<Use>();
    writers.forEach(
        (allocation, written) ->
            written.forEach(
                last -> {
                  if (!last.spoils()) {
                    all.add(new Use(allocation, last.from(), last.to(), last.mode()));
                  }
                }));
    return all;
  }

  private Intervals<Written> writersOf(Allocation allocation) {
    return writers.computeIfAbsent(
        allocation,
        unused -> {
          var written = new Intervals<Written>();
          int count = allocation.storage().count();
          if (count > 0) {
            written.add(new Written(0, count, OUTSIDE, Use.Mode.READ, true));
          }
          return written;
        });
  }

  /** Takes some positions out of the entries, and gives those that had any, as they were. */
  private List<Written> cut(Allocation allocation, int from, int to) {
    Intervals<Written> written = writersOf(allocation);
    var found = new ArrayList<Written>();
    written.removeIf(from, to, found::add);
    for (Written last : found) {
      if (last.from() < from) {
        written.add(last.part(0, from, last.spoils()));
      }
      if (to < last.to()) {
        written.add(last.part(to, Integer.MAX_VALUE, last.spoils()));
      }
    }
    return found;
  }
}
