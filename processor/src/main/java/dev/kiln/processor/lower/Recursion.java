package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a recursive method to a loop that runs its body once for each call. Arguments and the
 * result pass through variables outside the loop. {@link CallStack} later makes the calls work.
 *
 * <p>The other methods of its cycle are in line, which needs no stack. Their copies would multiply
 * along the cycle, so one that is repeated too much gets a body of its own in the same loop. So
 * does one that calls itself.
 */
final class Recursion {
  /** In nodes of the tree: what the further copies of a method may add before it gets a body. */
  private static final int MOST_REPEATED = 200;

  private final Lowering lowering;
  private final int key;
  private final Label loop;
  private final Set<Label> outerLoops;
  private final int tries;
  private final Survivors survivors;

  /** The first is that of the outermost call. */
  private final List<Routine> routines = new ArrayList<>();

  /** The number of the routine that the next call runs. */
  private final Slot next;

  /** Methods with one type of result share its slot, so that each can end by calling another. */
  private final Map<Type, Slot> results = new HashMap<>();

  /** The methods that get a body, and what the copies of each other one have come to. */
  private final Set<Calls.Callee> shared;

  private final Map<Calls.Callee, Integer> sizes = new HashMap<>();

  /** Where a call leaves what it throws, if one is inside a try statement of the method itself. */
  private final @Nullable Unwinding unwinding;

  private record Unwinding(Slot failed, Slot exception) {}

  /** The objects and arrays in which a call hands back those that it has made. */
  private final Set<Object> handedBack;

  /** A method with a body in the loop. Its values are the receiver and the arguments. */
  private final class Routine {
    final Method method;
    final Calls.Callee callee;
    final int key;
    final List<Value> given = new ArrayList<>();

    /** For the values that differ from call to call, by position. */
    final Map<Integer, Slot> parameters = new HashMap<>();

    /** The place of its first call, and the calls that lead there. */
    final Position at;

    final Frame caller;

    Routine(Method method, Calls.Callee callee, int key, Position at) {
      this.method = method;
      this.callee = callee;
      this.key = key;
      this.at = at;
      caller = new Frame(lowering.frame.method, Value.Token.VOID, lowering.frame.trail, key);
      routines.add(this);
    }

    Local local(int position) {
      return position == 0
          ? new Local(0, "self", ClassType.OBJECT)
          : method.parameters().get(position - 1);
    }

    boolean varies(int position) {
      return lowering.scope.attempts.varying.contains(List.of(key, position));
    }

    Slot result() {
      return results.computeIfAbsent(
          method.result(), type -> outside(type, loop.name() + "_result", type, false));
    }

    /** Lowers its body, given the code for that. */
    void run(Function<List<Value>, Value> body) {
      List<Value> current = new ArrayList<>(given);
      parameters.forEach(
          (i, slot) ->
              current.set(
                  i,
                  slot.read().map(e -> e.isStable() ? e : lowering.out.name(local(i).name(), e))));
      Value value = lowering.hold(body.apply(current));
      lowering.loops.pop();
      result().write(moved(value, survivors.made(), key, handedBack::add, at), at);
      lowering.loops.push(loop);
    }
  }

  /** The key is that of the outermost call. */
  Recursion(Lowering lowering, Method method, int key) {
    this.lowering = lowering;
    this.key = key;
    EarlierAttempts attempts = lowering.scope.attempts;
    tries = lowering.exceptions.tries();
    loop = new Label(method.ref().name().replace("<init>", "made"));
    outerLoops = Set.copyOf(lowering.loops);
    survivors = new Survivors(lowering, loop);
    handedBack = attempts.handedBack.computeIfAbsent(key, unused -> new HashSet<>());
    shared = attempts.cycles.computeIfAbsent(key, unused -> new HashSet<>());
    next = outside("method", Primitive.INT);
    unwinding =
        attempts.unwinding.contains(key)
            ? new Unwinding(
                outside("failed", Primitive.BOOLEAN), outside("thrown", ClassType.OBJECT))
            : null;
  }

  private Slot outside(String name, Type type) {
    return outside(name, loop.name() + "_" + name, type, false);
  }

  private Slot outside(Object which, String name, Type type, boolean isVariable) {
    int number = lowering.scope.attempts.key(key, List.of("outside", which));
    return Slot.of(lowering, new Storage(number, name, isVariable, true, outerLoops, 0), type);
  }

  /** The outermost call. */
  Value start(Method method, List<Value> values, Function<List<Value>, Value> body, Position at) {
    var first = new Routine(method, Calls.Callee.of(method, values), key, at);
    for (int i = 0; i < values.size(); i++) {
      Local local = first.local(i);
      first.given.add(
          values
              .get(i)
              .map(e -> e instanceof Expr.Literal ? e : lowering.out.atom(local.name(), e)));
      if (first.varies(i)) {
        Slot slot = Slot.declare(lowering, local.name() + "_next", local.type(), true);
        slot.write(first.given.get(i), at);
        first.parameters.put(i, slot);
      }
    }
    choose(first, at);
    lowering.loops.push(loop);
    Runnable run = () -> lowering.out.emitAll(bodies(lowering.branch(() -> first.run(body))));
    List<Stmt> statements =
        lowering.branch(
            unwinding == null
                ? run
                : () ->
                    lowering.exceptions.contain(
                        run, unwinding.failed(), unwinding.exception(), at));
    lowering.loops.pop();
    Set<Object> made = survivors.made();
    List<Stmt> moves = survivors.moves(at);
    lowering.stack.add(
        loop,
        method.ref().name(),
        routines.size(),
        made,
        !moves.isEmpty() && Walk.has(moves, Stmt.If.class),
        lowering.frame.trailFrom(at));
    lowering.out.emit(
        new Stmt.Loop(loop, List.of(), Build.TRUE, Walk.concat(moves, statements), List.of(), 0));
    return result(first, thrown -> lowering.exceptions.raise(thrown.read(), at));
  }

  /** Runs the body that was called. Lowering one may add another. */
  private List<Stmt> bodies(List<Stmt> first) {
    List<Stmt> chain = first;
    Frame frame = lowering.frame;
    for (int i = 1; i < routines.size(); i++) {
      Routine routine = routines.get(i);
      int findings = lowering.scope.findings.size();
      lowering.frame = routine.caller;
      List<Stmt> body =
          lowering.branch(
              () -> routine.run(now -> lowering.calls.begin(routine.method, now, routine.at)));
      if (lowering.scope.findings.size() > findings) {
        // In line, it may have what it needs as constants, and can return any object.
        lowering.scope.relearn |= lowering.scope.attempts.unshared.add(routine.callee);
      }
      Expr isCalled =
          Build.binary(Operator.EQUAL, Lowering.as(Primitive.INT, next.read()), Build.integer(i));
      chain = List.of(new Stmt.If(isCalled, body, chain));
    }
    lowering.frame = frame;
    return chain;
  }

  private void choose(Routine routine, Position at) {
    if (!shared.isEmpty()) {
      next.write(Value.Scalar.of(Build.integer(routines.indexOf(routine))), at);
    }
  }

  /** Says that a method which leads back to this loop was taken in line, in so many nodes. */
  void copied(Calls.Callee callee, int size, boolean hasOwnLoop) {
    // From inside a loop of its own, no call of this one would be a tail call.
    if (hasOwnLoop || sizes.merge(callee, size, Integer::sum) - size > MOST_REPEATED) {
      lowering.scope.relearn |= shared.add(callee);
    }
  }

  /** Whether a call can go to a body. It cannot reach what its caller has made from there. */
  boolean shares(Calls.Callee callee, List<Value> values) {
    return shared.contains(callee)
        && !lowering.scope.attempts.unshared.contains(callee)
        && lowering.frame.purpose == Frame.Purpose.COMPUTE
        && values.stream().noneMatch(value -> reaches(value, survivors.made()));
  }

  /** A call of the first method from inside. */
  Value call(List<Value> values, Position at) {
    return call(routines.get(0), values, true, at);
  }

  /** A call that it {@link #shares}, from that method's own body or from elsewhere. */
  Value call(Method method, List<Value> values, boolean fromItself, Position at) {
    Calls.Callee callee = Calls.Callee.of(method, values);
    List<Value> held = values.stream().map(lowering::hold).toList();
    Routine routine =
        routines.stream()
            .skip(1)
            .filter(known -> known.callee.equals(callee))
            .findFirst()
            .orElseGet(() -> add(method, callee, held, at));
    return call(routine, held, fromItself, at);
  }

  private Routine add(Method method, Calls.Callee callee, List<Value> values, Position at) {
    var routine = new Routine(method, callee, lowering.scope.attempts.key(key, callee), at);
    routine.given.addAll(values);
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      // Its body can see only what stands outside the loop.
      if (routine.varies(i)
          || !(value instanceof Value.Token || routines.get(0).given.contains(value))) {
        Local local = routine.local(i);
        routine.parameters.put(
            i, outside(List.of(routine.key, i), local.name() + "_next", local.type(), true));
      }
    }
    return routine;
  }

  private Value call(Routine routine, List<Value> values, boolean mayLoop, Position at) {
    lowering.scope.relearn |=
        lowering.exceptions.tries() > tries && lowering.scope.attempts.unwinding.add(key);
    List<Value> held = values.stream().map(lowering::hold).toList();
    for (int i = 0; i < held.size(); i++) {
      Slot slot = routine.parameters.get(i);
      Value value = held.get(i);
      if (slot != null) {
        slot.write(value, at);
      } else if (!value.equals(routine.given.get(i)) && !value.equals(Value.Token.BROKEN)) {
        lowering.scope.learnt |= lowering.scope.attempts.varying.add(List.of(routine.key, i));
      }
    }
    choose(routine, at);
    if (mayLoop
        && lowering.frame.method.ref().equals(routine.method.ref())
        && Returns.isTailCall(routine.method.body(), at)) {
      // The stack finds other tail calls later, but not past the copy of a result.
      lowering.statements.jump(new Stmt.Continue(loop));
      return Value.Token.BROKEN;
    }
    lowering.stack.call(loop, at);
    Value result = result(routine, thrown -> lowering.exceptions.passOn(thrown, at));
    return moved(lowering.hold(result), handedBack, lowering.key(at), unused -> {}, at);
  }

  private Value result(Routine routine, Consumer<Slot> raise) {
    if (unwinding != null) {
      lowering.out.emit(
          new Stmt.If(
              Lowering.as(Primitive.BOOLEAN, unwinding.failed().read()),
              lowering.branch(() -> raise.accept(unwinding.exception())),
              List.of()));
    }
    return routine.method.result().equals(Marker.VOID) ? Value.Token.VOID : routine.result().read();
  }

  /** The same value, but in a place of its own if it is one of those things. */
  private Value moved(
      Value value, Set<Object> things, int place, Consumer<Object> note, Position at) {
    if (!reaches(value, things)) {
      return value;
    }
    Map<Object, Object> copies = new HashMap<>();
    UnaryOperator<Object> copy =
        thing -> {
          Object kind =
              thing instanceof Memory memory
                  ? List.of(memory.element(), memory.shape())
                  : List.of(((Value.Cell) thing).type(), ((Value.Cell) thing).length());
          Object home =
              copies.computeIfAbsent(
                  kind,
                  unused -> {
                    int number = lowering.scope.attempts.key(place, kind);
                    return thing instanceof Memory memory
                        ? lowering.allocations.like(memory, number, "returned", at)
                        : Survivors.spare(lowering, thing, number, at);
                  });
          note.accept(home);
          Survivors.copy(lowering, thing, home, at);
          return home;
        };
    Value.Choice choice = value.asChoice();
    var branches = new Branches(lowering);
    if (!choice.presence().isCertain()) {
      branches.add(Build.invert(choice.presence().test()), Value::nothing);
    }
    for (Value.Option option : choice.options()) {
      Expr test = choice.isAny(List.of(option));
      Value one = option.value();
      if (one instanceof Value.Array array) {
        for (Place from : array.places()) {
          branches.add(
              Build.binary(
                  Operator.AND_THEN,
                  test,
                  Build.binary(Operator.EQUAL, array.which(), Build.integer(from.id()))),
              () -> {
                Place to =
                    things.contains(from.memory())
                        ? from.in((Memory) copy.apply(from.memory()))
                        : from;
                return new Value.Array(
                    array.type(),
                    List.of(to),
                    Build.integer(to.id()),
                    array.start(),
                    array.length());
              });
        }
      } else if (one instanceof Value.Compound object
          && partsOf(object, things).anyMatch(part -> reaches(part, things))) {
        return lowering.refuse(
            at,
            Problem.RECURSION,
            routines.get(0).method.ref().name(),
            "return an object that holds a new array or a changing object",
            "Return that itself, or fill one that the first caller passes in");
      } else {
        branches.add(test, () -> things.contains(one) ? (Value.Cell) copy.apply(one) : one);
      }
    }
    return lowering.hold(branches.join(at));
  }

  private Stream<Value> partsOf(Value.Compound object, Set<Object> things) {
    return object instanceof Value.Cell cell && things.contains(cell)
        ? lowering.cells.slots(cell).stream().map(Slot::read)
        : object.parts().stream();
  }

  private static boolean reaches(Value value, Set<Object> things) {
    return value.asChoice().options().stream()
        .map(Value.Option::value)
        .anyMatch(
            one ->
                one instanceof Value.Array array
                    ? array.places().stream().anyMatch(place -> things.contains(place.memory()))
                    : one instanceof Value.Cell
                        ? things.contains(one)
                        : one instanceof Value.Compound object
                            && object.parts().stream().anyMatch(part -> reaches(part, things)));
  }
}
