package dev.kiln.compiler.sync;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what can differ between the items of a group, and the barriers that depend on it. */
public final class Uniformity {
  /** Variables and private memories. */
  private final Set<Object> varying = new HashSet<>();

  /** Jumps that some items have taken while the others go on. */
  private final Set<Stmt> pending = new HashSet<>();

  /** Loops that the items leave at different times. */
  private final Set<Label> ragged = new HashSet<>();

  public Uniformity(List<Stmt> body) {
    int before = -1;
    while (before < varying.size() + ragged.size()) {
      before = varying.size() + ragged.size();
      scan(body, false);
    }
  }

  /** The barriers that not every item is sure to reach. */
  public static List<Finding> check(List<Stmt> body) {
    if (!Walk.has(body, Stmt.Sync.class)) {
      return List.of();
    }
    var uniformity = new Uniformity(body);
    var points = new SyncPoints(body);
    return Walk.statements(body).stream()
        .filter(
            s ->
                points.contains(s)
                    && !(s instanceof Stmt.Sync)
                    && s.expressions().stream().anyMatch(uniformity::varies))
        .map(s -> new Finding(Problem.DIVERGENT_BARRIER, List.of(), points.barrier(s).trail()))
        .distinct()
        .toList();
  }

  /** Whether the items of a group can get different values. */
  public boolean varies(Expr value) {
    var source = new Source();
    return value.any(part -> part.accept(source));
  }

  private void scan(List<Stmt> body, boolean someItems) {
    for (Stmt statement : body) {
      boolean some = someItems || !pending.isEmpty();
      statement.accept(new Scan(some || statement.expressions().stream().anyMatch(this::varies)));
    }
  }

  /** Notes what one statement makes vary. */
  private final class Scan implements Stmt.Visitor {
    /** Whether only some items run it, or they run it with different operands. */
    private final boolean varies;

    Scan(boolean varies) {
      this.varies = varies;
    }

    @Override
    public void visit(Stmt.Declare declare) {
      note(varying, declare.variable());
    }

    @Override
    public void visit(Stmt.Assign assign) {
      note(varying, assign.variable());
    }

    @Override
    public void visit(Stmt.Store store) {
      if (store.memory().space() == Memory.Space.PRIVATE) {
        note(varying, store.memory());
      }
    }

    @Override
    public void visit(Stmt.Atomic atomic) {
      varying.addAll(Walk.assigned(List.of(atomic)));
    }

    @Override
    public void visit(Stmt.Effect effect) {}

    @Override
    public void visit(Stmt.Evaluate evaluate) {}

    @Override
    public void visit(Stmt.If branch) {
      scan(branch.then(), varies);
      scan(branch.otherwise(), varies);
    }

    @Override
    public void visit(Stmt.Loop loop) {
      boolean uneven = varies || ragged.contains(loop.label());
      scan(loop.head(), uneven);
      scan(loop.body(), uneven);
      pending.remove(new Stmt.Continue(loop.label()));
      scan(loop.step(), uneven);
      if (!pending.isEmpty()) {
        ragged.add(loop.label());
      }
      pending.remove(new Stmt.Break(loop.label()));
    }

    @Override
    public void visit(Stmt.Block block) {
      scan(block.body(), varies);
      pending.remove(new Stmt.Break(block.label()));
    }

    @Override
    public void visit(Stmt.Break jump) {
      note(pending, jump);
    }

    @Override
    public void visit(Stmt.Continue jump) {
      note(pending, jump);
    }

    @Override
    public void visit(Stmt.Return end) {}

    @Override
    public void visit(Stmt.Barrier barrier) {}

    @Override
    public void visit(Stmt.Exchange exchange) {
      varying.addAll(Walk.assigned(List.of(exchange)));
    }

    @Override
    public void visit(Stmt.Fault fault) {}

    @Override
    public void visit(Stmt.Report report) {}

    private <T> void note(Set<T> set, T member) {
      if (varies) {
        set.add(member);
      }
    }
  }

  /** Whether an expression varies although its operands do not. */
  private final class Source implements Expr.Visitor<Boolean> {
    @Override
    public Boolean visit(Expr.Literal literal) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Get get) {
      return varying.contains(get.variable());
    }

    @Override
    public Boolean visit(Expr.Host host) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Id id) {
      return id.kind() == Expr.Id.Kind.GLOBAL_ID || id.kind() == Expr.Id.Kind.LOCAL_ID;
    }

    @Override
    public Boolean visit(Expr.Negate negate) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Invert invert) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Binary binary) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Convert convert) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Select select) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Load load) {
      return varying.contains(load.memory());
    }

    @Override
    public Boolean visit(Expr.Row row) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Component component) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Construct construct) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Intrinsic call) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Call call) {
      return false;
    }

    @Override
    public Boolean visit(Expr.Checked checked) {
      return false;
    }
  }
}
