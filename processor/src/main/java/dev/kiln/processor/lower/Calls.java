package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiApi;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers calls of the user's methods and lambdas: to a helper function if it can, else in line. */
final class Calls {
  private static final int DEEPEST = 200;

  /** How often a method may be in line inside itself on objects that get no smaller. */
  private static final int MOST_WRAPS = 3;

  /** The same on objects that change, each of which is a kind of its own. */
  private static final int MOST_REPEATS = 16;

  private static final Pattern KILN =
      Pattern.compile("dev\\.kiln\\.(math\\.|aparapi\\.|runtime\\.chain\\.)?\\w+");

  private final Lowering lowering;

  /** The methods being inlined, the innermost first. */
  private final Deque<Active> active = new ArrayDeque<>();

  /** The lambdas being inlined, each with the number of methods around it. */
  private final Set<Object> applied = new HashSet<>();

  /** The lambdas that call themselves, as methods. */
  private final IdentityHashMap<Node.Lambda, Method> lambdaMethods = new IdentityHashMap<>();

  private final Set<String> rebuilt = new HashSet<>();

  /** Those on a cycle that this attempt has found too late. The next one will lower them. */
  private final Set<Callee> abandoned = new HashSet<>();

  /** The outermost recursive call that the one in hand has led back to. */
  private @Nullable Active reached;

  /** A method, with what is fixed about its receiver and arguments. */
  record Callee(MethodRef method, List<Object> kinds) {
    static Callee of(Method method, List<Value> values) {
      return new Callee(method.ref(), values.stream().flatMap(Calls::kinds).toList());
    }
  }

  /** A call that is being lowered. */
  private record Active(Callee callee, int key, int depth, @Nullable Recursion recursion) {
    List<Object> kinds() {
      return callee.kinds();
    }
  }

  Calls(Lowering lowering) {
    this.lowering = lowering;
  }

  Value call(Node.Call node) {
    Node target = node.receiver();
    List<Value> values = new ArrayList<>();
    values.add(
        target != null && node.method().owner().equals(Enum.class.getName())
            ? lowering.value(target)
            : lowering.receiver(target));
    lowering.frame.here = node.at();
    lowering.deferrals.operands(node, () -> arguments(node.method(), node.arguments(), values));
    if (!isAccessor(node, values.get(0))) {
      lowering.preconditions.dereference(values, 0, node.at());
      if (!node.method().name().equals("clone")) {
        lowering.preconditions.dereferenceArray(values, node.at());
      }
    }
    return values.get(0).equals(Value.Token.BROKEN) || lowering.dead
        ? Value.Token.BROKEN
        : target == null
            ? run(node, values.get(0), values.subList(1, values.size()))
            : new Dispatch(lowering, node, values.subList(1, values.size())).lower(values.get(0));
  }

  /** Evaluates the arguments of a method after some other values, and unboxes where it must. */
  List<Value> arguments(MethodRef method, List<Node> arguments, List<Value> values) {
    for (int i = 0; i < arguments.size(); i++) {
      Node argument = arguments.get(i);
      Primitive type = Boxes.primitive(method.parameters().get(i));
      lowering.append(
          values,
          () ->
              type == null
                  ? lowering.value(argument)
                  : lowering.coerce(type, lowering.value(argument)));
    }
    return values;
  }

  /** Runs the very method that a call names. */
  Value run(Node.Call node, Value receiver, List<Value> arguments) {
    String owner = node.method().owner();
    if (owner.equals(Marker.SAMPLER.javaName())) {
      return lowering.refuse(node.at(), Problem.IMAGE_VALUE, "make a sampler or look into one");
    } else if (KILN.matcher(owner).matches() || AparapiApi.declares(owner)) {
      // Kiln's own methods take no null, and some have no code to find that out.
      for (int i = 0; i < arguments.size(); i++) {
        if (arguments.get(i) instanceof Value.Choice && !node.method().name().equals("equals")) {
          lowering.preconditions.dereference(arguments, i, node.at());
        }
      }
    }
    if (lowering.dead) {
      return Value.Token.BROKEN;
    } else if (receiver instanceof Value.Handle image) {
      return new ImageCalls(lowering, node, image.input()).lower(arguments);
    }
    if (node.method().equals(ObjectMethods.BOTH_EQUAL)) {
      List<Value> both = arguments.stream().map(lowering::hold).toList();
      return new Branches(lowering)
          .add(
              lowering.references.isOneObject(both.get(0), both.get(1), node.at()),
              () -> Value.Scalar.of(Build.TRUE))
          .add(Build.TRUE, () -> callUser(node, receiver, both))
          .join(node.at());
    }
    return new LibraryCalls(lowering, node)
        .lower(receiver, arguments)
        .or(() -> new GroupCalls(lowering, node).lower(receiver, arguments))
        .or(() -> new KilnCalls(lowering, node).lower(receiver, arguments))
        .or(() -> TileCalls.lower(lowering, node, receiver, arguments))
        .or(
            () ->
                owner.startsWith("java.lang.")
                    ? new ObjectMethods(lowering, node.method(), node.at())
                        .lower(receiver, arguments)
                    : Optional.empty())
        .or(() -> lowering.deferrals.jdk(node, receiver, arguments))
        .orElseGet(() -> callUser(node, receiver, arguments));
  }

  /** Such a call may be just a read of a component, which can check its receiver in passing. */
  private static boolean isAccessor(Node.Call node, Value receiver) {
    return node.arguments().isEmpty()
        && receiver instanceof Value.Scalar value
        && value.type() instanceof RecordType record
        && record.indexOf(node.method().name()) >= 0;
  }

  Value callUser(Node.Call node, Value receiver, List<Value> arguments) {
    MethodRef ref = node.method();
    if (!node.via().equals(ref.owner())) {
      lowering.scope.members.add(Linker.member(node.via(), ref));
    }
    if (AparapiApi.declares(ref.owner())) {
      return new AparapiCalls(lowering, node, arguments).lower(receiver);
    }
    Method method = find(ref, node.at());
    if (method != null && ref.name().equals("<init>") && method.result() instanceof RecordType) {
      return lowering.objects.become(
          (Value.Cell) receiver, enter(method, Value.Token.VOID, arguments, node.at()), node.at());
    }
    return method == null
        ? Value.Token.BROKEN
        : lowering
            .deferrals
            .other(node, method, receiver, arguments)
            .orElseGet(() -> enter(method, receiver, arguments, node.at()));
  }

  /** Calls a method that may be one of those being inlined. */
  Value enter(Method method, Value receiver, List<Value> arguments, Position at) {
    MethodRef ref = method.ref();
    if (lowering.isFunction && ref.equals(lowering.root)) {
      return Value.Token.BROKEN; // No function is recursive, so its callers take it in line.
    }
    if (method.body() instanceof Node.Refused) {
      return inFrame(frame(method, receiver, at), () -> lowering.value(method.body()));
    }
    List<Value> values = new ArrayList<>(List.of(receiver));
    values.addAll(arguments);
    Callee callee = Callee.of(method, values);
    List<Object> kinds = callee.kinds();
    List<Active> around =
        active.stream().filter(call -> call.callee().method().equals(ref)).toList();
    if (!around.isEmpty() && around.get(0).recursion() != null) {
      return backTo(around.get(0), values, at).call(values, at);
    }
    for (Active call : active) {
      if (call.recursion() != null && call.recursion().shares(callee, values)) {
        boolean fromItself =
            active.size() == call.depth() + 2 && active.element().callee().equals(callee);
        return backTo(call, values, at).call(method, values, fromItself, at);
      }
    }
    // A method is in line inside itself if it was given other lambdas, as in fold(a, x -> fold(b,
    // ...)), other types, or a part of an object.
    List<Active> repeated =
        around.stream().filter(call -> call.kinds().size() <= kinds.size()).toList();
    Optional<Active> same =
        repeated.stream()
            .filter(call -> call.kinds().equals(kinds))
            .findFirst()
            .or(
                () ->
                    repeated.stream()
                        .filter(call -> call.kinds().size() < kinds.size())
                        .skip(MOST_WRAPS)
                        .findFirst())
            .or(() -> repeated.stream().skip(MOST_REPEATS).findFirst());
    if (same.isPresent()) {
      lowering.scope.attempts.recursive.add(same.get().key());
      lowering.scope.relearn = true;
      active.stream()
          .filter(call -> call.depth() > same.get().depth())
          .forEach(call -> abandoned.add(call.callee()));
    }
    if (same.isPresent() || abandoned.contains(callee)) {
      lowering.dead = true;
      return Value.Token.BROKEN;
    }
    return receiver.equals(Value.Token.VOID)
        ? lowering.subroutines.call(
            method, arguments, active.size(), at, () -> begin(method, values, at))
        : begin(method, values, at);
  }

  private Recursion backTo(Active call, List<Value> values, Position at) {
    lowering.preconditions.dereference(values, 0, at);
    lowering.subroutines.recurs(call.depth());
    reached = outer(reached, call);
    return Objects.requireNonNull(call.recursion());
  }

  private static @Nullable Active outer(@Nullable Active a, @Nullable Active b) {
    return a == null || (b != null && b.depth() < a.depth()) ? b : a;
  }

  /**
   * Takes a call in line that is no recursive one. The values are the receiver and the arguments.
   */
  Value begin(Method method, List<Value> values, Position at) {
    MethodRef ref = method.ref();
    Value receiver = values.get(0);
    List<Value> arguments = List.copyOf(values.subList(1, values.size()));
    Callee callee = Callee.of(method, values);
    int nodes = lowering.nodes;
    Active earlier = reached;
    reached = null;
    int key = lowering.key(List.of("call", at, ref));
    Recursion recursion =
        lowering.scope.attempts.recursive.contains(key)
            ? new Recursion(lowering, method, key)
            : null;
    active.push(new Active(callee, key, active.size(), recursion));
    if (recursion != null) {
      lowering.preconditions.dereference(values, 0, at);
    }
    Value result =
        recursion == null
            ? invoke(method, receiver, arguments, at)
            : recursion.start(
                method,
                values,
                now -> invoke(method, now.get(0), now.subList(1, now.size()), at),
                at);
    active.pop();
    Active back = reached == null || reached.depth() >= active.size() ? null : reached;
    if (back != null) {
      Objects.requireNonNull(back.recursion())
          .copied(callee, lowering.nodes - nodes, recursion != null);
    }
    reached = outer(earlier, back);
    return result;
  }

  /** What is fixed about a value and its parts: shapes, and which constant of an enum it is. */
  private static Stream<Object> kinds(Value value) {
    return value.asChoice().options().stream()
        .map(Value.Option::value)
        .flatMap(
            one ->
                one instanceof Value.Compound object
                    ? Stream.concat(
                        Stream.of(object.shape()), object.parts().stream().flatMap(Calls::kinds))
                    : one instanceof Value.Scalar scalar
                            && scalar.type() instanceof EnumType
                            && scalar.expr() instanceof Expr.Literal
                        ? Stream.of(one)
                        : Stream.of(ReferenceSlot.shape(one)));
  }

  /**
   * Says that the host will rebuild values of a type. It calls the constructor of a record that the
   * processor has not seen.
   */
  void rebuilds(Type type, Position at) {
    if (type instanceof RecordType record && !record.isVector() && rebuilt.add(record.javaName())) {
      String unit = lowering.linker.program.unitOf(record.javaName());
      try {
        if (lowering.linker.program.unit(unit).methods().isEmpty()) {
          var constructor =
              new MethodRef(
                  record.javaName(),
                  "<init>",
                  record.components().stream().map(c -> c.type().javaName()).toList());
          Method method = find(constructor, at);
          if (method != null && !keepsItsArguments(method, record)) {
            lowering.refuse(
                at,
                Problem.NO_CODE,
                "Bringing a " + constructor.owner() + " back to Java",
                "its constructor would change the components a second time. Store the components, or if the record is yours, mark it @KernelCode");
          }
        }
      } catch (IOException e) {
        lowering.refuse(at, Problem.STORED_CODE, unit, String.valueOf(e.getMessage()));
      }
      record.components().forEach(component -> rebuilds(component.type(), at));
    }
  }

  /**
   * Whether a record's constructor, from a class file, ends by storing its arguments as they came.
   */
  private static boolean keepsItsArguments(Method constructor, RecordType type) {
    List<Local> parameters = constructor.parameters();
    List<Node> body =
        constructor.body() instanceof Node.Block block ? block.statements() : List.of();
    int first = body.size() - parameters.size();
    return first >= 0
        && IntStream.range(0, parameters.size())
            .allMatch(
                i ->
                    !constructor.reassigned().contains(parameters.get(i).number())
                        && body.get(first + i) instanceof Node.Assign store
                        && store.target() instanceof Node.Field field
                        && field.field().name().equals(type.components().get(i).name())
                        && store.value().equals(new Node.Name(parameters.get(i))));
  }

  boolean exists(MethodRef ref) {
    try {
      return lowering.linker.program.method(ref).isPresent();
    } catch (IOException e) {
      return true; // A call of it reports the error.
    }
  }

  /** The code of a method; null after an error. */
  @Nullable Method find(MethodRef ref, Position at) {
    try {
      Optional<Linked> found = lowering.linker.program.method(ref);
      String unit = lowering.linker.unitOf(ref.owner());
      if (found.isPresent()) {
        lowering.scope.uses.putAll(found.get().uses());
        return found.get().method();
      } else if (unit.matches("(java|javax|jdk|sun)[.].*")
          || unit.equals(lowering.linker.unit)
          || KILN.matcher(unit).matches()) {
        lowering.refuse(at, Problem.LIBRARY_CALL, ref.display());
      } else {
        lowering.refuse(at, Problem.NO_CODE, ref.display(), Linked.MISSING);
      }
    } catch (IOException e) {
      lowering.refuse(at, Problem.STORED_CODE, ref.owner(), String.valueOf(e.getMessage()));
    }
    return null;
  }

  /** Makes the kernel stale if a method changes whose code it does not hold. */
  void restsOn(MethodRef ref, Position at) {
    try {
      lowering
          .linker
          .program
          .method(ref)
          .ifPresent(found -> lowering.scope.uses.putAll(found.uses()));
    } catch (IOException e) {
      lowering.refuse(at, Problem.STORED_CODE, ref.owner(), String.valueOf(e.getMessage()));
    }
  }

  Value invoke(Method method, Value receiver, List<Value> arguments, Position at) {
    List<Value> values = new ArrayList<>(List.of(receiver));
    values.addAll(arguments);
    if (receiver instanceof Value.Scalar record
        && record.type() instanceof RecordType type
        && method.body() instanceof Node.Return end
        && end.value() instanceof Node.Field field
        && field.receiver() instanceof Node.Self
        && arguments.isEmpty()) {
      Expr component = Build.component(record.expr(), type.indexOf(field.field().name()));
      return new Value.Scalar(
          lowering.preconditions.require(record, component, at), method.result());
    }
    lowering.preconditions.dereference(values, 0, at);
    initialise(method, values, at);
    Optional<Linker.Pure> function =
        receiver.equals(Value.Token.VOID)
                || (receiver instanceof Value.Scalar && method.self() != null)
            ? lowering.linker.helper(method).filter(pure -> Linker.staysAFunction(pure.helper()))
            : Optional.empty();
    List<Value> operands = values.subList(method.self() == null ? 1 : 0, values.size());
    if (function.isPresent() && takes(function.get(), operands)) {
      return call(function.get(), operands, method.result(), at);
    }
    Value self =
        values.get(0) instanceof Value.Scalar value
            ? new Value.Scalar(
                value.expr() instanceof Expr.Literal
                    ? value.expr()
                    : lowering.inParts("self", value.expr()),
                value.type())
            : values.get(0);
    return inline(
        frame(method, self, at),
        method.ref().name(),
        method.parameters(),
        values.subList(1, values.size()),
        method.result(),
        method.body(),
        at);
  }

  /** A function has no nulls, so it must be one that would throw for any that it is given. */
  private static boolean takes(Linker.Pure function, List<Value> operands) {
    return IntStream.range(0, operands.size())
        .allMatch(
            i ->
                operands.get(i) instanceof Value.Scalar
                    && (operands.get(i).presence().isCertain()
                        || function
                            .dereferenced()
                            .contains(function.helper().parameters().get(i))));
  }

  private Value call(Linker.Pure function, List<Value> operands, Type result, Position at) {
    Helper helper = function.helper();
    lowering.scope.include(function.scope());
    function
        .scope()
        .classes
        .forEach(
            (type, always) -> {
              if (always) {
                lowering.scope.classes.put(type, true);
              } else {
                lowering.preconditions.initialise(type, operands, at);
              }
            });
    for (int i = 0; i < operands.size(); i++) {
      lowering.preconditions.dereference(operands, i, at);
    }
    return new Value.Scalar(
        new Expr.Call(
            helper,
            IntStream.range(0, operands.size())
                .mapToObj(i -> Lowering.as(helper.parameters().get(i).type(), operands.get(i)))
                .toList()),
        result);
  }

  /** Uses the class of a method, wherever that then runs. */
  void initialise(Method method, List<Value> values, Position at) {
    if (method.initialises() && !isKilns(method.ref().owner())) {
      lowering.preconditions.initialise(method.ref().owner(), values, at);
    }
  }

  /** The class of a lambda brings in those of its interfaces that have default methods. */
  void initialise(Node.Lambda lambda) {
    for (ClassModel type : lowering.hierarchy.supertypes(lambda.type()).toList()) {
      if (!type.methods().isEmpty() && !Deferred.isJdk(type.name()) && !isKilns(type.name())) {
        lowering.preconditions.initialise(type.name(), new ArrayList<>(), lambda.at());
      }
    }
  }

  private boolean isKilns(String className) {
    return KILN.matcher(lowering.linker.unitOf(className)).matches();
  }

  Value apply(Value.Closure closure, List<Value> arguments, Position at) {
    Node.Lambda lambda = closure.lambda();
    Frame frame = frame(closure.method(), closure.parts().get(0), at);
    for (int i = 0; i < lambda.captured().size(); i++) {
      frame.values.put(lambda.captured().get(i).number(), closure.parts().get(i + 1));
    }
    // A lambda's class casts what it gets, since a generic interface may pass it any object.
    List<Value> typed = new ArrayList<>();
    for (Value argument : arguments) {
      Type type = lambda.parameters().get(typed.size()).type();
      lowering.append(typed, () -> lowering.references.unerased(type, argument, at));
    }
    // A cycle through a method is found at that method.
    Object entry = List.of(active.size(), kinds(closure).toList());
    if (lambdaMethods.containsKey(lambda) || !applied.add(entry)) {
      return enterAsMethod(closure, typed, at);
    }
    Value result =
        inline(frame, "lambda", lambda.parameters(), typed, lambda.result(), lambda.body(), at);
    applied.remove(entry);
    return result;
  }

  /** The method takes the closure too, so that no helper function is looked up by its name. */
  private Value enterAsMethod(Value.Closure closure, List<Value> arguments, Position at) {
    Node.Lambda lambda = closure.lambda();
    List<Local> parameters = new ArrayList<>(List.of(new Local(-1, "lambda", ClassType.OBJECT)));
    parameters.addAll(lambda.captured());
    parameters.addAll(lambda.parameters());
    Method around = closure.method();
    var ref = new MethodRef(around.ref().owner(), "lambda", List.of("" + lambdaMethods.size()));
    lambdaMethods.putIfAbsent(
        lambda,
        new Method(
            ref,
            false,
            null,
            parameters,
            lambda.result(),
            lambda.body(),
            around.reassigned(),
            lambda.at()));
    List<Value> values = new ArrayList<>(closure.parts());
    values.set(0, closure);
    values.addAll(arguments);
    return enter(
        Objects.requireNonNull(lambdaMethods.get(lambda)), closure.parts().get(0), values, at);
  }

  /** Stands for a value in a tree that {@link #evaluate} is given. */
  static Node operand(int number) {
    return new Node.Name(new Local(number, "operand", ClassType.OBJECT));
  }

  /** Lowers an expression that the compiler itself has written. */
  Value evaluate(Node expression, List<Value> operands, Position at) {
    var frame =
        new Frame(lowering.frame.method, Value.Token.VOID, lowering.frame.trail, lowering.key(at));
    for (int i = 0; i < operands.size(); i++) {
      frame.values.put(i, lowering.hold(operands.get(i)));
    }
    return inFrame(frame, () -> lowering.value(expression));
  }

  private Frame frame(Method method, Value self, Position at) {
    return new Frame(
        method,
        self,
        lowering.frame.trailFrom(at),
        lowering.key(
            List.of(
                at, method.ref(), self instanceof Value.Compound object ? object.shape() : "")));
  }

  private Value inline(
      Frame frame,
      String name,
      List<Local> parameters,
      List<Value> arguments,
      Type result,
      Node body,
      Position at) {
    if (frame.trail.size() > DEEPEST) {
      throw new Lowering.TooLarge();
    }
    frame.purpose = lowering.deferrals.purposeOfCall(result);
    return inFrame(
        frame,
        () -> {
          for (int i = 0; i < parameters.size(); i++) {
            lowering.bind(frame, parameters.get(i), arguments.get(i), true, at);
          }
          return body(name.equals("<init>") ? "made" : name, result, body);
        });
  }

  private Value body(String word, Type result, Node body) {
    List<Node> statements = body instanceof Node.Block block ? block.statements() : List.of(body);
    if (Returns.onlyAtEnd(statements)) {
      Node last = statements.get(statements.size() - 1);
      if (last instanceof Node.Return || !Returns.canReturn(last)) {
        lowering.exceptions.block(
            statements.subList(0, statements.size() - (last instanceof Node.Return ? 1 : 0)));
        return last instanceof Node.Return end && end.value() != null
            ? lowering.coerce(result, lowering.value(end.value()))
            : result.equals(Marker.VOID) ? Value.Token.VOID : lowering.unreachable();
      }
    }
    Slot slot =
        result.equals(Marker.VOID) ? null : Slot.declare(lowering, word + "_result", result, false);
    var exit = new Frame.Exit(new Label(word), slot);
    lowering.frame.result = exit;
    return lowering.statements.block(exit, () -> lowering.statements.lower(body));
  }

  private Value inFrame(Frame frame, Supplier<Value> step) {
    Frame caller = lowering.frame;
    lowering.frame = frame;
    Value value = step.get();
    lowering.frame = caller;
    return value;
  }
}
