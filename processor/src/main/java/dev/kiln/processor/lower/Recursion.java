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
 */
final class Recursion {
  private final Lowering lowering;
  private final Method method;
  private final int key;
  private final Label loop;
  private final List<Value> given = new ArrayList<>();
  private final Map<Integer, Slot> parameters = new HashMap<>();
  private final Slot result;
  private final int tries;

  /** Where a call leaves what it throws, if one is inside a try statement of the method itself. */
  private final @Nullable Unwinding unwinding;

  private record Unwinding(Slot failed, Slot exception) {}

  /** The objects and arrays in which a call hands back those that it has made. */
  private final Set<Object> handedBack;

  /** The key is that of the outermost call. */
  Recursion(Lowering lowering, Method method, int key) {
    this.lowering = lowering;
    this.method = method;
    this.key = key;
    tries = lowering.exceptions.tries();
    loop = new Label(method.ref().name().replace("<init>", "made"));
    handedBack = lowering.scope.attempts.handedBack.computeIfAbsent(key, unused -> new HashSet<>());
    result = outside("result", method.result());
    unwinding =
        lowering.scope.attempts.unwinding.contains(key)
            ? new Unwinding(
                outside("failed", Primitive.BOOLEAN), outside("thrown", ClassType.OBJECT))
            : null;
  }

  private Slot outside(String name, Type type) {
    return Slot.of(
        lowering,
        new Storage(
            lowering.key(List.of(method.ref(), name)),
            loop.name() + "_" + name,
            false,
            true,
            Set.copyOf(lowering.loops),
            0),
        type);
  }

  /** The outermost call. The values are the receiver and the arguments. */
  Value start(List<Value> values, Function<List<Value>, Value> body, Position at) {
    for (int i = 0; i < values.size(); i++) {
      Local local =
          i == 0 ? new Local(0, "self", ClassType.OBJECT) : method.parameters().get(i - 1);
      given.add(
          values
              .get(i)
              .map(e -> e instanceof Expr.Literal ? e : lowering.out.atom(local.name(), e)));
      if (lowering.scope.attempts.varying.contains(List.of(key, i))) {
        Slot slot = Slot.declare(lowering, local.name() + "_next", local.type(), true);
        slot.write(given.get(i), at);
        parameters.put(i, slot);
      }
    }
    var survivors = new Survivors(lowering, loop);
    lowering.loops.push(loop);
    List<Stmt> statements =
        lowering.branch(
            () -> {
              List<Value> current = new ArrayList<>(given);
              parameters.forEach(
                  (i, slot) ->
                      current.set(
                          i,
                          slot.read()
                              .map(
                                  e ->
                                      e.isStable()
                                          ? e
                                          : lowering.out.name(
                                              i == 0
                                                  ? "self"
                                                  : method.parameters().get(i - 1).name(),
                                              e))));
              Runnable run =
                  () -> {
                    Value value = lowering.hold(body.apply(current));
                    lowering.loops.pop();
                    result.write(moved(value, survivors.made(), key, handedBack::add, at), at);
                  };
              if (unwinding == null) {
                run.run();
              } else {
                lowering.exceptions.contain(run, unwinding.failed(), unwinding.exception(), at);
              }
            });
    Set<Object> made = survivors.made();
    List<Stmt> moves = survivors.moves(at);
    lowering.stack.add(
        loop,
        method.ref().name(),
        made,
        !moves.isEmpty() && Walk.has(moves, Stmt.If.class),
        lowering.frame.trailFrom(at));
    lowering.out.emit(
        new Stmt.Loop(loop, List.of(), Build.TRUE, Walk.concat(moves, statements), List.of(), 0));
    return result(at);
  }

  /** A call from inside. */
  Value call(List<Value> values, Position at) {
    lowering.scope.relearn |=
        lowering.exceptions.tries() > tries && lowering.scope.attempts.unwinding.add(key);
    List<Value> held = values.stream().map(lowering::hold).toList();
    for (int i = 0; i < held.size(); i++) {
      Slot slot = parameters.get(i);
      if (slot != null) {
        slot.write(held.get(i), at);
      } else if (!held.get(i).equals(given.get(i)) && !held.get(i).equals(Value.Token.BROKEN)) {
        lowering.scope.learnt |= lowering.scope.attempts.varying.add(List.of(key, i));
      }
    }
    if (lowering.frame.method.ref().equals(method.ref()) && Returns.isTailCall(method.body(), at)) {
      // The stack finds other tail calls later, but not past the copy of a result.
      lowering.statements.jump(new Stmt.Continue(loop));
      return Value.Token.BROKEN;
    }
    lowering.stack.call(loop, at);
    return moved(lowering.hold(result(at)), handedBack, lowering.key(at), unused -> {}, at);
  }

  private Value result(Position at) {
    if (unwinding != null) {
      lowering.out.emit(
          new Stmt.If(
              Lowering.as(Primitive.BOOLEAN, unwinding.failed().read()),
              lowering.branch(() -> lowering.exceptions.raise(unwinding.exception().read(), at)),
              List.of()));
    }
    return method.result().equals(Marker.VOID) ? Value.Token.VOID : result.read();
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
            method.ref().name(),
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
