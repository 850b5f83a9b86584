package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.sync.SyncPoints;
import dev.kiln.compiler.sync.Uniformity;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts a kernel at its sync points into regions, and the steps that run them.
 *
 * <p>An item may jump out of a region, past later ones. It then sets a flag, and sits those out.
 */
final class Splitter {
  /** Half of the longest method that the JIT compiles, because the size is only estimated. */
  private static final int MOST_BYTES = 4000;

  private static final Stmt RETURN = new Stmt.Return(null);

  private final SyncPoints points;
  private final Uniformity uniformity;
  private final List<Region> regions = new ArrayList<>();
  private final List<Step> steps;
  private final Map<Stmt, Variable> flags = new HashMap<>();
  private final Set<Variable> testedFlags = new HashSet<>();

  /** Jumps that some items may have taken, and whose target is still to come. */
  private final Set<Stmt> pending = new LinkedHashSet<>();

  Splitter(List<Stmt> kernel) {
    List<Stmt> body = Recompute.apply(kernel);
    points = new SyncPoints(body);
    uniformity = new Uniformity(withOwnLoads(body));
    steps = upTo(RETURN, body);
    regions.replaceAll(this::withoutIdleFlags);
  }

  List<Step> steps() {
    return steps;
  }

  List<Region> regions() {
    return regions;
  }

  /** Whether the items of a group can get different values. */
  boolean varies(Expr value) {
    return uniformity.varies(value)
        || value.any(part -> part instanceof Expr.Get get && flags.containsValue(get.variable()));
  }

  /** Items that read one element in turn can get different values, if the kernel writes it. */
  private static List<Stmt> withOwnLoads(List<Stmt> body) {
    Set<Memory> written = Walk.written(body);
    Expr own = new Expr.Id(Expr.Id.Kind.LOCAL_ID, 0);
    return Walk.rewriteExpressions(
        body,
        part ->
            part instanceof Expr.Load load && written.contains(load.memory())
                ? load.map(index -> own)
                : part);
  }

  /** The steps of a list whose end is the target of a jump. */
  private List<Step> upTo(Stmt jump, List<Stmt> body) {
    List<Step> result = list(body);
    pending.remove(jump);
    Variable flag = flags.get(jump);
    if (flag != null && testedFlags.contains(flag)) {
      result.add(0, add(List.of(new Stmt.Assign(flag, Build.FALSE)), false));
    }
    return result;
  }

  private List<Step> list(List<Stmt> body) {
    List<Step> result = new ArrayList<>();
    List<Stmt> run = new ArrayList<>();
    int bytes = 0;
    for (Stmt statement : body) {
      boolean together = points.contains(statement);
      int size = together ? 0 : bytes(statement);
      if (together || bytes + size > MOST_BYTES) {
        result.addAll(region(run));
        run = new ArrayList<>();
        bytes = 0;
      }
      if (together) {
        result.addAll(point(statement));
      } else {
        run.add(statement);
        bytes += size;
      }
    }
    result.addAll(region(run));
    return result;
  }

  private List<Step> point(Stmt statement) {
    var test = new Variable("test", Primitive.BOOLEAN, true);
    if (statement instanceof Stmt.If branch) {
      Step decide = add(List.of(new Stmt.Assign(test, branch.test())), true);
      List<Step> then = list(branch.then());
      List<Stmt> taken = List.copyOf(pending);
      pending.clear();
      List<Step> otherwise = list(branch.otherwise());
      pending.addAll(taken);
      return List.of(decide, new Step.If(test, then, otherwise));
    } else if (statement instanceof Stmt.Loop loop) {
      List<Step> head = list(loop.head());
      head.add(add(List.of(new Stmt.Assign(test, loop.test())), true));
      List<Step> body = upTo(new Stmt.Continue(loop.label()), loop.body());
      return List.of(new Step.Loop(loop.label(), head, test, body, list(loop.step())));
    } else if (statement instanceof Stmt.Block block) {
      return List.of(
          new Step.Block(block.label(), upTo(new Stmt.Break(block.label()), block.body())));
    } else if (statement.isJump()) {
      return List.of(new Step.Jump(statement));
    } else if (statement instanceof Stmt.Sync) {
      return List.of();
    }
    throw new IllegalArgumentException("Not a sync point: " + statement);
  }

  private List<Step> region(List<Stmt> statements) {
    if (statements.isEmpty()) {
      return List.of();
    }
    List<Stmt> body = new ArrayList<>();
    for (Stmt jump : pending) {
      testedFlags.add(flag(jump));
      body.add(Build.when(flag(jump).get(), RETURN));
    }
    Set<Stmt> outward = Walk.jumpsOut(statements);
    var end = new Label("region");
    Stmt leave = new Stmt.Break(end);
    List<Stmt> work =
        Walk.rewrite(
            statements,
            statement -> {
              if (!statement.isJump() || !outward.contains(statement)) {
                return List.of(statement);
              }
              pending.add(statement);
              return List.of(
                  new Stmt.Assign(flag(statement), Build.TRUE),
                  statement.equals(RETURN) ? RETURN : leave);
            });
    body.addAll(Walk.statements(work).contains(leave) ? List.of(new Stmt.Block(end, work)) : work);
    return List.of(add(body, isAlikeForAll(body)));
  }

  private boolean isAlikeForAll(List<Stmt> body) {
    return Walk.written(body).isEmpty()
        && new Region(body, false).written().stream().map(Variable::get).noneMatch(this::varies)
        && Walk.statements(body).stream()
            .flatMap(statement -> statement.expressions().stream())
            .noneMatch(this::varies);
  }

  private Step add(List<Stmt> body, boolean once) {
    regions.add(new Region(body, once));
    return new Step.Run(regions.size() - 1);
  }

  private Variable flag(Stmt jump) {
    return flags.computeIfAbsent(jump, unused -> new Variable("jumped", Primitive.BOOLEAN, true));
  }

  private Region withoutIdleFlags(Region region) {
    return new Region(
        Walk.rewrite(
            region.body(),
            statement ->
                statement instanceof Stmt.Assign assign
                        && flags.containsValue(assign.variable())
                        && !testedFlags.contains(assign.variable())
                    ? List.of()
                    : List.of(statement)),
        region.once());
  }

  /** Roughly how much bytecode a statement takes. */
  private static int bytes(Stmt statement) {
    int bytes = 0;
    for (Expr part : Walk.expressions(List.of(statement))) {
      bytes +=
          part instanceof Expr.Checked
              ? 28
              : (part.isAtom() ? 4 : 8) * Leaves.of(part.type()).size();
    }
    return bytes;
  }
}
