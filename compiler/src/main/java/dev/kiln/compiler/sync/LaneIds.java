package dev.kiln.compiler.sync;

import dev.kiln.compiler.ir.Definitions;
import dev.kiln.compiler.ir.Exchanges;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Knows which uses of an item's ids give the same number to all lanes of its subgroup. */
final class LaneIds {
  private final List<Integer> group;
  private final int width;
  private final Definitions definitions;

  /** What is a multiple of the width in the first lane, and one more in each of the others. */
  private final Set<Expr> counts = new HashSet<>();

  /** The global id counts lanes only if the range starts at a multiple of the width. */
  LaneIds(List<Stmt> body, List<Integer> group, int width, boolean evenOffset) {
    this.group = group;
    this.width = width;
    definitions = new Definitions(body);
    Walk.statements(body, Stmt.Exchange.class)
        .forEach(exchange -> counts.add(definitions.source(exchange.item())));
    if (group.get(0) % width == 0) {
      counts.add(new Expr.Id(Expr.Id.Kind.LOCAL_ID, 0));
      if (evenOffset) {
        counts.add(new Expr.Id(Expr.Id.Kind.GLOBAL_ID, 0));
      }
    }
  }

  /** Whether the lanes agree on a value, though they may differ in its operands. */
  boolean isAlike(Expr value) {
    if (value instanceof Expr.Id id) {
      int stride = group.stream().limit(id.dimension()).reduce(1, (a, b) -> a * b);
      return stride % width == 0;
    } else if (value instanceof Expr.Binary binary
        && counts.contains(definitions.source(binary.left()))
        && definitions.source(binary.right()) instanceof Expr.Literal literal) {
      long number = literal.value().bits();
      return switch (binary.operator()) {
        case DIVIDE, AND, LESS, GREATER_EQUAL -> number % width == 0;
        case SHIFT_RIGHT, SHIFT_UNSIGNED -> 1L << (number & 31) >= width;
        default -> false;
      };
    }
    return Exchanges.isAlike(value);
  }
}
