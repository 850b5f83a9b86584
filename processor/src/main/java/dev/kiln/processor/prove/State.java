package dev.kiln.processor.prove;

import dev.kiln.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;

/** What is known at one point of a kernel, on every path that reaches it. */
final class State {
  final Map<Variable, Known> variables = new LinkedHashMap<>();
  final Map<Atom, Bound> lows = new HashMap<>();
  final Map<Atom, Bound> highs = new HashMap<>();
  final List<Known> facts = new ArrayList<>();

  /** Results by operation and operands, so that an expression written twice is one atom. */
  final Map<List<Object>, Known> results = new HashMap<>();

  /** The tests that have held on the way here, of those that the host can work out. */
  final Set<Truth> path = new LinkedHashSet<>();

  /** The boolean variables that never change, and that the host can work out. */
  final Map<Variable, Truth> truths = new HashMap<>();

  State copy() {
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
