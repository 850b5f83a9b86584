package dev.kiln.compiler.adapt;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A branch at each operation keeps a GPU from overlapping the loads of a loop. So a loop that only
 * computes first runs with the device's own floats, and watches their sizes. If one came near zero,
 * it runs again with care.
 */
final class WatchedLoops {
  private static final String SOFT = "SoftFloat";
  private static final Set<String> BUILTINS = Set.of("abs", "min", "max", "fma", "sqrt");

  private final Routines routines;
  private final boolean dividesExactly;
  private final Emitter out = new Emitter();
  private final Variable least = new Variable("least", Primitive.INT, true);

  WatchedLoops(Routines routines, boolean dividesExactly) {
    this.routines = routines;
    this.dividesExactly = dividesExactly;
  }

  /** Whether it has no effects, and no float decides where it goes or what it loads. */
  boolean suits(Stmt.Loop loop) {
    List<Expr> parts = Walk.expressions(List.of(loop));
    return loop.head().isEmpty()
        && Walk.concat(loop.body(), loop.step()).stream()
            .allMatch(s -> s instanceof Stmt.Declare || s instanceof Stmt.Assign)
        && parts.stream().anyMatch(WatchedLoops::takesFloats)
        && parts.stream().allMatch(this::isPlain);
  }

  private static boolean takesFloats(Expr part) {
    return !(part instanceof Expr.Component || part instanceof Expr.Construct)
        && part.operands().stream().anyMatch(e -> e.type().contains(Primitive.FLOAT));
  }

  private boolean isPlain(Expr part) {
    if (!takesFloats(part)) {
      return !(part instanceof Expr.Convert && part.operands().get(0).type() == Primitive.DOUBLE)
          && !(part instanceof Expr.Call && part.type().contains(Primitive.FLOAT))
          && !(part instanceof Expr.Intrinsic && part.type().contains(Primitive.FLOAT));
    } else if (part.type() != Primitive.FLOAT) {
      return false;
    } else if (part instanceof Expr.Intrinsic call) {
      return BUILTINS.contains(call.builtin().name())
          && (dividesExactly || !call.builtin().isMath("sqrt"));
    }
    return part instanceof Expr.Negate
        || (part instanceof Expr.Binary binary
            && binary.operator() != Operator.REMAINDER
            && (dividesExactly || binary.operator() != Operator.DIVIDE));
  }

  /** The careful loop is the same one, adapted. */
  List<Stmt> apply(Stmt.Loop loop, Stmt careful) {
    Set<Variable> outer = Walk.assigned(List.of(loop));
    outer.removeAll(Walk.declared(List.of(loop)));
    return out.statements(
        () -> {
          List<Stmt> again = new ArrayList<>();
          for (Variable variable : outer) {
            again.add(
                new Stmt.Assign(variable, out.name(variable.name() + "_before", variable.get())));
          }
          again.add(careful);
          out.emit(new Stmt.Declare(least, Build.integer(Integer.MAX_VALUE)));
          out.emit(
              new Stmt.Loop(
                  loop.label(),
                  List.of(),
                  loop.test(),
                  watch(loop.body()),
                  watch(loop.step()),
                  loop.unroll()));
          out.emit(new Stmt.If(routines.call(SOFT, "cameNearZero", least.get()), again, List.of()));
        });
  }

  private List<Stmt> watch(List<Stmt> body) {
    return out.statements(() -> body.forEach(s -> out.emit(s.map(this::watch, nested -> nested))));
  }

  private Expr watch(Expr part) {
    if (!takesFloats(part)) {
      return part.map(this::watch);
    }
    boolean adds = is(part, Operator.ADD) || is(part, Operator.SUBTRACT);
    Expr named = part.map(e -> adds && is(e, Operator.MULTIPLY) ? watch(e) : operand(e));
    if (is(part, Operator.DIVIDE)) {
      note("watchDivisor", named.operands().get(1));
    }
    return part instanceof Expr.Intrinsic call && call.builtin().isMath("fma")
        ? routines.call(SOFT, "fused", named.operands().toArray(Expr[]::new))
        : named;
  }

  private Expr operand(Expr value) {
    Expr named = out.name("operand", watch(value));
    note("watch", named);
    return named;
  }

  private void note(String routine, Expr value) {
    out.emit(new Stmt.Assign(least, routines.call(SOFT, routine, least.get(), value)));
  }

  private static boolean is(Expr part, Operator operator) {
    return part instanceof Expr.Binary binary && binary.operator() == operator;
  }
}
