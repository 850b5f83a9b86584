package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that IR is well formed: its types agree, and it uses only the variables and labels that
 * are in scope. It follows every pass when assertions are on, as they are in tests.
 */
public final class Verifier implements Stmt.Visitor {
  private static final boolean ON = Verifier.class.desiredAssertionStatus();

  /** The variables that may be used, and the jumps that may be made. */
  private final Set<Object> scope = new HashSet<>();

  /** The same in the order of their arrival. */
  private final Deque<Object> opened = new ArrayDeque<>();

  private final Set<Helper> helpers;
  private final @Nullable Type result;
  private final TypeRules types = new TypeRules();

  private Verifier(Set<Helper> helpers, @Nullable Type result) {
    this.helpers = helpers;
    this.result = result;
  }

  /** Gives back what the named pass made of a kernel's body. */
  public static List<Stmt> after(String pass, List<Stmt> body) {
    if (ON) {
      try {
        verify(body);
      } catch (IllegalStateException e) {
        throw new IllegalStateException("After " + pass + ", " + e.getMessage(), e);
      }
    }
    return body;
  }

  /** Throws an {@code IllegalStateException} at the first mistake in a body or its helpers. */
  public static void verify(List<Stmt> body) {
    new Verifier(new HashSet<>(), null).scoped(() -> {}, body);
  }

  private static void require(boolean holds, String mistake, Object where) {
    if (!holds) {
      String text = where.toString();
      throw new IllegalStateException(
          mistake + ": " + text.substring(0, Math.min(text.length(), 400)));
    }
  }

  @Override
  public void visit(Stmt.Declare declare) {
    if (declare.value() != null) {
      expect(declare.variable().type(), declare.value());
    }
    open(declare.variable());
  }

  @Override
  public void visit(Stmt.Assign assign) {
    expect(typeOf(assign.variable().get()), assign.value());
  }

  @Override
  public void visit(Stmt.Store store) {
    require(store.memory().space() != Memory.Space.CONSTANT, "constant memory is written", store);
    typeOf(new Expr.Load(store.memory(), store.index(), typeOf(store.value()), false));
  }

  @Override
  public void visit(Stmt.Atomic atomic) {
    Type element = typeOf(Build.part(Build.load(atomic.memory(), atomic.index()), atomic.path()));
    atomic.operands().forEach(operand -> expect(element, operand));
    if (atomic.result() != null) {
      expect(element, atomic.result().get());
    }
  }

  @Override
  public void visit(Stmt.Effect effect) {
    require(effect.call() instanceof Expr.Intrinsic, "an effect is no built-in", effect);
    typeOf(effect.call());
  }

  @Override
  public void visit(Stmt.Evaluate evaluate) {
    typeOf(evaluate.value());
  }

  @Override
  public void visit(Stmt.If branch) {
    expect(Primitive.BOOLEAN, branch.test());
    branch.bodies().forEach(body -> scoped(() -> {}, body));
  }

  @Override
  public void visit(Stmt.Loop loop) {
    scoped(
        () -> {
          open(new Stmt.Break(loop.label()));
          loop.head().forEach(statement -> statement.accept(this));
          expect(Primitive.BOOLEAN, loop.test());
          scoped(() -> open(new Stmt.Continue(loop.label())), loop.body());
        },
        loop.step());
  }

  @Override
  public void visit(Stmt.Block block) {
    scoped(() -> open(new Stmt.Break(block.label())), block.body());
  }

  @Override
  public void visit(Stmt.Break jump) {
    require(scope.contains(jump), "a break is outside its statement", jump.label().name());
  }

  @Override
  public void visit(Stmt.Continue jump) {
    require(scope.contains(jump), "a continue is outside its loop", jump.label().name());
  }

  @Override
  public void visit(Stmt.Return end) {
    Type type = end.value() == null ? null : typeOf(end.value());
    require(result == null || result.equals(type), "a helper returns another type", end);
  }

  @Override
  public void visit(Stmt.Barrier barrier) {
    inKernel(barrier);
  }

  @Override
  public void visit(Stmt.Exchange exchange) {
    inKernel(exchange);
    expect(Primitive.INT, exchange.item());
    for (Expr operand : exchange.operands()) {
      typeOf(operand);
      require(!operand.canFault(), "an exchange can fault", exchange);
    }
    if (exchange.result() != null) {
      expect(Primitive.INT, exchange.result().get());
    }
  }

  @Override
  public void visit(Stmt.Instruction instruction) {
    inKernel(instruction);
    for (Expr place : instruction.expressions()) {
      typeOf(place);
      require(
          place instanceof Expr.Load && !place.canFault(), "an instruction has no place", place);
    }
  }

  @Override
  public void visit(Stmt.Fault fault) {
    inKernel(fault);
    fault.expressions().forEach(value -> expect(Primitive.INT, value));
  }

  @Override
  public void visit(Stmt.Report report) {
    inKernel(report);
    require(report.expressions().size() >= 5, "a report lacks its five values", report);
    report.expressions().forEach(value -> expect(Primitive.INT, value));
  }

  private void inKernel(Object part) {
    require(result == null, "a helper does more than compute", part);
  }

  private void expect(Type type, Expr value) {
    require(typeOf(value).equals(type), "a value is no " + type.javaName(), value);
  }

  private Type typeOf(Expr value) {
    value.operands().forEach(this::typeOf);
    require(value.accept(types), "the types do not fit", value);
    if (value instanceof Expr.Get get) {
      require(scope.contains(get.variable()), "a variable is out of scope", get.variable());
    } else if (value instanceof Expr.Checked
        || value instanceof Expr.Host
        || value instanceof Expr.Id) {
      inKernel(value);
    } else if (value instanceof Expr.Call call && helpers.add(call.helper())) {
      var inside = new Verifier(helpers, call.type());
      inside.scoped(() -> call.helper().parameters().forEach(inside::open), call.helper().body());
    }
    return value.type();
  }

  private void open(Object name) {
    if (scope.add(name)) {
      opened.push(name);
    }
  }

  private void scoped(Runnable first, List<Stmt> then) {
    int before = opened.size();
    first.run();
    for (Stmt statement : then) {
      statement.accept(this);
    }
    while (opened.size() > before) {
      scope.remove(opened.pop());
    }
  }
}
