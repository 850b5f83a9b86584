package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Updates that commute with each other, apart from the rounding of floats. */
public enum Family {
  ADD,
  MULTIPLY,
  AND,
  OR,
  XOR,
  MIN,
  MAX;

  /** Every family but that of products has one. */
  AtomicOperation atomic() {
    return AtomicOperation.valueOf(name());
  }

  /** Whether an update changes nothing the second time. */
  boolean settles() {
    return this == MIN || this == MAX || this == AND || this == OR;
  }

  /** The operand that changes nothing. */
  public Constant identity(Primitive type) {
    Constant one = Constant.of(1).to(type);
    return switch (this) {
      case ADD, OR, XOR -> new Constant(type, 0).negated();
      case MULTIPLY -> one;
      case AND -> type == Primitive.BOOLEAN ? one : one.negated();
      case MIN ->
          type.isFloating()
              ? Constant.of(Double.POSITIVE_INFINITY).to(type)
              : new Constant(type, type.greatest());
      case MAX ->
          type.isFloating()
              ? Constant.of(Double.NEGATIVE_INFINITY).to(type)
              : new Constant(type, type.least());
    };
  }

  public long apply(long a, long b) {
    return switch (this) {
      case ADD -> a + b;
      case MULTIPLY -> a * b;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
    };
  }

  public double apply(double a, double b) {
    return switch (this) {
      case ADD -> a + b;
      case MULTIPLY -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND, OR, XOR -> throw new IllegalStateException(this + " takes no floats");
    };
  }

  /** Combines two elements. */
  Expr apply(Expr a, Expr b) {
    Primitive type = (Primitive) a.type();
    Expr left = Build.convert(type.promoted(), a);
    Expr right = Build.convert(type.promoted(), b);
    return Build.convert(
        type,
        this == MULTIPLY
            ? Build.binary(Operator.MULTIPLY, left, right)
            : Updates.of(atomic(), left, right));
  }

  /** The family of the update that gives an element a new value; null if it does not commute. */
  static @Nullable Family of(Expr next, Variable old) {
    Set<Family> found = new HashSet<>();
    return collect(next, old, found) && found.size() == 1 ? found.iterator().next() : null;
  }

  /** Follows the one way from the new value to the old. */
  private static boolean collect(Expr value, Variable old, Set<Family> found) {
    if (value.equals(old.get())) {
      return true;
    } else if (value instanceof Expr.Select select) {
      return select.test().any(old.get()::equals)
          ? choice(select, old, found)
          : collect(select.then(), old, found) && collect(select.otherwise(), old, found);
    }
    List<Expr> operands = value.operands();
    List<Expr> carrying = operands.stream().filter(e -> e.any(old.get()::equals)).toList();
    if (carrying.size() != 1) {
      return false;
    }
    Expr inner = carrying.get(0);
    Primitive element = (Primitive) old.type();
    if (value instanceof Expr.Convert convert) {
      boolean lossless =
          convert.type().isFloating() == element.isFloating()
              && convert.type().bytes() >= element.bytes();
      return lossless && collect(inner, old, found);
    }
    Family family = null;
    boolean first = operands.get(0).equals(inner);
    if (value instanceof Expr.Invert) {
      family = XOR;
    } else if (value instanceof Expr.Binary binary) {
      family =
          switch (binary.operator()) {
            case ADD -> ADD;
            case SUBTRACT -> first ? ADD : null;
            case MULTIPLY -> MULTIPLY;
            case DIVIDE -> first && element.isFloating() ? MULTIPLY : null;
            case AND, AND_THEN -> AND;
            case OR, OR_ELSE -> OR;
            case XOR -> XOR;
            case NOT_EQUAL -> inner.type() == Primitive.BOOLEAN ? XOR : null;
            default -> null;
          };
    } else if (value instanceof Expr.Intrinsic call && call.builtin().isMath("fma")) {
      family = operands.get(2).equals(inner) ? ADD : null;
    } else if (value instanceof Expr.Intrinsic call && operands.size() == 2) {
      // The classes of the boxes have these too.
      String name = call.builtin().name();
      boolean kept = element.isFloating() || fits(operands.get(first ? 1 : 0), element);
      family =
          name.equals("sum")
              ? ADD
              : !kept ? null : name.equals("min") ? MIN : name.equals("max") ? MAX : null;
    }
    if (family != null) {
      found.add(family);
    }
    return family != null && collect(inner, old, found);
  }

  /** A choice of the old value or another, by a comparison of the two. */
  private static boolean choice(Expr.Select select, Variable old, Set<Family> found) {
    Expr then = unwidened(select.then());
    Expr otherwise = unwidened(select.otherwise());
    if (select.test() instanceof Expr.Invert not) {
      return collect(new Expr.Select(not.operand(), otherwise, then), old, found);
    } else if (select.test() instanceof Expr.Binary both
        && both.operator() == Operator.AND_THEN
        && !both.right().any(old.get()::equals)
        && otherwise.equals(old.get())) {
      return collect(new Expr.Select(both.left(), then, otherwise), old, found);
    }
    Expr other = then.equals(old.get()) ? otherwise : then;
    if (!(select.test() instanceof Expr.Binary test && test.operator().isComparison())
        || test.operator() == Operator.EQUAL
        || test.operator() == Operator.NOT_EQUAL
        || !List.of(then, otherwise).contains(old.get())
        || other.any(old.get()::equals)
        || !fits(other, (Primitive) old.type())) {
      return false;
    }
    List<Expr> compared = List.of(unwidened(test.left()), unwidened(test.right()));
    boolean less = test.operator() == Operator.LESS || test.operator() == Operator.LESS_EQUAL;
    found.add(less == compared.get(0).equals(then) ? MIN : MAX);
    return compared.containsAll(List.of(then, otherwise));
  }

  private static boolean fits(Expr value, Primitive element) {
    return value instanceof Expr.Literal literal
        ? literal.value().to(element).to(literal.value().type()).equals(literal.value())
        : widens((Primitive) unwidened(value).type(), element);
  }

  private static Expr unwidened(Expr value) {
    return value instanceof Expr.Convert convert
            && widens((Primitive) convert.operand().type(), convert.type())
        ? unwidened(convert.operand())
        : value;
  }

  private static boolean widens(Primitive from, Primitive to) {
    return (from.isFloating() || to.isFloating())
        ? from == to || (from == Primitive.FLOAT && to == Primitive.DOUBLE)
        : to.least() <= from.least() && from.greatest() <= to.greatest();
  }
}
