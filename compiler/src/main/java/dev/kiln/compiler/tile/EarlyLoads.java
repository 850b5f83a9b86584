package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Hoister;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import java.util.ArrayList;
import java.util.List;

/**
 * Parts the loads of a decoder from its arithmetic, so that a product can run while they are on
 * their way.
 */
final class EarlyLoads extends Hoister {
  /** Neighbours share most of theirs, so far fewer registers hold them. */
  private static final int MOST = 256;

  private final Group group;
  private final int elements;
  private final List<Memory> values = new ArrayList<>();
  private Expr element = Build.ZERO;
  private boolean loads;
  private int next;

  /** For a thread that decodes that many elements. */
  EarlyLoads(Group group, int elements) {
    this.group = group;
    this.elements = elements;
  }

  /** The step for one of the elements, which makes its loads and keeps them. */
  Step loading(Step step, Expr number) {
    return rewritten(step, number, true).giving(Stmt.Evaluate::new);
  }

  /** The same step with what was kept in place of those loads. */
  Step using(Step step, Expr number) {
    return rewritten(step, number, false);
  }

  private Step rewritten(Step step, Expr number, boolean first) {
    element = number;
    loads = first;
    next = 0;
    return step.with(list(step.body()));
  }

  @Override
  protected Stmt statement(Stmt statement) {
    return statement instanceof Stmt.Loop ? statement : super.statement(statement);
  }

  @Override
  protected Expr expression(Expr whole) {
    Expr value = operands(whole);
    if (!(value instanceof Expr.Load load && load.memory().isBuffer())
        || (next + 1) * elements > MOST) {
      return value;
    } else if (next == values.size()) {
      values.add(group.temporary(load.memory().name() + "_early", load.type(), elements));
    }
    Memory kept = values.get(next++);
    if (loads) {
      out.emit(Build.store(kept, element, value));
    }
    return Build.load(kept, element);
  }
}
