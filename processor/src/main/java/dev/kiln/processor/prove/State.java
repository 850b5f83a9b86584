package dev.kiln.processor.prove;

import dev.kiln.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is known at one point of a kernel, on every path that reaches it. */
final class State {
  final Map<Variable, Known> variables = new LinkedHashMap<>();
  final Map<Atom, Bound> lows = new HashMap<>();
  final Map<Atom, Bound> highs = new HashMap<>();
  final List<Known> facts = new ArrayList<>();

  /** Results by operation and operands, so that an expression written twice is one atom. */
  final Map<List<Object>, Known> results = new HashMap<>();

  State copy() {
    var copy = new State();
    copy.variables.putAll(variables);
    copy.lows.putAll(lows);
    copy.highs.putAll(highs);
    copy.facts.addAll(facts);
    copy.results.putAll(results);
    return copy;
  }

  /** Forgets what another state does not know too, apart from variables. */
  void intersect(State other) {
    lows.entrySet().retainAll(other.lows.entrySet());
    highs.entrySet().retainAll(other.highs.entrySet());
    results.entrySet().retainAll(other.results.entrySet());
    facts.retainAll(other.facts);
  }
}
