package dev.kiln.compiler.sync;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Exchanges;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes a whole group reach every exchange, for devices on which an exchange is made of the group's
 * barriers. An item that would branch or jump past one notes where it is bound, and goes along
 * without doing anything until it gets there. A loop goes on while any subgroup is still in it.
 */
public final class Convergence {
  private final SyncPoints points;
  private final SyncPoints barriers;
  private final Stmt.Exchange lanes;

  /** The number of the jump that the item has taken, or 0 while it works. */
  private final Variable bound = new Variable("bound_for", Primitive.INT, true);

  private final Expr working = Build.binary(Operator.EQUAL, bound.get(), Build.ZERO);
  private final Map<Stmt, Expr> numbers = new HashMap<>();

  private Convergence(List<Stmt> body, Stmt.Exchange lanes) {
    this.lanes = lanes;
    points = new SyncPoints(body);
    barriers = SyncPoints.ofBarriers(body);
  }

  public static List<Stmt> apply(List<Stmt> given) {
    List<Stmt.Exchange> exchanges = Walk.statements(given, Stmt.Exchange.class);
    if (exchanges.isEmpty()) {
      return given;
    }
    List<Stmt> body = Walk.rewrite(given, s -> List.of(unshared(s)));
    var pass = new Convergence(body, exchanges.get(0));
    List<Stmt> start = body.stream().takeWhile(s -> !pass.points.contains(s)).toList();
    return Walk.concat(
        start,
        List.of(new Stmt.Declare(pass.bound, Build.ZERO)),
        pass.list(body.subList(start.size(), body.size())));
  }

  /** Sync points are known by identity, and a pass may have put one jump in several places. */
  private static Stmt unshared(Stmt statement) {
    return statement instanceof Stmt.Break jump
        ? new Stmt.Break(jump.label())
        : statement instanceof Stmt.Continue jump ? new Stmt.Continue(jump.label()) : statement;
  }

  private List<Stmt> list(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      if (i > 0
          && points.contains(statement)
          && statement instanceof Stmt.Loop loop
          && isFixed(body.get(i - 1), loop)) {
        result.addAll(work(body.subList(from, i - 1)));
        result.addAll(List.of(body.get(i - 1), loop.with(list(loop.body()), loop.unroll())));
        from = i + 1;
      } else if (barriers.contains(statement)
          || (points.contains(statement) && !statement.isJump())) {
        result.addAll(work(body.subList(from, i)));
        result.addAll(point(statement));
        from = i + 1;
      }
    }
    result.addAll(work(body.subList(from, body.size())));
    return result;
  }

  /** Whether a loop counts by constants alone, as those of sums do. It then needs no vote. */
  private static boolean isFixed(Stmt before, Stmt.Loop loop) {
    Stmt.Assign step = loop.counting();
    return step != null
        && before instanceof Stmt.Declare first
        && first.variable().equals(step.variable())
        && first.value() instanceof Expr.Literal
        && Walk.jumpsOut(loop.body()).isEmpty()
        && Walk.expressions(List.of(step, new Stmt.Evaluate(loop.test()))).stream()
            .allMatch(
                e ->
                    e instanceof Expr.Literal
                        || e instanceof Expr.Binary
                        || e.equals(step.variable().get()));
  }

  /** Statements without a sync point. Later ones use their variables. */
  private List<Stmt> work(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    List<Stmt> steps = new ArrayList<>();
    for (Stmt statement : body) {
      if (statement instanceof Stmt.Declare declare) {
        result.add(new Stmt.Declare(declare.variable(), null));
        declare
            .expressions()
            .forEach(value -> steps.add(new Stmt.Assign(declare.variable(), value)));
      } else {
        steps.add(statement);
      }
    }
    Set<Stmt> outward = Walk.jumpsOut(steps);
    var end = new Label("step");
    List<Stmt> noted =
        Walk.rewrite(
            steps,
            s ->
                s.isJump() && outward.contains(s)
                    ? List.of(take(s), new Stmt.Break(end))
                    : List.of(s));
    if (!steps.isEmpty()) {
      result.add(Build.when(working, new Stmt.Block(end, noted)));
    }
    return result;
  }

  private List<Stmt> point(Stmt statement) {
    if (statement instanceof Stmt.Exchange exchange) {
      List<Expr> operands =
          exchange.operands().stream()
              .map(e -> Build.select(working, e, Build.zero(e.type())))
              .toList();
      return List.of(
          new Stmt.Exchange(
              exchange.kind(),
              exchange.result(),
              exchange.scratch(),
              exchange.item(),
              exchange.width(),
              operands,
              exchange.trail()));
    } else if (statement instanceof Stmt.Block block) {
      return Walk.concat(
          List.of(new Stmt.Block(block.label(), list(block.body()))),
          arrive(new Stmt.Break(block.label())));
    } else if (statement instanceof Stmt.Loop loop) {
      return loop(loop);
    } else if (statement instanceof Stmt.If branch && !barriers.contains(branch)) {
      Stmt toOtherwise = new Stmt.Break(new Label("then"));
      Stmt toEnd = new Stmt.Break(new Label("if"));
      return Walk.concat(
          unless(branch.test(), toOtherwise),
          list(branch.then()),
          branch.otherwise().isEmpty() ? List.of() : unless(Build.FALSE, toEnd),
          arrive(toOtherwise),
          list(branch.otherwise()),
          arrive(toEnd));
    }
    // No item is on its way anywhere, since that would take it past a barrier.
    return List.of(statement.map(e -> e, this::list));
  }

  private List<Stmt> loop(Stmt.Loop loop) {
    Stmt leave = new Stmt.Break(loop.label());
    List<Stmt> head = list(loop.head());
    Expr test = loop.test();
    if (!barriers.contains(loop)) {
      var any = new Variable("any_working", Primitive.INT, true);
      head = Walk.concat(head, unless(test, leave), vote(any));
      test = Build.binary(Operator.NOT_EQUAL, any.get(), Build.ZERO);
    }
    List<Stmt> body = Walk.concat(list(loop.body()), arrive(new Stmt.Continue(loop.label())));
    return Walk.concat(
        List.of(new Stmt.Loop(loop.label(), head, test, body, list(loop.step()), loop.unroll())),
        arrive(leave));
  }

  private List<Stmt> vote(Variable any) {
    Memory scratch = lanes.scratch();
    var first = new Variable("first_lane", Primitive.INT, true);
    Stmt add =
        new Stmt.Assign(
            any, Build.binary(Operator.OR, any.get(), Build.load(scratch, first.get())));
    Stmt count =
        new Stmt.Block(
            new Label("vote"),
            Build.count(
                first,
                Build.ZERO,
                scratch.length(),
                Build.integer(lanes.width()),
                0,
                List.of(add)));
    return Walk.concat(
        List.of(new Stmt.Declare(any, Build.ZERO)),
        Exchanges.offer(
            scratch, lanes.item(), Build.select(working, Build.ONE, Build.ZERO), count, List.of()));
  }

  private List<Stmt> unless(Expr test, Stmt jump) {
    return List.of(
        Build.when(Build.binary(Operator.AND_THEN, working, Build.invert(test)), take(jump)));
  }

  private Stmt take(Stmt jump) {
    return new Stmt.Assign(
        bound, numbers.computeIfAbsent(jump, unused -> Build.integer(numbers.size() + 1)));
  }

  private List<Stmt> arrive(Stmt jump) {
    Expr number = numbers.get(jump);
    return number == null
        ? List.of()
        : List.of(
            Build.when(
                Build.binary(Operator.EQUAL, bound.get(), number),
                new Stmt.Assign(bound, Build.ZERO)));
  }
}
