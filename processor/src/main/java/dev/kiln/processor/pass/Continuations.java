package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds what the body of a recursive method still needs after each of its calls. */
public final class Continuations {
  private final Predicate<Stmt> isCall;
  private final Set<Object> made;
  private final Set<Variable> own;
  private final Map<Stmt, Set<Object>> needed = new HashMap<>();

  /** What follows each block, up to the end of the body. */
  private final Map<Label, List<Stmt>> after = new HashMap<>();

  private Continuations(List<Stmt> body, Predicate<Stmt> isCall, Set<Object> made) {
    this.isCall = isCall;
    this.made = made;
    own = Walk.declared(body);
  }

  /**
   * For each call but the tail calls, the body's own variables and private memories that hold a
   * value before it and are read after it.
   */
  public static Map<Stmt, Set<Object>> of(
      List<Stmt> body, Predicate<Stmt> isCall, Set<Object> made) {
    var continuations = new Continuations(body, isCall, made);
    continuations.walk(body, new LinkedHashSet<>(), List.of());
    return continuations.needed;
  }

  /** The rest holds all that may run later. A loop in it stands for its further iterations. */
  private void walk(List<Stmt> body, Set<Object> outer, List<Stmt> rest) {
    Set<Object> set = new LinkedHashSet<>(outer);
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      List<Stmt> one = List.of(statement);
      if (Walk.statements(one).stream().anyMatch(isCall)) {
        List<Stmt> next = Walk.concat(body.subList(i + 1, body.size()), rest);
        if (statement instanceof Stmt.Loop loop) {
          note(one, set);
          // Its own variables are set anew before a further iteration reads them.
          List<Stmt> again = Walk.concat(without(Walk.declared(one), loop), next);
          Set<Object> inside = new LinkedHashSet<>(set);
          walk(
              loop.head(),
              inside,
              Walk.concat(
                  List.of(new Stmt.Evaluate(loop.test())), loop.body(), loop.step(), again));
          for (Stmt each : loop.head()) {
            declare(each, inside);
            note(List.of(each), inside);
          }
          Set<Object> atStep = new LinkedHashSet<>(inside);
          note(loop.body(), atStep);
          walk(loop.body(), inside, Walk.concat(loop.step(), again));
          walk(loop.step(), atStep, again);
        } else if (statement instanceof Stmt.Block block) {
          after.put(block.label(), next);
          walk(block.body(), set, next);
        } else if (statement instanceof Stmt.If) {
          statement.bodies().forEach(side -> walk(side, set, next));
        } else if (!onlyReturns(next)) {
          Set<Object> read = new HashSet<>(Walk.read(next));
          Walk.expressions(next, Expr.Get.class).forEach(get -> read.add(get.variable()));
          needed.put(
              statement,
              set.stream()
                  .filter(read::contains)
                  .collect(Collectors.toCollection(LinkedHashSet::new)));
        }
      }
      declare(statement, set);
      note(one, set);
    }
  }

  private static List<Stmt> without(Set<Variable> variables, Stmt.Loop loop) {
    return Walk.rewriteExpressions(
        List.of(loop),
        e ->
            e instanceof Expr.Get get && variables.contains(get.variable())
                ? Build.zero(e.type())
                : e);
  }

  private static void declare(Stmt statement, Set<Object> set) {
    if (statement instanceof Stmt.Declare declare && declare.value() != null) {
      set.add(declare.variable());
    }
  }

  private void note(List<Stmt> statements, Set<Object> set) {
    Walk.written(statements).stream().filter(made::contains).forEach(set::add);
    Set<Variable> inner = Walk.declared(statements);
    Walk.assigned(statements).stream()
        .filter(variable -> own.contains(variable) && !inner.contains(variable))
        .forEach(set::add);
  }

  /** Whether the statements do no more than hand on the result of the call. */
  private boolean onlyReturns(List<Stmt> statements) {
    Map<Variable, Expr> values = new HashMap<>();
    Deque<Stmt> rest = new ArrayDeque<>(statements);
    while (!rest.isEmpty()) {
      Stmt next = rest.remove();
      Variable target =
          next instanceof Stmt.Declare declare
              ? declare.variable()
              : next instanceof Stmt.Assign assign ? assign.variable() : null;
      if (next instanceof Stmt.Break leave && after.containsKey(leave.label())) {
        rest = new ArrayDeque<>(after.get(leave.label()));
      } else if (target != null && next.expressions().stream().allMatch(Expr::isAtom)) {
        next.expressions()
            .forEach(
                value ->
                    values.put(
                        target,
                        value instanceof Expr.Get get
                            ? values.getOrDefault(get.variable(), value)
                            : value));
      } else {
        return false;
      }
    }
    return values.entrySet().stream()
        .allMatch(
            entry -> own.contains(entry.getKey()) || entry.getValue().equals(entry.getKey().get()));
  }
}
