package dev.kiln.compiler.ir;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Primitive;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement. */
public sealed interface Stmt {

  /** Has a case for each kind, so that a new one does not compile until every walk handles it. */
  interface Visitor {
    void visit(Declare declare);

    void visit(Assign assign);

    void visit(Store store);

    void visit(Atomic atomic);

    void visit(Effect effect);

    void visit(Evaluate evaluate);

    void visit(If branch);

    void visit(Loop loop);

    void visit(Block block);

    void visit(Break jump);

    void visit(Continue jump);

    void visit(Return end);

    void visit(Barrier barrier);

    void visit(Exchange exchange);

    void visit(Instruction instruction);

    void visit(Fault fault);

    void visit(Report report);
  }

  void accept(Visitor visitor);

  /**
   * This with its own expressions and its nested statements replaced, in the order of evaluation.
   */
  Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested);

  /** Its own expressions, in the order of evaluation. */
  List<Expr> expressions();

  default List<List<Stmt>> bodies() {
    return List.of();
  }

  /** Whether it never goes on to the next statement. */
  default boolean isJump() {
    return this instanceof Break
        || this instanceof Continue
        || this instanceof Return
        || this instanceof Fault;
  }

  /** A statement without parts. */
  sealed interface Bare extends Stmt {
    @Override
    default Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return this;
    }

    @Override
    default List<Expr> expressions() {
      return List.of();
    }
  }

  /** Declares a variable. */
  record Declare(Variable variable, @Nullable Expr value) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return value == null ? List.of() : List.of(value);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Declare(variable, value == null ? null : f.apply(value));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Sets a variable. */
  record Assign(Variable variable, Expr value) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return List.of(value);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Assign(variable, f.apply(value));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /**
   * Sets an element, or with a vector its neighbours too. As in Java, the index is checked last.
   *
   * @param alignment as that of a {@link Expr.Load}
   */
  record Store(Memory memory, Expr value, Expr index, int alignment, Origin origin)
      implements Stmt {
    public Store(Memory memory, Expr value, Expr index, boolean aligned) {
      this(memory, value, index, aligned ? memory.elementsIn(value.type()) : 1, Origin.NONE);
    }

    @Override
    public List<Expr> expressions() {
      return List.of(value, index);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Store(memory, f.apply(value), f.apply(index), alignment, origin);
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /**
   * Updates an element in one step, and assigns the old value to the result.
   *
   * @param path the components that lead to the number, if the element is a record
   */
  record Atomic(
      @Nullable Variable result,
      AtomicOperation operation,
      Memory memory,
      List<Integer> path,
      List<Expr> operands,
      Expr index,
      Origin origin)
      implements Stmt {
    public Primitive type() {
      return (Primitive) Build.part(Build.load(memory, index), path).type();
    }

    /** Another on the same memory and component. */
    public Atomic with(@Nullable Variable into, AtomicOperation other, List<Expr> values, Expr at) {
      return new Atomic(into, other, memory, path, values, at, origin);
    }

    @Override
    public List<Expr> expressions() {
      return Stream.concat(operands.stream(), Stream.of(index)).toList();
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Atomic(
          result,
          operation,
          memory,
          path,
          operands.stream().map(f).toList(),
          f.apply(index),
          origin);
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Calls a built-in for what it does outside the IR's memories, such as to write a pixel. */
  record Effect(Expr call) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return List.of(call);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Effect(f.apply(call));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Evaluates an expression for its checks alone. */
  record Evaluate(Expr value) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return List.of(value);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Evaluate(f.apply(value));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Runs one of two. */
  record If(Expr test, List<Stmt> then, List<Stmt> otherwise) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return List.of(test);
    }

    @Override
    public List<List<Stmt>> bodies() {
      return List.of(then, otherwise);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new If(f.apply(test), nested.apply(then), nested.apply(otherwise));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /**
   * Repeats: the head, leave unless the test holds, the body, the step.
   *
   * @param unroll how many iterations to unroll, or {@link #WHOLE}; 0 leaves it to the driver
   */
  record Loop(Label label, List<Stmt> head, Expr test, List<Stmt> body, List<Stmt> step, int unroll)
      implements Stmt {
    public static final int WHOLE = -1;

    /** The step, if that is the only assignment of its variable and the loop has no head. */
    public @Nullable Assign counting() {
      return head.isEmpty()
              && step.size() == 1
              && step.get(0) instanceof Assign next
              && !Walk.assigned(body).contains(next.variable())
          ? next
          : null;
    }

    /**
     * Whether it asks to be unrolled only so that a GPU has the loads of several turns in flight.
     */
    public boolean overlapsTurns() {
      return unroll != 0
          && !(test instanceof Expr.Binary limit && limit.right().equals(Build.integer(unroll)));
    }

    public Loop with(List<Stmt> newBody, int newUnroll) {
      return new Loop(label, head, test, newBody, step, newUnroll);
    }

    @Override
    public List<Expr> expressions() {
      return List.of(test);
    }

    @Override
    public List<List<Stmt>> bodies() {
      return List.of(head, body, step);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Loop(
          label, nested.apply(head), f.apply(test), nested.apply(body), nested.apply(step), unroll);
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Statements that a break can leave. Nothing after it uses their variables. */
  record Block(Label label, List<Stmt> body) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return List.of();
    }

    @Override
    public List<List<Stmt>> bodies() {
      return List.of(body);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Block(label, nested.apply(body));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Leaves a block or a loop. */
  record Break(Label label) implements Bare {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Goes to a loop's step. */
  record Continue(Label label) implements Bare {
    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Ends the work-item or the helper. */
  record Return(@Nullable Expr value) implements Stmt {
    @Override
    public List<Expr> expressions() {
      return value == null ? List.of() : List.of(value);
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Return(value == null ? null : f.apply(value));
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** What every item of a group must reach. */
  sealed interface Sync extends Stmt {
    /** Its place, and the calls that lead there. */
    List<Position> trail();
  }

  /**
   * Waits for the group.
   *
   * @param orders false if it only serves a shuffle or ends a round, and so promises no order of
   *     memory
   * @param endsRound whether it is there only for a CPU that runs its kernel in rounds
   */
  record Barrier(List<Position> trail, boolean orders, boolean endsRound) implements Sync, Bare {
    public Barrier(List<Position> trail) {
      this(trail, true, false);
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /**
   * What the lanes of a subgroup do together. It means what {@link Exchanges#inLocalMemory} makes
   * of it. Its operands cannot fault.
   *
   * @param scratch local memory with an int for each item of the group
   * @param item the item's number in the group
   * @param operands none to wait; a vote; or a value, and the lane that it is wanted from
   */
  record Exchange(
      Exchange.Kind kind,
      @Nullable Variable result,
      Memory scratch,
      Expr item,
      int width,
      List<Expr> operands,
      List<Position> trail)
      implements Sync {
    /** Named as the methods of {@code Subgroup} are. */
    public enum Kind {
      BARRIER,
      BALLOT,
      SHUFFLE
    }

    @Override
    public List<Expr> expressions() {
      return Stream.concat(Stream.of(item), operands.stream()).toList();
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Exchange(
          kind, result, scratch, f.apply(item), width, operands.stream().map(f).toList(), trail);
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /**
   * Only in a plan for a device that has it.
   *
   * @param expressions loads of the first elements of its places
   */
  record Instruction(Opcode opcode, List<Expr> expressions) implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Instruction(opcode, expressions.stream().map(f).toList());
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /** Records a fault with two ints or more, and ends the work-item's own work. */
  record Fault(Site site, List<Expr> expressions) implements Stmt {
    /** With the site and the work-item, they fill a kibibyte. */
    public static final int MOST_VALUES = 252;

    public Fault(Site site, Expr first, Expr second) {
      this(site, List.of(first, second));
    }

    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Fault(site, expressions.stream().map(f).toList());
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }

  /**
   * Records a fault and goes on. The values are the work-item's three indexes, then the fault's.
   */
  record Report(Site site, List<Expr> expressions) implements Stmt {
    @Override
    public Stmt map(UnaryOperator<Expr> f, UnaryOperator<List<Stmt>> nested) {
      return new Report(site, expressions.stream().map(f).toList());
    }

    @Override
    public void accept(Visitor visitor) {
      visitor.visit(this);
    }
  }
}
