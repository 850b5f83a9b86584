package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Label;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.aparapi.AparapiApi;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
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

  /**
   * How often a method may be inside itself with the same lambdas, which capture different ones.
   */
  private static final int MOST_WRAPS = 32;

  private static final Set<String> ROOTS =
      Set.of("java.lang.Object", "java.lang.Enum", "java.lang.Record");
  private static final Pattern KILN = Pattern.compile("dev\\.kiln\\.(math\\.|aparapi\\.)?\\w+");

  private final Lowering lowering;

  /** The methods being inlined, by the lambdas and the bodies that they were given. */
  private final Deque<List<Object>> active = new ArrayDeque<>();

  /** Those that were found to be recursive. */
  private final Set<List<Object>> recursive = new HashSet<>();

  private final Set<String> rebuilt = new HashSet<>();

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
    node.arguments().forEach(argument -> lowering.append(values, () -> lowering.value(argument)));
    if (!isAccessor(node, values.get(0))) {
      lowering.preconditions.dereference(values, 0, node.at());
    }
    Value receiver = values.get(0);
    List<Value> arguments = values.subList(1, values.size());
    if (receiver.equals(Value.Token.BROKEN)) {
      return receiver;
    } else if (node.method().owner().equals(Marker.SAMPLER.javaName())) {
      return lowering.refuse(node.at(), Problem.IMAGE_VALUE, "make a sampler or look into one");
    } else if (receiver instanceof Value.Handle image) {
      return new ImageCalls(lowering, node, image.input()).lower(arguments);
    }
    return new LibraryCalls(lowering, node)
        .lower(receiver, arguments)
        .or(() -> new GroupCalls(lowering, node).lower(receiver, arguments))
        .or(() -> new KilnCalls(lowering, node).lower(receiver, arguments))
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
    Type self = receiver instanceof Value.Scalar value ? value.type() : null;
    if (!node.virtual() && !node.via().equals(ref.owner())) {
      lowering.scope.members.add(Linker.member(node.via(), ref));
    } else if (node.virtual() && receiver.equals(Value.Token.RECEIVER)) {
      if (lowering.rootSelf instanceof EnumType constants) {
        self = constants;
      } else {
        ref = lowering.linker.program.dispatch(ref);
        lowering.scope.members.add(Linker.member("", ref));
      }
    }
    if (AparapiApi.declares(ref.owner())) {
      return new AparapiCalls(lowering, node, arguments).lower();
    } else if (self != null && node.virtual()) {
      ref = implementation(ref, self);
    }
    if (ref.unit().startsWith("java.") || ref.unit().equals("dev.kiln.WorkItem")) {
      return lowering.refuse(node.at(), Problem.LIBRARY_CALL, ref.display());
    } else if (receiver instanceof Value.Closure) {
      return lowering.refuse(
          node.at(), Problem.CONSTRUCT, "a default method of a lambda", "Call a static method.");
    }
    Method method = find(ref, node.virtual(), node.at());
    if (method == null) {
      return Value.Token.BROKEN;
    } else if (method.body() instanceof Node.Refused) {
      return inFrame(
          new Frame(method, receiver, lowering.frame.trailFrom(node.at()), null),
          () -> lowering.value(method.body()));
    }
    // A method may be inside itself if it was given other lambdas, as in fold(a, x -> fold(b,
    // ...)), or values of other types.
    List<Object> key = new ArrayList<>(List.of(method.ref(), kind(receiver)));
    arguments.forEach(argument -> key.add(kind(argument)));
    int allowed = arguments.stream().anyMatch(Value.Closure.class::isInstance) ? MOST_WRAPS : 0;
    if (active.contains(key) && allowed > 0 && recursive.contains(key)) {
      return Value.Token.BROKEN;
    } else if (Collections.frequency(active, key) > allowed || method.ref().equals(lowering.root)) {
      recursive.add(key);
      return lowering.refuse(
          node.at(), Problem.RECURSION, ref.name().equals("<init>") ? "A constructor" : ref.name());
    } else if (active.size() > DEEPEST) {
      throw new Lowering.TooLarge();
    }
    active.push(key);
    Value result = invoke(method, receiver, arguments, node.at());
    active.pop();
    return result;
  }

  /** What is fixed about a value: its lambda, or its type and which constant of an enum it is. */
  private static List<Object> kind(Value value) {
    if (value instanceof Value.Closure closure) {
      return List.of(closure.lambda().at());
    } else if (!(value instanceof Value.Scalar scalar) || scalar.type() instanceof Primitive) {
      return List.of();
    } else {
      return List.of(
          scalar.type().javaName(), scalar.expr() instanceof Expr.Literal ? scalar.expr() : "");
    }
  }

  /**
   * Says that the host will rebuild values of a type, for which the processor must have seen it.
   */
  void rebuilds(Type type, Position at) {
    if (type instanceof RecordType record && !record.isVector() && rebuilt.add(record.javaName())) {
      String unit = lowering.linker.program.unitOf(record.javaName());
      try {
        if (lowering.linker.program.unit(unit).methods().isEmpty()) {
          var constructor =
              new MethodRef(
                  unit,
                  record.javaName(),
                  "<init>",
                  record.components().stream().map(c -> c.type().javaName()).toList());
          lowering.refuse(at, Problem.UNMARKED_CALL, constructor.display());
        }
      } catch (IOException e) {
        lowering.refuse(at, Problem.STORED_CODE, unit, String.valueOf(e.getMessage()));
      }
      record.components().forEach(component -> rebuilds(component.type(), at));
    }
  }

  /** A record or an enum has a method of its own for each of those of its interfaces. */
  private MethodRef implementation(MethodRef called, Type type) {
    String owner = type.javaName();
    return called.owner().equals(owner) || ROOTS.contains(called.owner())
        ? called
        : called.in(lowering.linker.program.unitOf(owner), owner);
  }

  private @Nullable Method find(MethodRef ref, boolean virtual, Position at) {
    try {
      Unit unit = lowering.linker.program.unit(ref.unit());
      Method bridged = virtual ? null : unit.methods().get(ref.bridged());
      Method method = bridged != null ? bridged : unit.methods().get(ref);
      boolean own = ref.unit().equals(lowering.linker.unit);
      if (method != null
          && (method.marked() || own || ref.unit().equals(lowering.frame.method.ref().unit()))) {
        // Kiln's own code keeps its meaning, so a newer runtime makes no kernel stale.
        if (!own && !KILN.matcher(unit.name()).matches()) {
          lowering.scope.uses.put(unit.name(), unit.hash());
        }
        return method;
      }
      lowering.refuse(at, own ? Problem.LIBRARY_CALL : Problem.UNMARKED_CALL, ref.display());
    } catch (IOException e) {
      lowering.refuse(at, Problem.STORED_CODE, ref.unit(), String.valueOf(e.getMessage()));
    }
    return null;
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
    if (method.initialises() && !KILN.matcher(method.ref().unit()).matches()) {
      lowering.preconditions.initialise(method.ref().owner(), values, at);
    }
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
            : receiver;
    var frame = new Frame(method, self, lowering.frame.trailFrom(at), null);
    return inline(
        frame,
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
                operands.get(i).presence().isCertain()
                    || function.dereferenced().contains(function.helper().parameters().get(i)));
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

  Value apply(Node.Apply node) {
    List<Value> values =
        lowering.values(
            Stream.concat(Stream.of(node.function()), node.arguments().stream()).toList());
    List<Value> arguments = values.subList(1, values.size());
    if (values.get(0) instanceof Value.Scalar object) {
      return callUser(
          new Node.Call(
              node.method(),
              node.method().owner(),
              node.function(),
              node.arguments(),
              true,
              node.at()),
          object,
          arguments);
    }
    if (!(values.get(0) instanceof Value.Closure closure)) {
      return values.get(0).equals(Value.Token.BROKEN)
          ? Value.Token.BROKEN
          : lowering.refuse(node.at(), Problem.FUNCTION_VALUE, "an object cannot stand for one");
    }
    Node.Lambda lambda = closure.lambda();
    var frame =
        new Frame(
            closure.frame().method,
            closure.frame().self,
            lowering.frame.trailFrom(node.at()),
            closure.frame());
    return inline(
        frame, "lambda", lambda.parameters(), arguments, lambda.result(), lambda.body(), node.at());
  }

  private Value inline(
      Frame frame,
      String name,
      List<Local> parameters,
      List<Value> arguments,
      Type result,
      Node body,
      Position at) {
    return lowering.declaringGenerics(
        () -> {
          for (int i = 0; i < parameters.size(); i++) {
            lowering.bind(frame, parameters.get(i), arguments.get(i), true, at);
          }
          return inFrame(frame, () -> body(name.equals("<init>") ? "made" : name, result, body));
        });
  }

  private Value body(String word, Type result, Node body) {
    List<Node> statements = body instanceof Node.Block block ? block.statements() : List.of(body);
    if (Returns.onlyAtEnd(statements)
        && statements.get(statements.size() - 1) instanceof Node.Return end
        && end.value() != null) {
      statements.subList(0, statements.size() - 1).forEach(lowering.statements::lower);
      Value value = lowering.value(end.value());
      return result.isValue() ? Lowering.typed(result, value) : value;
    }
    Slot slot =
        result.equals(Marker.VOID) ? null : Slot.declare(lowering, word + "_result", result, false);
    var label = new Label(word);
    lowering.frame.result = new Frame.Exit(label, slot);
    lowering.out.emit(new Stmt.Block(label, lowering.statements.nested(body)));
    return slot == null ? Value.Token.VOID : slot.read();
  }

  private Value inFrame(Frame frame, Supplier<Value> step) {
    Frame caller = lowering.frame;
    lowering.frame = frame;
    Value value = step.get();
    lowering.frame = caller;
    return value;
  }
}
