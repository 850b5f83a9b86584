package dev.kiln.runtime.tune;

import dev.kiln.Range;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.merge.SharedLoads;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The order in which candidates are tried. Each step changes one thing about the best so far. A
 * merge takes a driver seconds to build, so the likeliest comes first, and the others only where
 * the best so far points to them.
 */
final class Search {
  private static final List<String> GROUPS =
      List.of(
          "32 64 128 256",
          "32x4 32x8 128x1 128x2 16x8 8x16 8x8 4x32",
          "32x4x1 32x2x2 32x4x2 128x1x1 128x2x1");

  /** For each rank, the merges of a kernel that sees its group. */
  private static final List<String> GROUPED = List.of("4 2", "1x4 2x4 2x2", "1x1x4 1x2x2");

  /** Four turns of a loop load a vector. */
  private static final int UNROLL = 4;

  /** More copies of a loop's body than this only fill the registers. */
  private static final int MOST_COPIES = 64;

  /** The items that a GPU runs as one. */
  private static final int LEAST_GROUP = 32;

  private final Range range;
  private final long fewestItems;
  private final List<UnaryOperator<Candidate>> steps = new ArrayList<>();

  Search(Range range, long fewestItems) {
    this.range = range;
    this.fewestItems = fewestItems;
    Predicate<Merge> always = best -> true;
    if (range.hasGroup()) {
      Stream.of(GROUPED.get(range.rank() - 1).split(" ", -1))
          .forEach(shape -> merge(shape, always));
    } else if (range.rank() == 1) {
      merge("4", always);
      merge("4s32", best -> best.unroll() < UNROLL);
    } else if (range.rank() == 2) {
      merge("4x4", always);
      merge("4x8", best -> best.lanes() > 1 && best.unroll() == UNROLL);
      merge("8x8", best -> best.lanes() > 1 && best.unroll() == UNROLL);
      merge("4x4s32", best -> range.size(0) % SharedLoads.WIDTH != 0);
      merge("1x8", best -> best.lanes() <= 16);
      merge("4x1", best -> best.lanes() <= 16);
    } else {
      merge("4x2x2", always);
      merge("1x1x8", always);
      merge("4x4", best -> best.unroll() == UNROLL);
      merge("4x1", best -> best.x() == 1);
    }
    merge("1", best -> best.isNone() || (best.unroll() == UNROLL && range.rank() == 1));
    for (int turns : List.of(16, 32)) {
      steps.add(
          best ->
              best.merge().lanes() * turns > MOST_COPIES
                  ? best
                  : new Candidate(best.merge().unrolled(turns), best.group()));
    }
    for (String group :
        range.hasGroup() ? new String[0] : GROUPS.get(range.rank() - 1).split(" ", -1)) {
      steps.add(best -> new Candidate(best.merge(), Candidate.group(group)));
    }
    // The first merge is built already, and may have lost only for its group.
    steps.add(steps.get(0));
  }

  private void merge(String shape, Predicate<Merge> promising) {
    Merge merge = Merge.parse(shape).unrolled(UNROLL);
    boolean fits =
        (merge.lanes() == 1 || range.count() / merge.lanes() >= fewestItems)
            && (!range.hasGroup()
                || range.group(0) * range.group(1) * range.group(2) / merge.lanes() >= LEAST_GROUP)
            && IntStream.range(0, range.rank())
                .allMatch(d -> merge.factor(d) * merge.spacing(d) <= range.size(d));
    steps.add(
        best -> fits && promising.test(best.merge()) ? new Candidate(merge, best.group()) : best);
  }

  int length() {
    return steps.size();
  }

  /** The candidate of a step, which is the best itself if the step has none. */
  Candidate step(int number, Candidate best) {
    return steps.get(number).apply(best);
  }
}
