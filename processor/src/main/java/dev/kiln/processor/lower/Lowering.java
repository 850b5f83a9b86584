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
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.pass.Declarations;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of lowering one kernel or helper, and the parts that work on it. */
final class Lowering {
  /** Far more than a driver builds in reasonable time. */
  private static final int MOST_NODES = 400_000;

  /** After so many, a library has left what a device can do, and may lead on for minutes. */
  private static final int MOST_REFUSALS = 200;

  final Linker linker;
  final KernelScope scope;
  final Emitter out = new Emitter();
  final Deque<Label> loops = new ArrayDeque<>();
  final Expressions expressions = new Expressions(this);
  final Assignments assignments = new Assignments(this);
  final Statements statements = new Statements(this);
  final ArrayAccess arrays = new ArrayAccess(this);
  final Allocations allocations = new Allocations(this);
  final Sizes sizes = new Sizes(this);
  final CallStack stack = new CallStack(this);
  final Calls calls = new Calls(this);
  final Subroutines subroutines = new Subroutines(this);
  final Fields fields = new Fields(this);
  final Instances objects = new Instances(this);
  final ObjectArrays objectArrays = new ObjectArrays(this);
  final References references = new References(this);
  final Deferrals deferrals = new Deferrals(this);
  final Exceptions exceptions = new Exceptions(this);
  final Notes notes = new Notes(this);
  final Cells cells = new Cells(this);
  final TileRules tiles = new TileRules(this);
  final Declarations declarations = new Declarations();
  final Preconditions preconditions;
  final Hierarchy hierarchy;
  final HostAccess host;

  /** The method that it began with. */
  final MethodRef root;

  /** The type of that method's receiver, if it is a record or an enum. */
  final @Nullable Type rootSelf;

  Frame frame;

  /** Whether the code so far never gets here. What follows is then skipped, errors and all. */
  boolean dead;

  /** Whether it tries to make a function of a helper. */
  boolean isFunction;

  /** How many branches, loops and blocks it is in. */
  int depth;

  /** The labels that some break leaves. */
  final Set<Label> left = new HashSet<>();

  private final Map<Integer, Integer> occurrences = new HashMap<>();

  /** How many it has lowered. */
  int nodes;

  private int refusals;

  /** Says that inlining has made a kernel too large. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  Lowering(Linker linker, KernelScope scope, Frame frame) {
    this.linker = linker;
    this.scope = scope;
    this.frame = frame;
    hierarchy = linker.hierarchy;
    root = frame.method.ref();
    rootSelf = frame.method.self();
    preconditions = new Preconditions(this);
    host = new HostAccess(this);
  }

  Value refuse(Position at, Problem problem, String... details) {
    if (!dead) {
      scope.findings.add(new Finding(problem, List.of(details), frame.trailFrom(at)));
      // A small kernel may have many that a later attempt does not.
      if (!isFunction
          && ++refusals > MOST_REFUSALS
          && (problem == Problem.LIBRARY_CALL || nodes > MOST_NODES / 20)) {
        throw new TooLarge();
      }
    }
    return Value.Token.BROKEN;
  }

  /** A number for something in this call, which is the same in each attempt. */
  int key(Object what) {
    int first = scope.attempts.key(frame.key, what);
    int count = occurrences.merge(first, 1, Integer::sum);
    return count == 1 ? first : scope.attempts.key(first, List.of("again", count));
  }

  /** Ends code that no run reaches, such as a use of a variable that nothing assigns. */
  Value unreachable() {
    if (!dead && !scope.hasErrors()) {
      fault(site("java.lang.InternalError", "Kiln took this code to be unreachable", frame.here));
    }
    return Value.Token.BROKEN;
  }

  void fault(Site site) {
    out.emit(new Stmt.Fault(site, Build.ZERO, Build.ZERO));
    dead = true;
  }

  /** Ends the launch where only the run shows that a device lacks the code to go on. */
  void refuseWhen(Expr test, String message, Position at) {
    Site site = exceptions.uncatchable(site("java.lang.IllegalArgumentException", message, at));
    out.emit(Build.when(test, new Stmt.Fault(site, Build.ZERO, Build.ZERO)));
  }

  /** Lowers code that may not run, or may run again. */
  <T> T inBranch(Supplier<T> code) {
    boolean before = dead;
    depth++;
    T result = code.get();
    depth--;
    dead = before;
    return result;
  }

  List<Stmt> branch(Runnable code) {
    return inBranch(() -> out.statements(code));
  }

  /** Lowers code for each thing that a value may be, after a check for null. */
  Value each(Value given, Position at, Function<Value, Value> code) {
    List<Value> one = new ArrayList<>(List.of(given));
    preconditions.dereference(one, 0, at);
    if (!(one.get(0) instanceof Value.Choice choice)) {
      return dead || one.get(0).equals(Value.Token.BROKEN)
          ? Value.Token.BROKEN
          : code.apply(one.get(0));
    }
    var branches = new Branches(this);
    choice
        .options()
        .forEach(
            option ->
                branches.add(choice.isAny(List.of(option)), () -> code.apply(option.value())));
    return branches.join(at);
  }

  /** Counts a step that adds code. */
  void count() {
    if (++nodes > MOST_NODES) {
      throw new TooLarge();
    }
  }

  Value value(Node node) {
    count();
    Value value = dead ? Value.Token.BROKEN : expressions.lower(node);
    scope.broken |= value.equals(Value.Token.BROKEN) && !dead;
    return dead ? Value.Token.BROKEN : value;
  }

  /** What a field is read from or a method called on. */
  Value receiver(@Nullable Node node) {
    return node == null ? Value.Token.VOID : node instanceof Node.Self ? frame.self : value(node);
  }

  /** The value of a node as that type; zero if it has an error. */
  Expr scalar(Node node, Primitive type) {
    return as(type, coerce(type, value(node)));
  }

  /** A value as that type, which faults if it is null. */
  Expr present(Type type, Value value, Position at) {
    if (value instanceof Deferred) {
      return as(type, Deferred.refuse(this, at));
    } else if (value instanceof Value.Choice) {
      return as(type, each(value, at, option -> new Value.Scalar(present(type, option, at), type)));
    } else if (value instanceof HostObject object) {
      // Generic code has kept a value of the host's as a plain object.
      Type boxed =
          type instanceof Primitive primitive ? new ClassType(Boxes.name(primitive)) : type;
      return present(type, references.cast(boxed, object, "java.lang.ClassCastException", at), at);
    } else if (value instanceof Value.Instance object && type instanceof RecordType record) {
      List<Value> parts = new ArrayList<>();
      for (int i = 0; i < object.parts().size(); i++) {
        Type component = record.components().get(i).type();
        Value part = object.parts().get(i);
        append(parts, () -> new Value.Scalar(present(component, part, at), component));
      }
      return new Expr.Construct(
          record, parts.stream().map(part -> ((Value.Scalar) part).expr()).toList());
    }
    return as(type, preconditions.present(value, at));
  }

  /** A value as an array's element holds it, together with whether it is null. */
  Value.Scalar stored(Type type, Value value, Position at) {
    if (type instanceof Primitive) {
      return new Value.Scalar(present(type, value, at), type);
    }
    Value fitting = references.cast(type, value, "java.lang.ArrayStoreException", at);
    if (!(fitting instanceof Value.Scalar scalar)
        || (type instanceof EnumType && !fitting.presence().isCertain())) {
      Value.Choice choice = hold(fitting).asChoice();
      Value blank = new Value.Scalar(Build.blank(type), type);
      Value whole =
          choice.options().isEmpty()
              ? blank
              : new Branches(this)
                  .add(
                      choice.presence().test(),
                      () ->
                          new Value.Scalar(
                              present(type, choice.among(choice.options(), Presence.CERTAIN), at),
                              type))
                  .add(Build.TRUE, () -> blank)
                  .join(at);
      return new Value.Scalar(as(type, whole), type, choice.presence());
    }
    return scalar;
  }

  /** What assignment makes of a value: it converts numbers, and boxes or unboxes them. */
  Value coerce(Type type, Value value) {
    return type instanceof Primitive && !value.equals(Value.Token.BROKEN)
        ? Value.Scalar.of(present(type, value, frame.here))
        : Boxes.convert(type, value);
  }

  /** The number or the boolean that an operand is, or that is in it. */
  Value unboxed(Value value) {
    return value instanceof Value.Scalar
        ? preconditions.present(value, frame.here)
        : each(
            value,
            frame.here,
            option ->
                option instanceof Deferred
                    ? Deferred.refuse(this, frame.here)
                    : option instanceof HostObject
                        ? refuse(
                            frame.here,
                            Problem.CONSTRUCT,
                            "arithmetic on a box that the host holds as a generic type",
                            "Assign it to a primitive variable first, and keep results in primitives.")
                        : option);
  }

  static Expr as(Type type, Value value) {
    if (value instanceof Value.Scalar scalar) {
      return Build.convert(type, scalar.expr());
    } else if (!value.equals(Value.Token.BROKEN)) {
      throw new IllegalStateException(value + " is used as a " + type.javaName());
    }
    return Build.zero(type);
  }

  /** Evaluates nodes from left to right. */
  List<Value> values(List<Node> nodes) {
    List<Value> values = new ArrayList<>();
    nodes.forEach(node -> append(values, () -> value(node)));
    return values;
  }

  /** Adds a value after others, which keep what they were if its statements change something. */
  void append(List<Value> earlier, Supplier<Value> next) {
    Emitter.Captured<Value> captured = withChecksInside(out.capture(next));
    if (!captured.statements().isEmpty()) {
      earlier.replaceAll(this::hold);
      out.emitAll(captured.statements());
    }
    earlier.add(captured.value());
  }

  /**
   * Moves tests for null into a number, so that {@code k < settings.count} stays a loop's
   * condition.
   */
  private static Emitter.Captured<Value> withChecksInside(Emitter.Captured<Value> captured) {
    if (captured.statements().isEmpty()
        || !(captured.value() instanceof Value.Scalar number
            && number.type() instanceof Primitive
            && number.presence().isCertain())) {
      return captured;
    }
    Expr value = number.expr();
    for (int i = captured.statements().size() - 1; i >= 0; i--) {
      if (!(captured.statements().get(i) instanceof Stmt.Evaluate test
          && test.value() instanceof Expr.Checked check
          && check.kind() == Expr.Checked.Kind.HOLDS
          && check.value().equals(Build.ZERO)
          && check.limit().isStable())) {
        return captured;
      }
      value = new Expr.Checked(check.kind(), value, check.limit(), 1, check.site());
    }
    return new Emitter.Captured<>(List.of(), Value.Scalar.of(value));
  }

  Value hold(Value value) {
    return value.map(out::hold);
  }

  /** Drops a value, but not its checks. */
  void discard(Value value) {
    if (value instanceof Value.Scalar scalar && scalar.expr().canFault()) {
      out.emit(new Stmt.Evaluate(scalar.expr()));
    } else {
      value.asChoice().options().forEach(option -> deferrals.discard(option.value()));
    }
  }

  /** Declares a variable of a frame with its first value. */
  void bind(Frame target, Local local, Value given, boolean substitute, Position at) {
    Value value = coerce(local.type(), given);
    if (target.method.reassigned().contains(local.number())) {
      if (local.type() instanceof Primitive type) {
        var variable = new Variable(local.name(), type, true);
        out.emit(new Stmt.Declare(variable, as(type, value)));
        target.slots.put(local.number(), new Slot.OfPrimitive(this, variable));
      } else {
        Slot slot = Slot.declare(this, local);
        slot.write(value, at);
        target.slots.put(local.number(), slot);
      }
      return;
    }
    if (value instanceof Value.Scalar scalar && (!substitute || !isFree(scalar.expr()))) {
      Expr first = scalar.expr();
      Expr named =
          hasBoundedParts(first) ? inParts(local.name(), first) : out.name(local.name(), first);
      if (named instanceof Expr.Get get) {

        host.bytes.remember(get.variable(), first);
      }

      value = new Value.Scalar(named, scalar.type(), scalar.presence());
    }
    target.slots.remove(local.number());
    target.values.put(
        local.number(),
        value instanceof Value.Array
            ? hold(value)
            : value.map(e -> e.isStable() ? e : out.name(local.name(), e)));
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
