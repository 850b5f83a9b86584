package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Takes the update of a record or a vector apart, if each number stays or commutes by itself. */
final class ComponentSteps {
  private final Stmt.Store store;
  private final Expr index;
  private final Variable old;
  private final List<Step> steps = new ArrayList<>();

  private ComponentSteps(Stmt.Store store, Expr index, Variable old) {
    this.store = store;
    this.index = index;
    this.old = old;
  }

  /** None if it cannot be done. */
  static List<Step> of(Stmt.Store store, Expr index, Variable old, Expr next) {
    var found = new ComponentSteps(store, index, old);
    return found.collect(next, List.of()) ? found.steps : List.of();
  }

  /** The same value, where it is a component of a new record or of arithmetic on vectors. */
  static Expr folded(Expr value) {
    return value instanceof Expr.Component part ? component(part.record(), part.position()) : value;
  }

  private static Expr component(Expr whole, int position) {
    if (whole instanceof Expr.Binary binary
        && binary.left().type().equals(binary.type())
        && binary.right().type().equals(binary.type())
        && ((RecordType) binary.type()).lane().bytes() >= Integer.BYTES
        && !binary.operator().isComparison()) {
      return Build.binary(
          binary.operator(),
          component(binary.left(), position),
          component(binary.right(), position));
    }
    return Build.component(whole, position);
  }

  private boolean collect(Expr next, List<Integer> path) {
    Expr before = Build.part(old.get(), path);
    if (next.equals(before)) {
      return true;
    } else if (next.type() instanceof RecordType record) {
      // A record that has been read is not null, so that mark stays.
      for (int i = 0; i < (record.isNullable() ? 1 : record.components().size()); i++) {
        if (!collect(component(next, i), Stream.concat(path.stream(), Stream.of(i)).toList())) {
          return false;
        }
      }
      return true;
    }
    var number = new Variable("old", next.type(), false);
    Expr own = next.rewrite(e -> e.equals(before) ? number.get() : e);
    Family family = own.any(old.get()::equals) ? null : Family.of(own, number);
    steps.add(
        store.memory().element() instanceof Primitive
            ? new Step(
                family,
                store,
                Build.offset(index, Build.integer(path.get(0))),
                List.of(),
                number,
                own)
            : new Step(family, store, index, path, number, own));
    return family != null && next.type() != Primitive.BOOLEAN && !own.canFault();
  }
}
