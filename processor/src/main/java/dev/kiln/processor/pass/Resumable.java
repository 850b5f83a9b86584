package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Rewrites statements that are left at their calls, so that running them again goes on from there.
 * A variable holds the number of the call to go on from, and 0 while they run.
 */
public final class Resumable {
  public final Expr isRunning;

  private final Variable resume;
  private final Map<Stmt, Integer> numbers;
  private final Function<Stmt, List<Stmt>> call;

  /** The variables whose declarations a resumed call would skip, and those that replace them. */
  private final Map<Variable, Variable> hoisted = new LinkedHashMap<>();

  /**
   * The marks of the calls are numbered in order from 1, and the function gives the code of each.
   */
  public Resumable(Variable resume, Map<Stmt, Integer> numbers, Function<Stmt, List<Stmt>> call) {
    this.resume = resume;
    this.numbers = numbers;
    this.call = call;
    isRunning = Build.binary(Operator.EQUAL, resume.get(), Build.ZERO);
  }

  public List<Stmt> rewrite(List<Stmt> body) {
    return renamed(resumable(body, false));
  }

  /** What must come before the loop that runs the rewritten statements. */
  public List<Stmt> declarations() {
    return hoisted.values().stream()
        .<Stmt>map(variable -> new Stmt.Declare(variable, Build.zero(variable.type())))
        .toList();
  }

  /** The number of the last call among some statements, or 0. */
  private int last(List<Stmt> body) {
    return Walk.statements(body, Stmt.Effect.class).stream()
        .mapToInt(call -> numbers.getOrDefault(call, 0))
        .max()
        .orElse(0);
  }

  /** The same statements, of which a resumed call skips all that come before it. */
  private List<Stmt> resumable(List<Stmt> body, boolean callsFollow) {
    int end = callsFollow ? Integer.MAX_VALUE : last(body);
    List<Stmt> result = new ArrayList<>();
    List<Stmt> skipped = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      int last = last(List.of(statement));
      if (end == 0) {
        result.add(statement);
      } else if (last > 0) {
        result.add(new Stmt.If(isRunning, skipped, List.of()));
        skipped = new ArrayList<>();
        List<Stmt> inside = resumable(statement);
        result.addAll(
            last == end
                ? inside
                : List.of(
                    new Stmt.If(
                        Build.binary(Operator.LESS_EQUAL, resume.get(), Build.integer(last)),
                        inside,
                        List.of())));
        end = last == end ? 0 : end;
      } else if (statement instanceof Stmt.Declare declare) {
        hoisted.put(
            declare.variable(),
            new Variable(declare.variable().name(), declare.variable().type(), true));
        declare.expressions().stream()
            .map(value -> new Stmt.Assign(declare.variable(), value))
            .forEach(skipped::add);
      } else {
        skipped.add(statement);
      }
    }
    return Walk.concat(result, List.of(new Stmt.If(isRunning, skipped, List.of())));
  }

  private List<Stmt> resumable(Stmt statement) {
    if (statement instanceof Stmt.If branch) {
      Expr isInThen =
          Build.binary(Operator.LESS_EQUAL, resume.get(), Build.integer(last(branch.then())));
      return List.of(
          new Stmt.If(
              last(branch.then()) == 0
                  ? Build.binary(Operator.AND_THEN, isRunning, branch.test())
                  : last(branch.otherwise()) == 0
                      ? Build.binary(Operator.OR_ELSE, Build.invert(isRunning), branch.test())
                      : Build.select(isRunning, branch.test(), isInThen),
              resumable(branch.then(), false),
              resumable(branch.otherwise(), false)));
    } else if (statement instanceof Stmt.Loop inner) {
      boolean inStep = last(inner.step()) > 0;
      return List.of(
          new Stmt.Loop(
              inner.label(),
              resumable(inner.head(), inStep || last(inner.body()) > 0),
              Build.binary(Operator.OR_ELSE, Build.invert(isRunning), inner.test()),
              resumable(inner.body(), inStep),
              resumable(inner.step(), false),
              0));
    }
    return statement instanceof Stmt.Block
        ? List.of(statement.map(e -> e, nested -> resumable(nested, false)))
        : call.apply(statement);
  }

  private List<Stmt> renamed(List<Stmt> body) {
    UnaryOperator<Variable> name = variable -> hoisted.getOrDefault(variable, variable);
    return Walk.rewrite(
        Walk.rewriteExpressions(
            body, e -> e instanceof Expr.Get get ? name.apply(get.variable()).get() : e),
        s ->
            List.of(
                s instanceof Stmt.Assign assign
                    ? new Stmt.Assign(name.apply(assign.variable()), assign.value())
                    : s instanceof Stmt.Atomic atomic && atomic.result() != null
                        ? atomic.with(
                            name.apply(atomic.result()),
                            atomic.operation(),
                            atomic.operands(),
                            atomic.index())
                        : s));
  }
}
