package dev.kiln.compiler.sync;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns faults into reports and jumps.
 *
 * <p>An item that faults before a barrier cannot just return. It skips its work up to the next sync
 * point, where the group votes and leaves together. A vote uses two flags in turn, so that a quick
 * item's next vote cannot disturb a slow item's reading of this one.
 *
 * <p>Where subgroups go their own ways, the lanes of each vote first. A subgroup with a fault then
 * fails as one, and skips to the group's next vote.
 */
public final class Votes {
  private static final Memory FLAGS =
      new Memory(
          -3, "group_failed", Primitive.INT, Memory.Space.LOCAL, -1, List.of(Build.integer(2)));

  /** The fault of a whole subgroup, which one of its lanes has reported. */
  private static final Stmt.Fault REPORTED =
      new Stmt.Fault(new Site(-1, "", Site.Message.NONE, "", List.of()), Build.ZERO, Build.ZERO);

  private final SyncPoints points;

  /** Any exchange of the kernel if the voters are lanes, and null if they are the group. */
  private final Stmt.@Nullable Exchange lanes;

  private final Variable failed = new Variable("failed", Primitive.BOOLEAN, true);
  private final Variable turn = new Variable("turn", Primitive.INT, true);

  /** Whether an item may have failed since the last vote. */
  private boolean dirty;

  private boolean voted;

  private Votes(SyncPoints points, Stmt.@Nullable Exchange lanes) {
    this.points = points;
    this.lanes = lanes;
  }

  /**
   * The body has no checks left in its expressions.
   *
   * @param diverges whether its subgroups may reach different exchanges
   */
  public static List<Stmt> resolve(List<Stmt> body, boolean diverges) {
    List<Stmt.Exchange> exchanges = Walk.statements(body, Stmt.Exchange.class);
    if (!diverges || exchanges.isEmpty()) {
      return new Votes(new SyncPoints(body), null).apply(body);
    }
    List<Stmt> bySubgroups = new Votes(new SyncPoints(body), exchanges.get(0)).apply(body);
    return new Votes(SyncPoints.ofBarriers(bySubgroups), null).apply(bySubgroups);
  }

  private List<Stmt> apply(List<Stmt> body) {
    List<Stmt> result = list(body, true);
    return Walk.concat(voted ? prologue() : List.of(new Stmt.Declare(failed, Build.FALSE)), result);
  }

  private List<Stmt> prologue() {
    Expr first =
        IntStream.range(0, 3)
            .<Expr>mapToObj(d -> new Expr.Id(Expr.Id.Kind.LOCAL_ID, d))
            .reduce((a, b) -> Build.binary(Operator.OR, a, b))
            .orElseThrow();
    return List.of(
        new Stmt.Declare(failed, Build.FALSE),
        new Stmt.Declare(turn, Build.ZERO),
        Build.when(
            Build.binary(Operator.EQUAL, first, Build.ZERO),
            Build.store(FLAGS, Build.ZERO, Build.ZERO),
            Build.store(FLAGS, Build.ONE, Build.ZERO)),
        new Stmt.Barrier(List.of()));
  }

  /** The list is last if no sync point can follow it. */
  private List<Stmt> list(List<Stmt> body, boolean last) {
    List<Stmt> result = new ArrayList<>();
    int from = 0;
    for (int i = 0; i < body.size(); i++) {
      if (points.contains(body.get(i))) {
        result.addAll(region(body.subList(from, i), false));
        from = i + 1;
        result.addAll(
            point(body.get(i), last && body.stream().skip(from).noneMatch(points::contains)));
      }
    }
    result.addAll(region(body.subList(from, body.size()), last));
    return result;
  }

  private List<Stmt> region(List<Stmt> body, boolean last) {
    var label = new Label("skip");
    Supplier<Stmt> leave = () -> last ? new Stmt.Return(null) : new Stmt.Break(label);
    List<Stmt> result =
        new ArrayList<>(
            dirty && !body.isEmpty() ? List.of(Build.when(failed.get(), leave.get())) : List.of());
    result.addAll(
        Walk.rewrite(
            body,
            statement ->
                !(statement instanceof Stmt.Fault fault)
                    ? List.of(statement)
                    : Walk.concat(
                        report(fault),
                        last ? List.of() : List.of(new Stmt.Assign(failed, Build.TRUE)),
                        List.of(leave.get()))));
    dirty |= !last && Walk.has(body, Stmt.Fault.class);
    if (last) {
      return result;
    }
    // Later regions use this one's variables.
    List<Stmt> declarations = new ArrayList<>();
    List<Stmt> work = new ArrayList<>();
    for (Stmt statement : result) {
      if (statement instanceof Stmt.Declare declare) {
        declarations.add(new Stmt.Declare(declare.variable(), null));
        declare
            .expressions()
            .forEach(value -> work.add(new Stmt.Assign(declare.variable(), value)));
      } else {
        work.add(statement);
      }
    }
    return Walk.has(work, Stmt.Break.class)
        ? Walk.concat(declarations, List.of(new Stmt.Block(label, work)))
        : result;
  }

  private static List<Stmt> report(Stmt.Fault fault) {
    Stream<Expr> ids = IntStream.range(0, 3).mapToObj(d -> new Expr.Id(Expr.Id.Kind.GLOBAL_ID, d));
    return fault.equals(REPORTED)
        ? List.of()
        : List.of(
            new Stmt.Report(
                fault.site(), Stream.concat(ids, fault.expressions().stream()).toList()));
  }

  private List<Stmt> point(Stmt statement, boolean last) {
    boolean faults = Walk.has(List.of(statement), Stmt.Fault.class);
    if (statement instanceof Stmt.Barrier && lanes == null) {
      return dirty ? vote() : List.of(statement);
    } else if (statement instanceof Stmt.Barrier && dirty) {
      // The group votes next, and a ballot would spoil what a shuffle of the group has offered.
      dirty = false;
      return List.of(Build.when(failed.get(), REPORTED), statement);
    } else if (statement instanceof Stmt.Sync) {
      return Walk.concat(vote(), List.of(statement));
    } else if (statement.isJump()) {
      return List.of(statement);
    }
    List<Stmt> before = vote();
    Stmt result;
    if (statement instanceof Stmt.If branch) {
      List<Stmt> then = list(branch.then(), last);
      boolean dirtyThen = dirty;
      dirty = false;
      result = new Stmt.If(branch.test(), then, list(branch.otherwise(), last));
      dirty |= dirtyThen;
    } else if (statement instanceof Stmt.Loop loop) {
      List<Stmt> head = Walk.concat(list(loop.head(), false), vote());
      List<Stmt> body = list(loop.body(), false);
      dirty |= faults && Walk.has(loop.body(), Stmt.Continue.class);
      result =
          new Stmt.Loop(
              loop.label(),
              head,
              loop.test(),
              body,
              Walk.concat(list(loop.step(), false), vote()),
              loop.unroll());
      dirty = faults && Walk.has(List.of(loop), Stmt.Break.class);
    } else {
      result = statement.map(e -> e, body -> list(body, last));
      dirty |= faults;
    }
    return Walk.concat(before, List.of(result));
  }

  private List<Stmt> vote() {
    if (!dirty) {
      return List.of();
    }
    dirty = false;
    if (lanes != null) {
      var votes = new Variable("failures", Primitive.INT, false);
      return List.of(
          new Stmt.Declare(votes, null),
          new Stmt.Exchange(
              Stmt.Exchange.Kind.BALLOT,
              votes,
              lanes.scratch(),
              lanes.item(),
              lanes.width(),
              List.of(failed.get()),
              List.of()),
          Build.when(Build.binary(Operator.NOT_EQUAL, votes.get(), Build.ZERO), REPORTED));
    }
    voted = true;
    return List.of(
        Build.when(failed.get(), Build.store(FLAGS, turn.get(), Build.ONE)),
        new Stmt.Barrier(List.of()),
        Build.when(
            Build.binary(Operator.NOT_EQUAL, Build.load(FLAGS, turn.get()), Build.ZERO),
            new Stmt.Return(null)),
        new Stmt.Assign(turn, Build.binary(Operator.XOR, turn.get(), Build.ONE)));
  }
}
