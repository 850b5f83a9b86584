package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Bounds the memory of a work-item that a driver cannot keep in registers. */
public final class PrivateSize {
  /** Larger variables count as arrays do, since each item needs its own across a barrier. */
  private static final int REGISTER_BYTES = 16;

  private PrivateSize() {}

  /** Its bytes, which may depend on specialised parameters. */
  public static Term of(Kernel kernel, Terms terms) {

    return Walk.accessed(kernel.body()).stream()
        .filter(memory -> memory.space() == Memory.Space.PRIVATE)
        .map(
            memory ->
                terms.mul(elements(memory, kernel, terms), terms.of(memory.element().bytes())))
        .reduce(terms.of(variableBytes(kernel)), terms::add);
  }

  /**
   * A driver for CPUs runs a group's items in turn, from one barrier to the next, and may treat a
   * loop as a barrier too. So it stores for each item every variable that is needed past either.
   */
  private static long variableBytes(Kernel kernel) {
    Map<Variable, Integer> declaredAfter = new HashMap<>();
    Set<Variable> stored = new HashSet<>();
    int pauses = 0;
    for (Stmt statement : Walk.statements(kernel.body())) {
      pauses += statement instanceof Stmt.Sync || statement instanceof Stmt.Loop ? 1 : 0;
      Deque<Expr> parts = new ArrayDeque<>(statement.expressions());
      while (!parts.isEmpty()) {
        Expr part = parts.remove();
        parts.addAll(part.operands());
        if (part instanceof Expr.Get get
            && declaredAfter.getOrDefault(get.variable(), 0) < pauses) {
          stored.add(get.variable());
        }
      }
      if (statement instanceof Stmt.Declare declare) {
        declaredAfter.put(declare.variable(), pauses);
        if (kernel.grouped() && declare.variable().type().bytes() > REGISTER_BYTES) {
          stored.add(declare.variable());
        }
      }
    }
    return stored.stream().mapToLong(variable -> variable.type().bytes()).sum();
  }

  /** Where the analysis cannot follow a length, it counts as the longest that is allowed. */
  private static Term elements(Memory memory, Kernel kernel, Terms terms) {
    var bounds = new Bounds(terms);
    var state = new State();
    var evaluator = new Evaluator(bounds, new Givens(bounds, kernel, unused -> false));
    Bound length = bounds.high(evaluator.value(memory.length(), state), state);
    List<Term> conditions = new ArrayList<>();
    Term followed =
        length.need().passes(unused -> true, new HashSet<>(), conditions::add)
            ? conditions.stream().reduce(terms.of(1), terms::min)
            : terms.of(0);
    Term most = terms.of(memory.mostPrivateElements());
    Term unknown = terms.mul(most, terms.eq(followed, terms.of(0)));
    return terms.min(most, terms.max(length.term(), unknown));
  }
}
