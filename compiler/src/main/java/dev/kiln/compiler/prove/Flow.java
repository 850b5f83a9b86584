package dev.kiln.compiler.prove;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries states through statements. A null state is that of code that nothing reaches. */
final class Flow {
  private final Bounds bounds;
  private final Evaluator evaluator;
  private final Map<Stmt, State> jumps = new HashMap<>();

  Flow(Bounds bounds, Evaluator evaluator) {
    this.bounds = bounds;
    this.evaluator = evaluator;
  }

  @Nullable State run(List<Stmt> body, @Nullable State start) {
    State state = start;
    for (int i = 0; i < body.size() && state != null; i++) {
      var transfer = new Transfer(state);
      body.get(i).accept(transfer);
      state = body.get(i).isJump() ? null : transfer.after;
    }
    return state;
  }

  private void set(Variable variable, @Nullable Expr value, State state) {
    if (value == null) {
      state.variables.remove(variable);
    } else if (Evaluator.isTracked(variable.type())) {
      state.variables.put(variable, evaluator.value(value, state));
    } else if (variable.type().equals(Primitive.BOOLEAN) && !variable.mutable()) {
      Truth truth = evaluator.split(value, state).truth();
      state.truths.compute(variable, (unused, old) -> truth);
    } else {
      evaluator.visit(value, state);
    }
  }

  private @Nullable State loop(Stmt.Loop loop, State state) {
    List<Induction> counters = new ArrayList<>();
    for (Variable variable : Walk.assigned(List.of(loop))) {
      if (state.variables.containsKey(variable)) {
        counters.add(new Induction(bounds, variable, loop, state));
      }
    }
    State tested = run(loop.head(), state);
    State left = null;
    if (tested != null) {
      Evaluator.Branches branches = evaluator.split(loop.test(), tested);
      left = loop.test().equals(Build.TRUE) ? null : branches.no();
      State end =
          run(
              loop.step(),
              join(
                  run(loop.body(), branches.yes()), jumps.remove(new Stmt.Continue(loop.label()))));
      if (end != null) {
        counters.forEach(counter -> counter.verify(end));
      }
    }
    return join(left, jumps.remove(new Stmt.Break(loop.label())));
  }

  private @Nullable State join(@Nullable State a, @Nullable State b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    a.variables.keySet().retainAll(b.variables.keySet());
    a.variables.replaceAll(
        (variable, value) ->
            bounds.hull(value, a, Objects.requireNonNull(b.variables.get(variable)), b));
    a.intersect(b, bounds);
    return a;
  }

  /** What one statement makes of a state. Most change it in place. */
  private final class Transfer implements Stmt.Visitor {
    private final State state;
    private @Nullable State after;

    Transfer(State state) {
      this.state = state;
      after = state;
    }

    @Override
    public void visit(Stmt.Declare declare) {
      set(declare.variable(), declare.value(), state);
    }

    @Override
    public void visit(Stmt.Assign assign) {
      set(assign.variable(), assign.value(), state);
    }

    @Override
    public void visit(Stmt.Store store) {
      evaluate(store);
    }

    @Override
    public void visit(Stmt.Atomic atomic) {
      evaluate(atomic);
    }

    @Override
    public void visit(Stmt.Effect effect) {
      evaluate(effect);
    }

    @Override
    public void visit(Stmt.Evaluate evaluate) {
      evaluate(evaluate);
    }

    @Override
    public void visit(Stmt.If branch) {
      Evaluator.Branches branches = evaluator.split(branch.test(), state);
      if (!branch.test().isAtom()
          && !branch.then().isEmpty()
          && branch.then().get(branch.then().size() - 1) instanceof Stmt.Fault fault
          && Walk.jumpsOut(branch.then()).isEmpty()) {
        evaluator.require(branch.test(), fault.site(), branches, false, state);
      }
      after = join(run(branch.then(), branches.yes()), run(branch.otherwise(), branches.no()));
    }

    @Override
    public void visit(Stmt.Loop loop) {
      after = loop(loop, state);
    }

    @Override
    public void visit(Stmt.Block block) {
      after = join(run(block.body(), state), jumps.remove(new Stmt.Break(block.label())));
    }

    @Override
    public void visit(Stmt.Break jump) {
      jumps.merge(jump, state, Flow.this::join);
    }

    @Override
    public void visit(Stmt.Continue jump) {
      jumps.merge(jump, state, Flow.this::join);
    }

    @Override
    public void visit(Stmt.Return end) {
      evaluate(end);
    }

    @Override
    public void visit(Stmt.Barrier barrier) {}

    @Override
    public void visit(Stmt.Exchange exchange) {
      evaluate(exchange);
    }

    @Override
    public void visit(Stmt.Instruction instruction) {
      throw new IllegalArgumentException("Planned already: " + instruction);
    }

    @Override
    public void visit(Stmt.Fault fault) {
      evaluate(fault);
    }

    @Override
    public void visit(Stmt.Report report) {
      evaluate(report);
    }

    private void evaluate(Stmt statement) {
      statement.expressions().forEach(expression -> evaluator.visit(expression, state));
      Walk.assigned(List.of(statement)).forEach(state.variables::remove);
    }
  }
}
