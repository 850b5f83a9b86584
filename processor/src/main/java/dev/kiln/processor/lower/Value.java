package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What an expression is at compile time. */
sealed interface Value {
  /** Whether it is not null. Arrays are checked in another way, and count as present. */
  default Presence presence() {
    return Presence.CERTAIN;
  }

  /**
   * A primitive, an enum or a record. The type is Java's, which tells an enum from an int. The
   * expression of one that may be null cannot fault.
   */
  record Scalar(Expr expr, Type type, Presence presence) implements Value {
    Scalar(Expr expr, Type type) {
      this(expr, type, Presence.CERTAIN);
    }

    static Scalar of(Expr expr) {
      return new Scalar(expr, expr.type());
    }
  }

  /**
   * An array.
   *
   * @param places where it may be
   * @param which the id of the place where it is
   * @param start the position of its first element, or of its first pair in the table of rows
   */
  record Array(ArrayType type, List<Place> places, Expr which, Expr start, Expr length)
      implements Value {
    Array map(UnaryOperator<Expr> f) {
      return new Array(type, places, f.apply(which), f.apply(start), f.apply(length));
    }

    /** The value for the place where it is. */
    Expr choose(Function<Place, Expr> value) {
      Expr result = value.apply(places.get(places.size() - 1));
      for (int i = places.size() - 2; i >= 0; i--) {
        Expr option = value.apply(places.get(i));
        result = option.equals(result) ? result : Build.select(isAt(places.get(i)), option, result);
      }
      return result;
    }

    /** The statements for the place where it is. */
    List<Stmt> branch(Function<Place, List<Stmt>> statements) {
      List<Stmt> result = statements.apply(places.get(places.size() - 1));
      for (int i = places.size() - 2; i >= 0; i--) {
        result = List.of(new Stmt.If(isAt(places.get(i)), statements.apply(places.get(i)), result));
      }
      return result;
    }

    private Expr isAt(Place place) {
      return Build.binary(Operator.EQUAL, which, Build.integer(place.id()));
    }
  }

  /** A lambda, with the variables that it captures. */
  record Closure(Node.Lambda lambda, Frame frame) implements Value {}

  /**
   * A work-item's view of its whole group, or of its subgroup.
   *
   * @param group the size that the kernel requires, or empty
   */
  record Peers(List<Integer> group, int width, boolean whole) implements Value {}

  /** An image or a sampler. */
  record Handle(Input input) implements Value {}

  /** Values that need no data. */
  enum Token implements Value {
    RECEIVER,
    VOID,
    /** Stands for an expression with an error, and causes no more. */
    BROKEN
  }
}
