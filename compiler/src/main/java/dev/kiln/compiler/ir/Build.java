package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Optional;

/** Makes expressions, and folds those that are constant. */
public final class Build {
  public static final Expr TRUE = new Expr.Literal(Constant.of(true));
  public static final Expr FALSE = new Expr.Literal(Constant.of(false));
  public static final Expr ZERO = integer(0);
  public static final Expr ONE = integer(1);

  private Build() {}

  public static Expr integer(int value) {
    return new Expr.Literal(Constant.of(value));
  }

  /** The value whose bits are all zero. */
  public static Expr zero(Type type) {
    return type instanceof RecordType record
        ? new Expr.Construct(record, record.components().stream().map(c -> zero(c.type())).toList())
        : new Expr.Literal(new Constant((Primitive) type.stored(), 0));
  }

  /** What an element of a new array holds. */
  public static Expr blank(Type element) {
    return element instanceof EnumType ? integer(-1) : zero(element);
  }

  /** Converts a primitive; anything else already has its type. */
  public static Expr convert(Type type, Expr value) {
    if (!(type instanceof Primitive target) || value.type().equals(type)) {
      return value;
    }
    return value instanceof Expr.Literal literal
        ? new Expr.Literal(literal.value().to(target))
        : new Expr.Convert(target, value);
  }

  public static Expr negate(Expr value) {
    if (value instanceof Expr.Literal literal) {
      return new Expr.Literal(literal.value().negated());
    }
    return ((Primitive) value.type()).isFloating()
        ? new Expr.Negate(value)
        : binary(Operator.SUBTRACT, zero(value.type()), value);
  }

  public static Expr invert(Expr value) {
    if (value instanceof Expr.Literal literal) {
      Constant constant = literal.value();
      return new Expr.Literal(
          new Constant(
              constant.type(), constant.bits() ^ (constant.type() == Primitive.BOOLEAN ? 1 : -1)));
    } else if (value instanceof Expr.Invert inverted) {
      return inverted.operand();
    } else if (value instanceof Expr.Binary test
        && test.operator().isComparison()
        && !((Primitive) test.left().type()).isFloating()) {
      return binary(test.operator().opposite(), test.left(), test.right());
    }
    return new Expr.Invert(value);
  }

  public static Expr binary(Operator operator, Expr left, Expr right) {
    if (left instanceof Expr.Literal a) {
      if (operator.isLazy()) {
        return left.equals(TRUE) == (operator == Operator.AND_THEN) ? right : left;
      }
      Optional<Constant> folded =
          right instanceof Expr.Literal b ? a.value().apply(operator, b.value()) : Optional.empty();
      if (folded.isPresent()) {
        return new Expr.Literal(folded.get());
      }
    }
    return new Expr.Binary(
        operator, left, right, false, operator.isComparison() ? Primitive.BOOLEAN : left.type());
  }

  /** An operator on integers that is known not to overflow. */
  public static Expr plain(Operator operator, Expr left, Expr right) {
    if (operator == Operator.ADD && (left.equals(ZERO) || right.equals(ZERO))) {
      return left.equals(ZERO) ? right : left;
    } else if (operator == Operator.MULTIPLY && right.equals(ONE)) {
      return left;
    }
    Expr result = binary(operator, left, right);
    return result instanceof Expr.Binary binary ? binary.asPlain() : result;
  }

  /** The sum of two positions in one buffer. */
  public static Expr offset(Expr start, Expr index) {
    return plain(Operator.ADD, start, index);
  }

  public static Expr select(Expr test, Expr then, Expr otherwise) {
    return test.equals(TRUE)
        ? then
        : test.equals(FALSE) ? otherwise : new Expr.Select(test, then, otherwise);
  }

  public static Expr component(Expr record, int position) {
    return record instanceof Expr.Construct made && !made.canFault()
        ? made.operands().get(position)
        : new Expr.Component(record, position);
  }

  /** A component of a component, and so on. */
  public static Expr part(Expr record, List<Integer> path) {
    Expr part = record;
    for (int position : path) {
      part = component(part, position);
    }
    return part;
  }

  public static Expr load(Memory memory, Expr index) {
    return new Expr.Load(memory, index, memory.element().stored(), false);
  }

  public static Stmt store(Memory memory, Expr index, Expr value) {
    return new Stmt.Store(memory, value, index, false);
  }

  public static Stmt when(Expr test, Stmt... then) {
    return new Stmt.If(test, List.of(then), List.of());
  }

  /** A multiple that does not overflow. */
  public static Expr times(Expr value, int factor) {
    return plain(Operator.MULTIPLY, value, integer(factor));
  }

  /** {@code for (counter = from; counter < to; counter += step)}, which must not overflow. */
  public static List<Stmt> count(
      Variable counter, Expr from, Expr to, Expr step, int unroll, List<Stmt> body) {
    return count(new Label(counter.name()), counter, from, to, step, unroll, body);
  }

  /** The same from zero, in steps of one. */
  public static List<Stmt> count(Label label, Variable counter, int to, List<Stmt> body) {
    return count(label, counter, ZERO, integer(to), ONE, 0, body);
  }

  private static List<Stmt> count(
      Label label, Variable counter, Expr from, Expr to, Expr step, int unroll, List<Stmt> body) {
    Stmt next = new Stmt.Assign(counter, plain(Operator.ADD, counter.get(), step));
    return List.of(
        new Stmt.Declare(counter, from),
        new Stmt.Loop(
            label,
            List.of(),
            binary(Operator.LESS, counter.get(), to),
            body,
            List.of(next),
            unroll));
  }
}
