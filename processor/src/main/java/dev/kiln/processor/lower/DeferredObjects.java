package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lowers the making of an object that only the host has, and the uses of its own members. For an
 * exception, the device may run the constructor too, and keep a copy with its fields.
 */
final class DeferredObjects {
  private final Lowering lowering;
  private final DeferredSteps steps;
  private final Safeguards safeguards;

  /** The new exceptions that have no cause yet, each with the depth of the code that made it. */
  private final Map<Value, Integer> causeless = new HashMap<>();

  DeferredObjects(Lowering lowering, DeferredSteps steps, Safeguards safeguards) {
    this.lowering = lowering;
    this.steps = steps;
    this.safeguards = safeguards;
  }

  Value create(Node.New node, List<Value> arguments, Supplier<Value> onDevice) {
    Value made = guarded(node, arguments, onDevice);
    if (safeguards.harms().leavesTheCause(node.constructor())) {
      causeless.put(made, lowering.depth);
    }
    return made;
  }

  /** Whether it is sure that {@code initCause} here is the first to set the cause. */
  boolean lacksACause(Deferred exception) {
    return Objects.equals(causeless.get(exception), lowering.depth);
  }

  /** Says that a method has run on some exception. */
  void mayGiveACause(MethodRef method) {
    if (method.name().equals("initCause") || !Deferred.isJdk(method.owner())) {
      causeless.clear();
    }
  }

  private Value guarded(Node.New node, List<Value> arguments, Supplier<Value> onDevice) {
    MethodRef constructor = node.constructor();
    String type = constructor.owner();
    Position at = node.at();
    List<Position> trail = lowering.frame.trailFrom(at);
    if (!node.captured().isEmpty()) {
      return lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "an exception whose class uses the variables round it",
          "Make the class static, and pass them to its constructor.");
    } else if (Deferred.isJdk(type)) {
      Recipe step = DeferredSteps.step(Recipe.Kind.NEW, constructor);
      return new TextCall(lowering, step, constructor, arguments, at)
          .lower(operands -> create(constructor, operands, trail));
    }
    arguments.replaceAll(lowering::hold);
    if (!safeguards.endsTheLaunch()) {
      lowering
          .deferrals
          .code(constructor)
          .ifPresent(code -> lowering.calls.initialise(code, arguments, at));
    }
    Value made = create(constructor, arguments, trail);
    if (!(made instanceof Deferred exception)) {
      return made;
    }
    if (!(safeguards.endsTheLaunch() && lowering.exceptions.throwsAtOnce(node))
        && arguments.stream().anyMatch(argument -> keepsChanging(type, argument))) {
      safeguards.keepFromHost(
          type,
          at,
          "an exception that keeps an array or a changing object and does not end the launch at once, since the host gets a copy that misses later changes",
          "Give it the numbers or a text, or write throw new outside any try statement.");
    }
    EarlierAttempts attempts = lowering.scope.attempts;
    Supplier<Value> rehearsal = () -> safeguards.rehearse(type, at, onDevice);
    // One that its own methods change on the host would differ from the device's.
    if (attempts.inspected.contains(type) && !attempts.altered.contains(type)) {
      return rehearsal.get() instanceof Value.Compound fields
          ? exception.with(Stream.concat(exception.parts().stream(), Stream.of(fields)).toList())
          : made;
    } else if (safeguards.endsTheLaunch()) {
      return made;
    }
    Harms harms = safeguards.harms();
    Harm harm = harms.of(new Harms.Call(constructor, type, Set.of(-1))).or(harms.ofText(arguments));
    return !safeguards.allows(harm) && safeguards.onDevice(at, rehearsal).isPresent()
        ? made
        : safeguards.onHost(made, harm, constructor.display(), at);
  }

  /** Whether a class has a field for an argument that the kernel may change. */
  private boolean keepsChanging(String type, Value argument) {
    return argument.asChoice().options().stream()
        .map(Value.Option::value)
        .filter(this::reachesChanging)
        .flatMap(one -> References.className(one).stream())
        .anyMatch(
            given ->
                lowering.hierarchy.fields(type).stream()
                    .filter(field -> !Deferred.isJdk(field.owner()))
                    .anyMatch(
                        field -> lowering.hierarchy.isSubtype(given, field.type().javaName())));
  }

  private boolean reachesChanging(Value value) {
    return value instanceof Value.Array
        || (value instanceof Value.Cell && !Deferrals.isVarargs(value))
        || RecipeWriter.contents(lowering, value).stream().anyMatch(this::reachesChanging);
  }

  /** The object alone, with no safeguard. */
  Value create(MethodRef constructor, List<Value> arguments, List<Position> trail) {
    String type = constructor.owner();
    Position at = trail.get(0);
    return steps.of(
        DeferredSteps.step(Recipe.Kind.NEW, constructor),
        arguments,
        type,
        true,
        lowering.key(List.of(at, type)),
        safeguards.harms().isThrowable(type) ? trail : List.of(),
        at);
  }

  Value field(Deferred object, Node.Field node) {
    FieldRef field = node.field();
    return inspect(object, field.owner(), () -> field.type().isValue())
        .map(fields -> lowering.fields.read(node, fields))
        .orElseGet(
            () ->
                safeguards.onHost(
                    steps.of(
                        Recipe.of(Recipe.Kind.FIELD, field.owner(), field.name(), List.of()),
                        List.of(object),
                        field.type().javaName(),
                        false,
                        object.origin(),
                        List.of(),
                        node.at()),
                    object.known() ? Harm.NONE : Harm.FAULTS,
                    "a field of what may be null",
                    node.at()));
  }

  /**
   * The device's own copy of an exception, for a member that is not the JDK's and gives a value.
   */
  Optional<Value> inspect(Deferred exception, String owner, Supplier<Boolean> givesValue) {
    if (!exception.known()
        || Deferred.isJdk(owner)
        || !safeguards.harms().isThrowable(exception.className())
        || !givesValue.get()) {
      return Optional.empty();
    }
    lowering.scope.relearn |= lowering.scope.attempts.inspected.add(exception.className());
    return exception.fields();
  }

  /**
   * The harm of a method that is not the JDK's. It may change its receiver, which is the host's.
   */
  Harm harm(MethodRef method, Deferred receiver, List<Value> arguments) {
    Harms harms = safeguards.harms();
    mayGiveACause(method);
    if (TextMethods.isHarmlessLibrary(method)) {
      return harms.ofText(arguments);
    }
    String self = receiver.known() ? receiver.className() : "";
    if (harms.ofVirtual(new Harms.Call(method, self, Set.of())) == Harm.EFFECTS) {
      steps.changes(receiver);
      lowering.scope.relearn |= lowering.scope.attempts.altered.add(receiver.className());
    }
    return harms
        .ofVirtual(new Harms.Call(method, self, Set.of(-1)))
        .or(harms.ofText(arguments))
        .or(receiver.known() ? Harm.NONE : Harm.FAULTS);
  }
}
