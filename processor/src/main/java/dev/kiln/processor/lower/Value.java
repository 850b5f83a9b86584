package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.Node;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** What an expression is at compile time. */
sealed interface Value {
  /** Whether it is not null. The host's arrays are checked in another way, and count as present. */
  default Presence presence() {
    return Presence.CERTAIN;
  }

  /** This with each of its expressions replaced. */
  default Value map(UnaryOperator<Expr> f) {
    if (this instanceof Scalar scalar) {
      return new Scalar(f.apply(scalar.expr()), scalar.type(), scalar.presence().map(f));
    } else if (this instanceof Choice choice) {
      return new Choice(
          f.apply(choice.which()),
          choice.options().stream().map(o -> new Option(o.id(), o.value().map(f))).toList(),
          choice.presence().map(f));
    } else if (this instanceof Compound compound) {
      return compound.with(compound.parts().stream().map(part -> part.map(f)).toList());
    }
    return this;
  }

  /** The values that it may be when it is not null. */
  default Choice asChoice() {
    return this instanceof Choice choice
        ? choice
        : new Choice(
            Build.ZERO,
            List.of(
                new Option(
                    0,
                    this instanceof Scalar scalar
                        ? new Scalar(scalar.expr(), scalar.type())
                        : this)),
            presence());
  }

  static Value nothing() {
    return new Choice(Build.ZERO, List.of(), Presence.NEVER);
  }

  /** A value that is no choice, or null. */
  static Value nullable(Value value, Presence presence) {
    if (value instanceof Scalar scalar) {
      return new Scalar(scalar.expr(), scalar.type(), presence);
    }
    return presence.isCertain()
        ? value
        : new Choice(Build.ZERO, List.of(new Option(0, value)), presence);
  }

  /**
   * A primitive or its box, an enum or a record. The type is Java's, which tells an enum from an
   * int. The expression of one that may be null cannot fault.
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
    @Override
    public Array map(UnaryOperator<Expr> f) {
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

  /**
   * One of several values, or null.
   *
   * @param which the id of the option that it is, unless it is null
   * @param options none is null or a choice itself
   */
  record Choice(Expr which, List<Option> options, Presence presence) implements Value {
    /** Whether it is one of these options, given that it is not null. */
    Expr isAny(List<Option> some) {
      return some.size() == options.size()
          ? Build.TRUE
          : some.stream()
              .map(option -> Build.binary(Operator.EQUAL, which, Build.integer(option.id())))
              .reduce((a, b) -> Build.binary(Operator.OR_ELSE, a, b))
              .orElse(Build.FALSE);
    }

    /** The simplest value that is one of some of its options. */
    Value among(List<Option> some, Presence present) {
      return some.size() == 1
          ? nullable(some.get(0).value(), present)
          : new Choice(which, some, present);
    }
  }

  /** What a choice can be. */
  record Option(int id, Value value) {}

  /** An object, as the values that make it up. A variable can hold any such thing. */
  non-sealed interface Compound extends Value {
    /** The binary name of its class. */
    String className();

    /** All of it but its parts. It is equal from one attempt to the next. */
    Object shape();

    List<Value> parts();

    Compound with(List<Value> parts);

    /** What a variable for a part is called. */
    default String partName(int position) {
      return String.valueOf(position);
    }
  }

  /** An object that is wholly known when the kernel is compiled. */
  interface Fixed extends Compound {
    @Override
    default Object shape() {
      return this;
    }

    @Override
    default List<Value> parts() {
      return List.of();
    }

    @Override
    default Compound with(List<Value> parts) {
      return this;
    }
  }

  /** An object whose fields never change and whose identity is never asked for, so it is copied. */
  record Instance(ClassModel model, List<FieldRef> fields, List<Value> parts) implements Compound {
    @Override
    public String className() {
      return model.name();
    }

    @Override
    public Object shape() {
      return model.name();
    }

    @Override
    public Compound with(List<Value> others) {
      return new Instance(model, fields, others);
    }

    @Override
    public String partName(int position) {
      return fields.get(position).name();
    }
  }

  /**
   * The object that one {@code new} made last, whose fields are variables in {@link Cells}.
   *
   * @param length that of an array of references, whose elements are its fields
   */
  record Cell(int key, Type type, int length) implements Fixed {
    @Override
    public String className() {
      return type.javaName();
    }
  }

  /**
   * A constant string.
   *
   * @param joined whether Java makes it as it runs, so that it is no literal's object
   */
  record Text(String value, boolean joined) implements Fixed {
    Text(String value) {
      this(value, false);
    }

    @Override
    public String className() {
      return String.class.getName();
    }
  }

  /** The {@code Class} of that name. */
  record ClassObject(String name) implements Fixed {
    @Override
    public String className() {
      return Class.class.getName();
    }
  }

  /**
   * A lambda.
   *
   * @param method the one that it is written in
   * @param parts {@code this}, and then the variables that it captures
   */
  record Closure(Node.Lambda lambda, Method method, List<Value> parts) implements Compound {
    @Override
    public String className() {
      return lambda.type();
    }

    @Override
    public Object shape() {
      return lambda;
    }

    @Override
    public Compound with(List<Value> others) {
      return new Closure(lambda, method, others);
    }

    @Override
    public String partName(int position) {
      return position == 0 ? "this" : lambda.captured().get(position - 1).name();
    }
  }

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
    /** Stands for an expression that has an error or is never reached, and causes no more. */
    BROKEN
  }
}
