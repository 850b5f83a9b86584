package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.backend.Backend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives every launch that can have it the merge that {@code kiln.merge} names, to test that. */
final class ForcedMerges {
  static final String PROPERTY = "kiln.merge";

  /** After this many plans that are fitted to their launches comes one that fits all. */
  private static final int MOST_FITTED = 2;

  private final LinkedKernel kernel;
  private final Map<List<?>, List<LinkedVariants>> plans = new HashMap<>();

  ForcedMerges(LinkedKernel kernel) {
    this.kernel = kernel;
  }

  synchronized Choice apply(Choice plain, PreparedLaunch launch) {
    Merge merge = wanted().ofRank(launch.range().rank());
    var numbers = new LaunchNumbers(kernel, launch);
    List<LinkedVariants> made =
        plans.computeIfAbsent(
            List.of(launch.backend(), plain.variant(), merge), unused -> new ArrayList<>());
    if (made.stream().noneMatch(plan -> plan.suits(numbers))) {
      boolean fitted = made.size() < MOST_FITTED;
      plan(launch.backend(), numbers, fitted, merge)
          .or(() -> plan(launch.backend(), numbers, fitted, merge.unrolled(1)))
          .ifPresent(made::add);
    }
    return made.stream()
        .filter(plan -> plan.suits(numbers))
        .findFirst()
        .map(plain::merged)
        .orElse(plain);
  }

  private Optional<LinkedVariants> plan(
      Backend device, LaunchNumbers numbers, boolean fitted, Merge merge) {
    try {
      return kernel.planner.merged(
          device,
          fitted + " " + numbers,
          numbers,
          fitted ? numbers : leaf -> TermTable.NONE,
          merge);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Merge wanted() {
    String text = System.getProperty(PROPERTY, "");
    try {
      return Merge.parse(text);
    } catch (IllegalArgumentException e) {
      throw new KilnException(
          PROPERTY + " is '" + text + "', but must be like 4, 4x8, 4x2x2, 4x8u2 or 4s32", e);
    }
  }
}
