package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of lowering one kernel or helper, and the parts that work on it. */
final class Lowering {
  /** Far more than a driver builds in reasonable time. */
  private static final int MOST_NODES = 400_000;

  final Linker linker;
  final KernelScope scope;
  final Emitter out = new Emitter();
  final Deque<Label> loops = new ArrayDeque<>();
  final Expressions expressions = new Expressions(this);
  final Assignments assignments = new Assignments(this);
  final Statements statements = new Statements(this);
  final ArrayAccess arrays = new ArrayAccess(this);
  final Allocations allocations = new Allocations(this);
  final Calls calls = new Calls(this);
  final Preconditions preconditions;

  /** The method that it began with. */
  final MethodRef root;

  /** The type of that method's receiver, if it is a record or an enum. */
  final @Nullable Type rootSelf;

  Frame frame;

  /** The declarations that go before the innermost call; null outside any. */
  @Nullable List<Stmt> generics;

  private int nodes;

  /** Says that inlining has made a kernel too large. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  Lowering(Linker linker, KernelScope scope, Frame frame) {
    this.linker = linker;
    this.scope = scope;
    this.frame = frame;
    root = frame.method.ref();
    rootSelf = frame.method.self();
    preconditions = new Preconditions(this);
  }

  Value refuse(Position at, Problem problem, String... details) {
    scope.findings.add(new Finding(problem, List.of(details), frame.trailFrom(at)));
    return Value.Token.BROKEN;
  }

  Value value(Node node) {
    if (++nodes > MOST_NODES) {
      throw new TooLarge();
    }
    Value value = expressions.lower(node);
    scope.broken |= value.equals(Value.Token.BROKEN);
    return value;
  }

  /** What a field is read from or a method called on. */
  Value receiver(@Nullable Node node) {
    return node == null ? Value.Token.VOID : node instanceof Node.Self ? frame.self : value(node);
  }

  /** The value of a node as that type; zero if it has an error. */
  Expr scalar(Node node, Primitive type) {
    return as(type, value(node));
  }

  /** A value as that type, which faults if it is null. */
  Expr present(Type type, Value value, Position at) {
    return as(type, preconditions.present(value, at));
  }

  /** A value as that type, together with whether it is null. */
  static Value.Scalar typed(Type type, Value value) {
    return new Value.Scalar(as(type, value), type, value.presence());
  }

  static Expr as(Type type, Value value) {
    if (value.equals(Value.Token.RECEIVER)) {
      throw new IllegalStateException("the receiver is used as a " + type.javaName());
    }
    return value instanceof Value.Scalar scalar
        ? Build.convert(type, scalar.expr())
        : Build.zero(type);
  }

  /** Refuses a record or an enum of another type, which generic or raw code can pass. */
  Value checked(Type type, Value value, Position at) {
    boolean fits =
        type instanceof Primitive
            || (value instanceof Value.Scalar scalar
                ? scalar.type().javaName().equals(type.javaName())
                : value instanceof Value.Token);
    return fits
        ? value
        : refuse(
            at,
            Problem.CONSTRUCT,
            "values of two types in one variable or array",
            "Give each type its own.");
  }

  /**
   * Lowers a call. Its variables of generic types are declared first, once their types are known.
   */
  Value declaringGenerics(Supplier<Value> call) {
    List<Stmt> outer = generics;
    List<Stmt> own = new ArrayList<>();
    generics = own;
    Emitter.Captured<Value> captured = out.capture(call);
    generics = outer;
    out.emitAll(own);
    out.emitAll(captured.statements());
    return captured.value();
  }

  /** Evaluates nodes from left to right. */
  List<Value> values(List<Node> nodes) {
    List<Value> values = new ArrayList<>();
    nodes.forEach(node -> append(values, () -> value(node)));
    return values;
  }

  /** Adds a value after others, which keep what they were if its statements change something. */
  void append(List<Value> earlier, Supplier<Value> next) {
    Emitter.Captured<Value> captured = out.capture(next);
    if (!captured.statements().isEmpty()) {
      earlier.replaceAll(this::hold);
      out.emitAll(captured.statements());
    }
    earlier.add(captured.value());
  }

  Value hold(Value value) {
    if (value instanceof Value.Scalar scalar) {
      return new Value.Scalar(
          out.hold(scalar.expr()), scalar.type(), scalar.presence().map(out::hold));
    } else if (value instanceof Value.Array array) {
      return array.map(out::hold);
    }
    return value;
  }

  /** Drops a value, but not its checks. */
  void discard(Value value) {
    if (value instanceof Value.Scalar scalar && scalar.expr().canFault()) {
      out.emit(new Stmt.Evaluate(scalar.expr()));
    }
  }

  /** Declares a variable of a frame with its first value. */
  void bind(Frame target, Local local, Value value, boolean substitute, Position at) {
    if (local.type() == Marker.GENERIC
        && value instanceof Value.Scalar boxed
        && boxed.type() instanceof Primitive) {
      target.values.put(
          local.number(),
          refuse(
              at,
              Problem.TYPE,
              "boxed " + boxed.type().javaName() + ", which a generic helper would need"));
      return;
    }
    boolean reassigned = target.method.reassigned().contains(local.number());
    Type type =
        local.type().equals(Marker.GENERIC) && !reassigned && value instanceof Value.Scalar scalar
            ? scalar.type()
            : local.type();
    if (type.isValue()) {
      Expr first = as(type, checked(type, value, at));
      Presence presence = value.presence();
      if (reassigned) {
        var variable = new Variable(local.name(), type, true);
        target.slots.put(
            local.number(), new ValueSlot(this, target, variable, type).declare(first, presence));
        return;
      }
      if (!substitute || !isFree(first)) {
        Expr named =
            hasBoundedParts(first) ? inParts(local.name(), first) : out.name(local.name(), first);
        if (named instanceof Expr.Get get) {
          allocations.remember(get.variable(), first);
        }
        first = named;
      }
      target.values.put(local.number(), new Value.Scalar(first, type, presence.map(out::hold)));
    } else if (reassigned) {
      Slot slot = Slot.declare(this, local.name(), local.type(), true);
      slot.write(value, at);
      target.slots.put(local.number(), slot);
    } else {
      target.values.put(local.number(), hold(value));
    }
  }

  /** Whether it is a new record with components that the range analysis would follow. */
  private static boolean hasBoundedParts(Expr value) {
    return value instanceof Expr.Construct made
        && !made.type().isVector()
        && made.type().contains(Primitive.INT);
  }

  /** The same value, free to repeat. A new record gets a variable for each part. */
  Expr inParts(String name, Expr value) {
    if (!hasBoundedParts(value)) {
      return out.atom(name, value);
    }
    var made = (Expr.Construct) value;
    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < made.operands().size(); i++) {
      parts.add(
          inParts(name + "_" + made.type().components().get(i).name(), made.operands().get(i)));
    }
    return new Expr.Construct(made.type(), parts);
  }

  private static boolean isFree(Expr value) {
    return value.isStable()
        && !value.any(
            e -> !e.isAtom() && !(e instanceof Expr.Construct) && !(e instanceof Expr.Component));
  }

  /** A value that faults unless a condition holds. */
  Expr.Checked require(Expr condition, Expr value, String exception, String message, Position at) {
    return new Expr.Checked(
        Expr.Checked.Kind.HOLDS, value, condition, 1, site(exception, message, at));
  }

  Site site(String exception, Site.Message message, Position at) {
    return scope.site(exception, message, "", frame.trailFrom(at));
  }

  Site site(String exception, String text, Position at) {
    return scope.site(exception, Site.Message.TEXT, text, frame.trailFrom(at));
  }
}
