package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Origin;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the condition under which an update commutes, where it does for the usual numbers only.
 * Items may meet at such an update as long as each of them keeps to that condition.
 */
final class Provisos {
  private Provisos() {}

  /** Where an item owns up that it has broken the condition of an update. */
  static Origin ofBreach(Origin update) {
    List<Position> trail = update.trail();
    return new Origin(Stream.concat(trail.stream(), trail.stream().limit(1)).toList());
  }

  /** A test on the old value and the operands; null if the step is of no known form. */
  static @Nullable Expr of(Step step) {
    if (step.family() != null || step.result() != null || !step.next().isStable()) {
      return null;
    }
    return step.next() instanceof Expr.Convert narrowed && !step.type().isFloating()
        ? ofNarrowed(narrowed.operand(), step)
        : ofLimited(step.next(), step.old());
  }

  /** As in {@code (byte) Math.max(r[k], v)}, which commutes if {@code v} is a byte. */
  private static @Nullable Expr ofNarrowed(Expr wide, Step step) {
    Expr old = Build.convert((Primitive) wide.type(), step.old().get());
    if (!(isCall(wide, "min") || isCall(wide, "max")) || !wide.operands().contains(old)) {
      return null;
    }
    Expr value = wide.operands().get(1 - wide.operands().indexOf(old));
    Expr kept = Build.convert((Primitive) wide.type(), Build.convert(step.type(), value));
    return value.any(step.old().get()::equals) ? null : Build.binary(Operator.EQUAL, kept, value);
  }

  /** A remainder or a limit on a sum commutes if all go towards that limit, and none wraps. */
  private static @Nullable Expr ofLimited(Expr next, Variable old) {
    boolean remainder = next instanceof Expr.Binary b && b.operator() == Operator.REMAINDER;
    if (!(remainder || isCall(next, "min") || isCall(next, "max"))) {
      return null;
    }
    int first = remainder || next.operands().get(0).any(old.get()::equals) ? 0 : 1;
    Expr sum = next.operands().get(first);
    Expr limit = next.operands().get(1 - first);
    if (!(limit instanceof Expr.Literal || limit instanceof Expr.Host)
        || Family.of(sum, old) != Family.ADD) {
      return null;
    }
    Operator way = isCall(next, "max") ? Operator.LESS_EQUAL : Operator.GREATER_EQUAL;
    Expr towards = Build.binary(way, sum, old.get());
    return remainder
        ? Build.binary(
            Operator.AND_THEN,
            towards,
            Build.binary(Operator.GREATER_EQUAL, old.get(), Build.zero(old.type())))
        : towards;
  }

  private static boolean isCall(Expr value, String name) {
    return value instanceof Expr.Intrinsic call && call.builtin().isMath(name);
  }
}
