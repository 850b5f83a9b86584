package dev.kiln.compiler.sync;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what can differ between the items of a group or a subgroup, and the barriers and shuffles
 * that depend on it.
 */
public final class Uniformity {
  /** Variables and private memories. */
  private final Set<Object> varying = new HashSet<>();

  /** Jumps that some items have taken while the others go on. */
  private final Set<Stmt> pending = new HashSet<>();

  /** Loops that the items leave at different times. */
  private final Set<Label> ragged = new HashSet<>();

  private final Source source = new Source();

  /** Null if the items are those of a whole group. */
  private final @Nullable LaneIds lanes;

  /** Among the items of a group. */
  public Uniformity(List<Stmt> body) {
    this(body, null);
  }

  private Uniformity(List<Stmt> body, @Nullable LaneIds lanes) {
    this.lanes = lanes;
    int before = -1;
    while (before < varying.size() + ragged.size()) {
      before = varying.size() + ragged.size();
      scan(body, false);
    }
  }

  /**
   * The barriers that not every item of a group is sure to reach, and the exchanges that not every
   * lane of a subgroup is.
   */
  public static List<Finding> check(List<Stmt> body, List<Integer> group, int width) {
    return check(body, group, width, true);
  }

  /** Whether its lanes agree only if the range starts at a multiple of their number. */
  public static boolean needsEvenOffset(Kernel kernel) {
    return !check(kernel.body(), kernel.group(), kernel.subgroup(), false).isEmpty();
  }

  private static List<Finding> check(
      List<Stmt> body, List<Integer> group, int width, boolean evenOffset) {
    if (!Walk.has(body, Stmt.Sync.class)) {
      return List.of();
    }
    var inSubgroup =
        new Uniformity(body, group.isEmpty() ? null : new LaneIds(body, group, width, evenOffset));
    boolean single = group.stream().reduce(1, (a, b) -> a * b) == width;
    return Stream.concat(
            (single ? inSubgroup : new Uniformity(body))
                .doubtful(body, SyncPoints.ofBarriers(body)),
            inSubgroup.doubtful(body, new SyncPoints(body)))
        .map(sync -> new Finding(Problem.DIVERGENT_BARRIER, List.of(), sync.trail()))
        .distinct()
        .toList();
  }

  /** Whether the subgroups of a group may reach different exchanges. */
  public static boolean diverges(List<Stmt> body) {
    return Walk.has(body, Stmt.Sync.class)
        && new Uniformity(body).doubtful(body, new SyncPoints(body)).findAny().isPresent();
  }

  private Stream<Stmt.Sync> doubtful(List<Stmt> body, SyncPoints points) {
    return Walk.statements(body).stream()
        .filter(
            s ->
                points.contains(s)
                    && !(s instanceof Stmt.Sync)
                    && s.expressions().stream().anyMatch(this::varies))
        .map(points::barrier);
  }

  /** Whether the items can get different values. */
  public boolean varies(Expr value) {
    if (lanes != null && lanes.isAlike(value)) {
      return false;
    }
    for (Expr operand : value.operands()) {
      if (varies(operand)) {
        return true;
      }
    }
    return value.accept(source);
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
      // The lanes get one ballot, and one value if they all offer or all ask for the same.
      if (lanes == null
          || (exchange.kind() == Stmt.Exchange.Kind.SHUFFLE
              && exchange.operands().stream().allMatch(Uniformity.this::varies))) {
        varying.addAll(Walk.assigned(List.of(exchange)));
      }
    }

    @Override
    public void visit(Stmt.Instruction instruction) {
      throw new IllegalArgumentException("Planned already: " + instruction);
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
