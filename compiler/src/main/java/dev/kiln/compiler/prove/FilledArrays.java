package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Removes the null checks of a private array of records, once a loop has set all its elements. */
final class FilledArrays {
  private static final int PRESENT = 1;

  private final Definitions names;

  /** The variables that hold an element which is not null. */
  private final Set<Expr> present = new HashSet<>();

  private FilledArrays(List<Stmt> body) {
    names = new Definitions(body);
  }

  static List<Stmt> apply(List<Stmt> body) {
    return Walk.read(body).stream().anyMatch(FilledArrays::suits)
        ? new FilledArrays(body).list(body, Set.of())
        : body;
  }

  private static boolean suits(Memory memory) {
    return memory.space() == Memory.Space.PRIVATE
        && memory.element() instanceof RecordType record
        && record.isNullable();
  }

  private List<Stmt> list(List<Stmt> body, Set<Memory> before) {
    Set<Memory> filled = new HashSet<>(before);
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      forgetNulled(List.of(statement), filled);
      Stmt done =
          statement.map(
              value -> value.rewrite(e -> simplify(e, filled)), nested -> list(nested, filled));
      if (statement instanceof Stmt.Declare declare && !declare.variable().mutable()) {
        // Each copy of some code declares the same variables.
        present.remove(declare.variable().get());

        if (declare.value() instanceof Expr.Load load && filled.contains(load.memory())) {
          present.add(declare.variable().get());
        }
      } else if (statement instanceof Stmt.Loop loop
          && !result.isEmpty()
          && result.get(result.size() - 1) instanceof Stmt.Declare counter) {
        filled.addAll(filledBy(counter, loop));
      }
      result.add(done);
    }
    return result;
  }

  private Expr simplify(Expr value, Set<Memory> filled) {
    if (value instanceof Expr.Component part
        && part.position() == PRESENT
        && (present.contains(part.record())
            || (part.record() instanceof Expr.Load load
                && filled.contains(load.memory())
                && !load.canFault()))) {
      return Build.TRUE;
    }
    return value instanceof Expr.Checked check && check.limit().equals(Build.TRUE)
        ? check.value()
        : value;
  }

  /** The arrays that a loop sets from the first element to the last. */
  private Set<Memory> filledBy(Stmt.Declare counter, Stmt.Loop loop) {
    Expr at = counter.variable().get();
    if (!Build.ZERO.equals(counter.value())
        || !(loop.test() instanceof Expr.Binary test
            && test.operator() == Operator.LESS
            && test.left().equals(at))
        || !new Stmt.Assign(counter.variable(), Build.binary(Operator.ADD, at, Build.ONE))
            .equals(loop.counting())
        || Walk.jumpsOut(loop.body()).stream()
            .anyMatch(jump -> jump instanceof Stmt.Break || jump instanceof Stmt.Continue)) {
      return Set.of();
    }
    Set<Memory> filled = new HashSet<>();
    for (Stmt statement : loop.body()) {
      if (statement instanceof Stmt.Store store
          && suits(store.memory())
          && names.source(store.index()).equals(at)
          && names.source(test.right()).equals(store.memory().length())) {
        filled.add(store.memory());
      }
    }
    forgetNulled(loop.body(), filled);
    return filled;
  }

  private static void forgetNulled(List<Stmt> body, Set<Memory> filled) {
    for (Stmt statement : filled.isEmpty() ? List.<Stmt>of() : Walk.statements(body)) {
      if (statement instanceof Stmt.Store store && !isRecord(store.value())) {
        filled.remove(store.memory());
      }
    }
  }

  private static boolean isRecord(Expr element) {
    return element instanceof Expr.Construct made
        && made.type().isNullable()
        && made.operands().get(PRESENT).equals(Build.TRUE);
  }
}
