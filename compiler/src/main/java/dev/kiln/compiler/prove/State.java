package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** What is known at one point of a kernel, on every path that reaches it. */
final class State {
  /** Each branch copies the state, so one without a bound would make long kernels quadratic. */
  private static final int MOST_ENTRIES = 512;

  final Map<Variable, Known> variables = new LinkedHashMap<>();
  final Map<Atom, Bound> lows = new LinkedHashMap<>();
  final Map<Atom, Bound> highs = new LinkedHashMap<>();
  final List<Known> facts = new ArrayList<>();

  /** Results by operation and operands, so that an expression written twice is one atom. */
  final Map<List<Object>, Known> results = new LinkedHashMap<>();

  /** The tests that have held on the way here, of those that the host can work out. */
  final Set<Truth> path = new LinkedHashSet<>();

  /** The boolean variables that never change, and that the host can work out. */
  final Map<Variable, Truth> truths = new LinkedHashMap<>();

  State copy() {
    Stream.of(
            variables.keySet(),
            lows.keySet(),
            highs.keySet(),
            results.keySet(),
            path,
            truths.keySet())
        .forEach(State::trim);
    var copy = new State();
    copy.path.addAll(path);
    copy.truths.putAll(truths);
    copy.variables.putAll(variables);
    copy.lows.putAll(lows);
    copy.highs.putAll(highs);
    copy.facts.addAll(facts);
    copy.results.putAll(results);
    return copy;
  }

  /**
   * Forgetting only keeps a check. The oldest entries concern indexes and arguments, and the newest
   * the code at hand, so those between go.
   */
  private static void trim(Set<?> entries) {
    if (entries.size() > MOST_ENTRIES) {
      int kept = MOST_ENTRIES / 4;
      entries.stream()
          .skip(kept)
          .limit(entries.size() - 2L * kept)
          .toList()
          .forEach(entries::remove);
    }
  }

  /** Forgets what another state does not know too, apart from variables. */
  void intersect(State other, Bounds bounds) {
    widen(lows, other.lows, (a, b) -> bounds.both(a, b, true, false));
    widen(highs, other.highs, (a, b) -> bounds.both(a, b, false, false));
    results.entrySet().retainAll(other.results.entrySet());
    facts.retainAll(other.facts);
    path.retainAll(other.path);
    truths.entrySet().retainAll(other.truths.entrySet());
  }

  private static void widen(
      Map<Atom, Bound> own, Map<Atom, Bound> other, BinaryOperator<Bound> both) {
    own.keySet().retainAll(other.keySet());
    own.replaceAll((atom, bound) -> both.apply(bound, Objects.requireNonNull(other.get(atom))));
  }
}
