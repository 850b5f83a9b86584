package dev.kiln.compiler.collision;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Operator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Tells which way stores and values move. */
final class Trends {
  private Trends() {}

  /** Gives 1 if a store raises its element, and -1 if it lowers it. A swap does both. */
  static int direction(Access write) {
    Polynomial stored = write.replacement();
    Symbol made = Objects.requireNonNull(write.stored()).asSymbol();
    if (made != null && bound(made) != 0) {
      return bound(made);
    }
    Map<Polynomial, Boolean> tests = new HashMap<>(write.guard().tests());
    if (made != null && made.operation.equals(Expr.Select.class)) {
      tests.put(made.operands.get(0), write.isOld(made.operands.get(2)));
    }
    for (var known : tests.entrySet()) {
      Symbol top = known.getKey().asSymbol();
      if (top != null
          && UsedReads.orders(top.operator())
          && top.operands.contains(stored)
          && top.operands.stream().anyMatch(write::isOld)) {
        boolean less = top.operator() == Operator.LESS || top.operator() == Operator.LESS_EQUAL;
        return (less == known.getValue()) == top.operands.get(0).equals(stored) ? -1 : 1;
      }
    }
    return 0;
  }

  /** Gives 1 for a maximum, -1 for a minimum, and 0 for anything else. */
  static int bound(Symbol made) {
    Predicate<String> is =
        name ->
            made.operation.equals(name)
                || (made.operation instanceof Builtin builtin && builtin.isMath(name));
    return is.test("max") ? 1 : is.test("min") ? -1 : 0;
  }

  /** Whether a value moves along with the element of a read, as a path's length does. */
  static boolean follows(Polynomial value, Access read) {
    return follows(value, read, new HashSet<>());
  }

  private static boolean follows(Polynomial value, Access read, Set<Symbol> seen) {
    return value.symbols().stream()
        .filter(part -> read.restsOnOld(Polynomial.of(part)) && seen.add(part))
        .allMatch(
            part -> {
              Polynomial factor = value.strideOf(part);
              return !(factor.isConstant() && factor.constant() < 0)
                  && contrary(part).stream().noneMatch(read::restsOnOld)
                  && part.operands.stream().allMatch(operand -> follows(operand, read, seen));
            });
  }

  /** The operands with which a value need not rise. */
  private static List<Polynomial> contrary(Symbol value) {
    if (value.operation.equals(Expr.Select.class)) {
      return value.operands.subList(0, 1);
    } else if (value.operator() == Operator.SUBTRACT || value.operator() == Operator.DIVIDE) {
      return value.operands.subList(1, 2);
    }
    return value.isElement() || value.operator() == Operator.REMAINDER ? value.operands : List.of();
  }
}
