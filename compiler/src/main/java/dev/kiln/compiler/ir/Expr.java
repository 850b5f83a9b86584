package dev.kiln.compiler.ir;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** An expression. */
public sealed interface Expr {

  /** Has a case for each kind, so that a new one does not compile until every walk handles it. */
  interface Visitor<R> {
    R visit(Literal literal);

    R visit(Get get);

    R visit(Host host);

    R visit(Id id);

    R visit(Negate negate);

    R visit(Invert invert);

    R visit(Binary binary);

    R visit(Convert convert);

    R visit(Select select);

    R visit(Load load);

    R visit(Row row);

    R visit(Component component);

    R visit(Construct construct);

    R visit(Intrinsic intrinsic);

    R visit(Call call);

    R visit(Checked checked);
  }

  <R> R accept(Visitor<R> visitor);

  Type type();

  /** This with each operand replaced, in the order of evaluation. */
  Expr map(UnaryOperator<Expr> f);

  /** Replaces from the leaves up. */
  default Expr rewrite(UnaryOperator<Expr> f) {
    return f.apply(map(operand -> operand.rewrite(f)));
  }

  /** The operands, in the order of evaluation. */
  List<Expr> operands();

  /** Whether its first operand decides if the others are evaluated. */
  default boolean isLazy() {
    return this instanceof Select || (this instanceof Binary binary && binary.operator().isLazy());
  }

  /** Whether this or any part of it matches. */
  default boolean any(Predicate<Expr> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expr operand : operands()) {
      if (operand.any(test)) {
        return true;
      }
    }
    return false;
  }

  default boolean canFault() {
    return any(e -> e instanceof Checked);
  }

  /** Whether it has the same value, and no fault, whenever it is evaluated. */
  default boolean isStable() {
    return !any(
        e ->
            e instanceof Checked
                || e instanceof Load
                || (e instanceof Get get && get.variable().mutable()));
  }

  /** Whether repeating it costs nothing. */
  default boolean isAtom() {
    return this instanceof Atom;
  }

  /** An expression without operands. */
  sealed interface Atom extends Expr {
    @Override
    default Expr map(UnaryOperator<Expr> f) {
      return this;
    }

    @Override
    default List<Expr> operands() {
      return List.of();
    }
  }

  /** A constant. */
  record Literal(Constant value) implements Atom {
    @Override
    public Type type() {
      return value.type();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A variable's value. */
  record Get(Variable variable) implements Atom {
    @Override
    public Type type() {
      return variable.type();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A number that the host knows at launch.
   *
   * @param number the input or the dimension
   * @param path the components that lead to it in a record, or the depth of SHORTEST
   */
  record Host(Host.Kind kind, int number, List<Integer> path, Type type, String name)
      implements Atom {
    /** What of its input or its dimension it is. */
    public enum Kind {
      VALUE,
      SPECIAL,
      START,
      LENGTH,
      SHORTEST,
      ORIGIN,
      SIZE,
      END,
      GROUP,
      /** A mask of the local memories that the groups must fill with zeros. */
      ZEROS
    }

    /** Whether it is a scalar input or a component of one, and no size or position. */
    public boolean isValue() {
      return kind == Host.Kind.VALUE || kind == Host.Kind.SPECIAL;
    }

    /** Whether its number is a dimension of the range, and no input. */
    public boolean isOfRange() {
      return switch (kind) {
        case ORIGIN, SIZE, END, GROUP, ZEROS -> true;
        case VALUE, SPECIAL, START, LENGTH, SHORTEST -> false;
      };
    }

    public static Host range(Host.Kind kind, int dimension) {
      String name = kind == Host.Kind.SIZE ? "count" : kind.name().toLowerCase(Locale.ROOT);
      return new Host(
          kind, dimension, List.of(), Primitive.INT, name + List.of("", "_y", "_z").get(dimension));
    }

    public static Host of(Host.Kind kind, Memory memory) {
      return new Host(
          kind,
          memory.input(),
          List.of(),
          Primitive.INT,
          memory.name() + "_" + kind.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** What OpenCL tells a work-item about itself. */
  record Id(Id.Kind kind, int dimension) implements Atom {
    /** Named as OpenCL's functions are. */
    public enum Kind {
      GLOBAL_ID,
      LOCAL_ID,
      GROUP_ID,
      GLOBAL_SIZE,
      LOCAL_SIZE,
      NUM_GROUPS
    }

    @Override
    public Type type() {
      return Primitive.INT;
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The negation of a float or a double. */
  record Negate(Expr operand) implements Expr {
    @Override
    public Type type() {
      return operand.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Negate(f.apply(operand));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Flips a boolean, or every bit of an integer. */
  record Invert(Expr operand) implements Expr {
    @Override
    public Type type() {
      return operand.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Invert(f.apply(operand));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * An operator with Java's meaning. The divisor of an integer is not zero.
   *
   * @param plain whether it is known not to overflow
   */
  record Binary(Operator operator, Expr left, Expr right, boolean plain, Type type)
      implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(left, right);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Binary(operator, f.apply(left), f.apply(right), plain, type);
    }

    public Binary asPlain() {
      return new Binary(operator, left, right, true, type);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Java's conversion between primitives. */
  record Convert(Primitive type, Expr operand) implements Expr {
    @Override
    public List<Expr> operands() {
      return List.of(operand);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Convert(type, f.apply(operand));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Evaluates one of two. */
  record Select(Expr test, Expr then, Expr otherwise) implements Expr {
    @Override
    public Type type() {
      return then.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(test, then, otherwise);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Select(f.apply(test), f.apply(then), f.apply(otherwise));
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * An element, or if the type is not that of an element, a vector of neighbours.
   *
   * @param alignment a number of elements, no more than it has, at a multiple of which it starts
   */
  record Load(Memory memory, Expr index, Type type, int alignment, Origin origin) implements Expr {
    /** An aligned one starts at a multiple of its whole size. */
    public Load(Memory memory, Expr index, Type type, boolean aligned) {
      this(memory, index, type, aligned ? memory.elementsIn(type) : 1, Origin.NONE);
    }

    @Override
    public List<Expr> operands() {
      return List.of(index);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Load(memory, f.apply(index), type, alignment, origin);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The length or the position of an inner array at some depth, from the table of rows. */
  record Row(Memory memory, int depth, Expr pair, boolean length) implements Expr {
    @Override
    public Type type() {
      return Primitive.INT;
    }

    @Override
    public List<Expr> operands() {
      return List.of(pair);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Row(memory, depth, f.apply(pair), length);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A component of a record or a lane of a vector. */
  record Component(Expr record, int position) implements Expr {
    @Override
    public Type type() {
      return ((RecordType) record.type()).components().get(position).type().stored();
    }

    @Override
    public List<Expr> operands() {
      return List.of(record);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Component(f.apply(record), position);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A record or a vector. */
  record Construct(RecordType type, List<Expr> operands) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Construct(type, operands.stream().map(f).toList());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A call of a built-in. */
  record Intrinsic(Builtin builtin, List<Expr> operands) implements Expr {
    @Override
    public Type type() {
      return builtin.result();
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Intrinsic(builtin, operands.stream().map(f).toList());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A call of a helper. */
  record Call(Helper helper, List<Expr> operands) implements Expr {
    @Override
    public Type type() {
      return helper.result();
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Call(helper, operands.stream().map(f).toList());
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A value that faults unless it passes a check. The limit cannot fault.
   *
   * @param width how many elements from an index on must exist
   */
  record Checked(Checked.Kind kind, Expr value, Expr limit, int width, Site site) implements Expr {
    /** What must hold. */
    public enum Kind {
      /** The value is an index below the limit. */
      INDEX,
      /** The value differs from the limit, which is zero. */
      DIVISOR,
      /** The limit is true. It is tested before the value is evaluated. */
      HOLDS
    }

    @Override
    public Type type() {
      return value.type();
    }

    @Override
    public List<Expr> operands() {
      return List.of(value, limit);
    }

    @Override
    public Expr map(UnaryOperator<Expr> f) {
      return new Checked(kind, f.apply(value), f.apply(limit), width, site);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }
}
