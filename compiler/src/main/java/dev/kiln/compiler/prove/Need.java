package dev.kiln.compiler.prove;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The conditions that a claim rests on. Those about a loop counter form a cycle: its induction. */
final class Need {
  static final Need NONE = new Need(null, List.of(), true);

  private final @Nullable Term condition;
  private final List<Need> parts;
  private final boolean plausible;

  private Need(@Nullable Term condition, List<Need> parts, boolean plausible) {
    this.condition = condition;
    this.parts = parts;
    this.plausible = plausible;
  }

  static Need of(Term condition) {
    return condition.alwaysHolds() ? NONE : new Need(condition, List.of(), condition.mayHold());
  }

  /** A need whose conditions are known only at the end of a loop. */
  static Need open() {
    return new Need(null, new ArrayList<>(), true);
  }

  void close(Need step) {
    parts.add(step);
  }

  Need and(Need other) {
    return equals(NONE) || equals(other)
        ? other
        : other.equals(NONE)
            ? this
            : new Need(null, List.of(this, other), plausible && other.plausible);
  }

  /** Whether it can be met, as far as is known while loops are still open. */
  boolean isPlausible() {
    return plausible;
  }

  /**
   * Whether no condition in it fails a test. Needs in the set are known to pass, and more are
   * added.
   */
  boolean passes(Predicate<Term> test, Set<Need> passed, Consumer<Term> onSuccess) {
    Set<Need> seen = new LinkedHashSet<>();
    Deque<Need> open = new ArrayDeque<>(List.of(this));
    while (!open.isEmpty()) {
      Need next = open.pop();
      if (!next.plausible || (next.condition != null && !test.test(next.condition))) {
        return false;
      } else if (!passed.contains(next) && seen.add(next)) {
        open.addAll(next.parts);
      }
    }
    passed.addAll(seen);
    seen.stream().map(need -> need.condition).filter(Objects::nonNull).forEach(onSuccess);
    return true;
  }
}
