package dev.kiln.processor.lower;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Finds the methods that a virtual call may run, and calls each for the receivers that have it. */
final class Dispatch {
  private final Lowering lowering;
  private final Node.Call call;
  private final List<Value> arguments;

  Dispatch(Lowering lowering, Node.Call call, List<Value> arguments) {
    this.lowering = lowering;
    this.call = call;
    this.arguments = arguments;
  }

  /** The receiver is not null. Those of its options that share code share one copy of it. */
  Value lower(Value receiver) {
    if (!(receiver instanceof Value.Choice choice)) {
      return single(receiver);
    } else if (call.method().name().equals("charAt")
        && choice.options().stream().allMatch(option -> option.value() instanceof Value.Text)) {
      return new ObjectMethods(lowering, call.method(), call.at()).charAt(choice, arguments.get(0));
    }
    Map<Object, List<Value.Option>> groups = new LinkedHashMap<>();
    for (Value.Option option : choice.options()) {
      Optional<MethodRef> shared =
          Optional.of(option.value())
              .filter(value -> value instanceof Value.Instance || value instanceof Value.Cell)
              .flatMap(value -> target(((Value.Compound) value).className()))
              .filter(target -> !target.owner().startsWith("java.lang."));
      Object key = shared.isPresent() ? shared.get() : option.id();
      if (option.value() instanceof Value.Cell cell && isCloning(cell)) {
        key = ObjectMethods.Clones.of(cell);
      }
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(option);
    }
    arguments.replaceAll(lowering::hold);
    var branches = new Branches(lowering);
    for (Map.Entry<Object, List<Value.Option>> group : groups.entrySet()) {
      Value some = choice.among(group.getValue(), Presence.CERTAIN);
      Supplier<Value> code =
          () ->
              group.getKey() instanceof ObjectMethods.Clones
                  ? new ObjectMethods(lowering, call.method(), call.at()).copyCell(some)
                  : group.getKey() instanceof MethodRef target ? run(target, some) : single(some);
      if (groups.size() == 1) {
        return code.get();
      }
      branches.add(choice.isAny(group.getValue()), code);
    }
    return branches.join(call.at());
  }

  private boolean isCloning(Value.Cell cell) {
    return call.method().name().equals("clone")
        && target(cell.className()).filter(m -> m.owner().equals("java.lang.Object")).isPresent()
        && lowering.references.isInstance(cell.className(), "java.lang.Cloneable");
  }

  private Value single(Value receiver) {
    MethodRef called = call.method();
    boolean isRoot = receiver.equals(Value.Token.RECEIVER);
    if (receiver instanceof Deferred deferred) {
      return lowering.deferrals.invoke(call, deferred, arguments);
    } else if (receiver instanceof HostObject object) {
      return lowering.deferrals.ofHost(
          call,
          object,
          arguments,
          () -> new HostCalls(lowering, call, arguments, this).lower(object));
    } else if (receiver instanceof Unseeded object) {
      return object.refuse(lowering, call.at());
    } else if (receiver instanceof HostLibrary.Cursor cursor) {
      return new HostLibrary(lowering, call, arguments).lower(cursor);
    } else if (!call.virtual()) {
      return run(called, receiver);
    } else if (isRoot && lowering.rootSelf instanceof EnumType type) {
      return ofEnum(type, receiver, (Value.Scalar) lowering.expressions.rootValue(type));
    } else if (isRoot) {
      MethodRef target = lowering.linker.program.dispatch(called);
      lowering.scope.members.add(Linker.member("", target));
      return run(target, receiver);
    } else if (receiver instanceof Value.Scalar constant
        && constant.type() instanceof EnumType type) {
      return ofEnum(type, receiver, constant);
    } else if (receiver instanceof Value.Peers
        || receiver instanceof Value.Handle
        || receiver instanceof Value.Array) {
      return run(called, receiver);
    }
    Optional<MethodRef> target = target(References.className(receiver).orElseThrow());
    return target.isEmpty() && receiver instanceof Value.Closure closure
        ? lowering.calls.apply(closure, arguments, call.at())
        : run(target.orElse(called), receiver);
  }

  /** A constant with a body may override the method. */
  private Value ofEnum(EnumType type, Value receiver, Value.Scalar constant) {
    Map<Integer, String> bodies =
        call.method().owner().equals("java.lang.Enum")
            ? Map.of()
            : lowering.hierarchy.model(type.javaName()).map(ClassModel::bodies).orElse(Map.of());
    if (!call.method().owner().equals("java.lang.Enum")) {
      // The digest of this method says which constants have bodies.
      lowering.calls.restsOn(new MethodRef(type.javaName(), "values", List.of()), call.at());
    }
    Optional<MethodRef> common = target(type.javaName());
    Map<Integer, MethodRef> overrides = new TreeMap<>();
    bodies.forEach(
        (ordinal, body) ->
            target(body)
                .filter(own -> own.owner().equals(body))
                .ifPresent(own -> overrides.put(ordinal, own)));
    if (overrides.isEmpty()) {
      return run(common.orElse(call.method()), receiver);
    }
    lowering.scope.enums.add(type);
    Expr ordinal = lowering.out.atom("constant", lowering.present(type, constant, call.at()));
    Value checked = receiver instanceof Value.Scalar ? new Value.Scalar(ordinal, type) : receiver;
    if (ordinal instanceof Expr.Literal known) {
      return run(
          overrides.getOrDefault((int) known.value().bits(), common.orElse(call.method())),
          checked);
    }
    arguments.replaceAll(lowering::hold);
    var branches = new Branches(lowering);
    overrides.forEach(
        (n, own) ->
            branches.add(
                Build.binary(Operator.EQUAL, ordinal, Build.integer(n)),
                () -> run(own, new Value.Scalar(Build.integer(n), type))));
    if (overrides.size() < type.constants().size()) {
      branches.add(Build.TRUE, () -> run(common.orElse(call.method()), checked));
    }
    return branches.join(call.at());
  }

  Optional<MethodRef> target(String className) {
    if (!call.virtual() || className.endsWith("[]")) {
      return Optional.of(call.method());
    }
    Optional<MethodRef> target = lowering.hierarchy.dispatch(className, call.method());
    // A change of a class in between could bring in another method.
    target
        .filter(found -> !found.owner().equals(className) && !Deferred.isJdk(className))
        .ifPresent(found -> lowering.scope.members.add(Linker.member(className, found)));
    return target;
  }

  Value run(MethodRef target, Value receiver) {
    return lowering.calls.run(
        new Node.Call(
            target,
            call.virtual() ? target.owner() : call.via(),
            call.receiver(),
            call.arguments(),
            false,
            call.at()),
        receiver,
        arguments);
  }
}
