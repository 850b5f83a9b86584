package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ClassType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Lowers alternatives, one of which runs, and joins their values. */
final class Branches {
  private final Lowering lowering;
  private final List<Arm> arms = new ArrayList<>();

  private record Arm(Expr test, Emitter.Captured<Value> code, boolean ends) {}

  Branches(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Adds what runs if a test holds and no earlier one did. The last needs no test. */
  Branches add(Expr test, Supplier<Value> code) {
    arms.add(
        lowering.inBranch(
            () -> {
              Emitter.Captured<Value> captured = lowering.out.capture(code);
              return new Arm(test, captured, lowering.dead);
            }));
    return this;
  }

  Value join(Position at) {
    List<Arm> live = arms.stream().filter(arm -> !arm.ends()).toList();
    if (arms.stream()
        .allMatch(arm -> arm.code().statements().isEmpty() && isLike(arms.get(0), arm))) {
      var last = (Value.Scalar) arms.get(arms.size() - 1).code().value();
      Expr chosen = last.expr();
      for (int i = arms.size() - 2; i >= 0; i--) {
        chosen =
            Build.select(
                arms.get(i).test(), ((Value.Scalar) arms.get(i).code().value()).expr(), chosen);
      }
      return new Value.Scalar(chosen, last.type());
    }
    boolean isVoid = live.stream().anyMatch(arm -> arm.code().value().equals(Value.Token.VOID));
    Slot slot = Slot.declare(lowering, List.of(at, isVoid), "chosen", ClassType.OBJECT, false);
    List<Stmt> chain = null;
    List<List<Stmt>> bodies =
        arms.stream()
            .map(
                arm ->
                    Walk.concat(
                        arm.code().statements(),
                        arm.ends()
                            ? List.of()
                            : lowering.branch(() -> slot.write(arm.code().value(), at))))
            .toList();
    for (int i = arms.size() - 1; i >= 0; i--) {
      chain =
          chain == null
              ? bodies.get(i)
              : List.of(new Stmt.If(arms.get(i).test(), bodies.get(i), chain));
    }
    lowering.out.emitAll(chain == null ? List.of() : chain);
    lowering.dead |= live.isEmpty();
    return live.stream().allMatch(arm -> arm.code().value().equals(Value.Token.BROKEN))
        ? Value.Token.BROKEN
        : slot.read();
  }

  private static boolean isLike(Arm first, Arm other) {
    return first.code().value() instanceof Value.Scalar a
        && other.code().value() instanceof Value.Scalar b
        && a.type().equals(b.type())
        && b.presence().isCertain();
  }
}
