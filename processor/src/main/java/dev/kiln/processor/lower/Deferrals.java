package dev.kiln.processor.lower;

import static dev.kiln.processor.lower.Deferred.STREAM;
import static dev.kiln.processor.lower.Deferred.STRING;
import static dev.kiln.processor.lower.Deferred.TEXTS;
import static dev.kiln.processor.lower.Deferred.THROWABLE;
import static dev.kiln.processor.lower.Deferred.isBuilder;
import static dev.kiln.processor.lower.Deferred.isJdk;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves to the host the calls that make text and exceptions. Those of the JDK are always left to
 * it. Others are only where their result is about to be thrown or printed, and where the {@link
 * Safeguards} allow it.
 */
final class Deferrals {
  /** The methods that give their receiver, besides those of a builder. */
  private static final Set<String> FLUENT = Set.of("initCause", "fillInStackTrace");

  final DeferredSteps steps;
  final Safeguards safeguards;
  final DeferredObjects objects;

  /** A device has only some of their methods, and text may use any. */
  private static final Set<Class<?>> BETTER_ON_HOST = Set.of(List.class, Stream.class);

  private final Lowering lowering;

  Deferrals(Lowering lowering) {
    this.lowering = lowering;
    steps = new DeferredSteps(lowering);
    safeguards = new Safeguards(lowering);
    objects = new DeferredObjects(lowering, steps, safeguards);
  }

  /** Lowers code that is there to make something for the host. */
  <T> T building(Frame.Purpose purpose, Supplier<T> code) {
    Frame frame = lowering.frame;
    Frame.Purpose before = frame.purpose;
    frame.purpose = purpose;
    T result = code.get();
    frame.purpose = before;
    return result;
  }

  /** A method with some results may be making what its caller is. */
  Frame.Purpose purposeOfCall(Type result) {
    return isBuilding() && (result.equals(ClassType.OBJECT) || isWanted(result.javaName()))
        ? passedOn()
        : Frame.Purpose.COMPUTE;
  }

  /** The user's code may drop what it is given, or what it makes. */
  private Frame.Purpose passedOn() {
    Frame.Purpose purpose = lowering.frame.purpose;
    return purpose == Frame.Purpose.PRINT ? Frame.Purpose.TEXT : purpose;
  }

  private boolean isWanted(String type) {
    return TEXTS.contains(type) || isThrowable(type);
  }

  private boolean isThrowable(String type) {
    return lowering.hierarchy.isSubtype(type, THROWABLE);
  }

  private boolean isBuilding() {
    return lowering.frame.purpose != Frame.Purpose.COMPUTE;
  }

  /** Lowers the arguments of any call. */
  void operands(Node.Call call, Supplier<List<Value>> code) {
    String owner = call.method().owner();
    lowering.frame.printMayThrow &= lowering.frame.purpose == Frame.Purpose.PRINT;
    building(
        owner.equals(STREAM)
            ? Frame.Purpose.PRINT
            : isJdk(owner) ? lowering.frame.purpose : passedOn(),
        code);
  }

  /** Whether it is a static field of the JDK's that serves only to make or print text. */
  static boolean isForText(FieldRef field) {
    return isJdk(field.owner())
        && field.isFinal()
        && Set.of(STREAM, "java.util.Locale").contains(field.type().javaName());
  }

  static Value constant(FieldRef field) {
    return new Deferred(
        Recipe.of(Recipe.Kind.FIELD, field.owner(), field.name(), List.of()),
        List.of(),
        field.type().javaName(),
        true,
        0,
        List.of());
  }

  Value concat(List<Value> parts, Position at) {
    List<Value> shown = new ArrayList<>(parts);
    shown.replaceAll(lowering::hold);
    shown.replaceAll(part -> safeguards.shown(part, at));
    Harm harm = safeguards.harms().ofText(shown);
    Recipe step = Recipe.of(Recipe.Kind.CONCAT, "", "", List.of());
    Value text = steps.of(step, shown, STRING, true, 0, List.of(), at);
    return safeguards.onHost(text, harm, "the toString() of such an object", at);
  }

  boolean creates(MethodRef constructor) {
    String type = constructor.owner();
    return isWanted(type) || (isBuilding() && isJdk(type) && code(constructor).isEmpty());
  }

  /** If there is some, a device runs it, so that the kernel can compute with the result. */
  Optional<Method> code(MethodRef method) {
    try {
      return lowering.linker.program.method(method).map(Linked::method);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** A call on an object of the host's that prints or makes text. */
  Value ofHost(
      Node.Call call, HostObject receiver, List<Value> arguments, Supplier<Value> onDevice) {
    MethodRef method = call.method();
    if (method.owner().equals(STREAM)) {
      return invoke(call, steps.of(receiver, STREAM, call.at()), arguments);
    }
    boolean wanted =
        method.name().equals("toString")
            ? !receiver.className().equals(STRING)
            : method.name().equals("getClass")
                || jdkResult(method).filter(type -> TEXTS.contains(type.getName())).isPresent();
    Optional<Value> run =
        wanted
                && method.name().equals("toString")
                && safeguards.prefersTheDevice(safeguards.harms().ofText(List.of(receiver)))
            ? safeguards.onDevice(call.at(), onDevice)
            : Optional.empty();
    return run.or(() -> wanted ? jdk(call, receiver, arguments) : Optional.empty())
        .orElseGet(onDevice);
  }

  /** A call of the JDK that has no code for a device. */
  Optional<Value> jdk(Node.Call call, Value receiver, List<Value> arguments) {
    if (call.method().name().equals("<init>")
        && isJdk(call.method().owner())
        && isThrowable(call.method().owner())) {
      return Optional.of(Value.Token.VOID);
    }
    Optional<Class<?>> result = jdkResult(call.method());
    boolean wanted =
        result
            .filter(
                type ->
                    TEXTS.contains(type.getName())
                        || (isBuilding()
                            && isPlainObject(type)
                            && (BETTER_ON_HOST.contains(type) || code(call.method()).isEmpty())))
            .isPresent();
    if (!wanted || !canDefer(call, receiver, arguments)) {
      return Optional.empty();
    }
    String type = result.orElseThrow().getName();
    Value made = call(call, receiver, arguments, type, isKnown(call.method(), type), 0, List.of());
    if (made instanceof Deferred view
        && !TEXTS.contains(type)
        && !view.recipe().equals(Notes.NOTED)
        && operands(receiver, arguments).stream().anyMatch(this::canChange)) {
      safeguards.views.put(view.recipe(), false);
    }
    return Optional.of(made);
  }

  /** Whether a call's result is not null, and has exactly the class that it declares. */
  private static boolean isKnown(MethodRef method, String result) {
    return TextMethods.neverGivesNull(method)
        && (TEXTS.contains(result) || result.matches("java.lang.Class|java.math.Big\\w+"))
        && !result.equals("java.lang.CharSequence");
  }

  private static boolean isPlainObject(Class<?> type) {
    return !type.isPrimitive()
        && !type.isArray()
        && !type.isEnum()
        && type != Object.class
        && type != Iterator.class
        && Boxes.content(type.getName()) == null;
  }

  /** A call of any other method. The host would find the receiver's arrays out of date. */
  Optional<Value> other(Node.Call call, Method method, Value receiver, List<Value> arguments) {
    String result = method.result().javaName();
    if (!isBuilding()
        || call.method().owner().matches("(java|jdk|sun)[.].*")
        || !isWanted(result)
        || receiver.equals(Value.Token.RECEIVER)
        || !canDefer(call, receiver, arguments)) {
      return Optional.empty();
    }
    Position at = call.at();
    List<Value> operands = new ArrayList<>(operands(receiver, arguments));
    boolean last = safeguards.endsTheLaunch();
    boolean changeable = operands.stream().anyMatch(this::canChange);
    // A catch clause must know the class of an exception, and what comes next must see each change.
    if (!last && (isThrowable(result) || changeable)) {
      return Optional.empty();
    }
    if (!last) {
      lowering.calls.initialise(method, operands, at);
    }
    // An object may seem never to change, if only this method would change it.
    boolean plain =
        last
            && operands.stream()
                .flatMap(operand -> operand.asChoice().options().stream().map(Value.Option::value))
                .noneMatch(one -> one instanceof Value.Instance || canChange(one));
    Harm harm = plain ? Harm.NONE : harm(method.ref(), receiver, arguments);
    Supplier<Value> onHost =
        () ->
            steps.of(
                step(call, receiver), operands, result, false, lowering.key(at), List.of(), at);
    return (!safeguards.prefersTheDevice(harm)
            ? Optional.<Value>empty()
            : safeguards.onDevice(at, () -> lowering.calls.enter(method, receiver, arguments, at)))
        .or(() -> Optional.of(safeguards.onHost(onHost.get(), harm, method.ref().display(), at)));
  }

  private Harm harm(MethodRef method, Value receiver, List<Value> arguments) {
    // Such an array is that of a call with varying arguments.
    Set<Integer> own =
        IntStream.range(0, arguments.size())
            .filter(i -> isVarargs(arguments.get(i)))
            .boxed()
            .collect(Collectors.toSet());
    String self = receiver instanceof Value.Instance object ? object.className() : "";
    Harms harms = safeguards.harms();
    return harms
        .of(new Harms.Call(method, self, own))
        .or(harms.ofText(operands(receiver, arguments)));
  }

  static boolean isVarargs(Value value) {
    return value instanceof Value.Cell cell && cell.className().equals("java.lang.Object[]");
  }

  private boolean canChange(Value value) {
    return (value instanceof Value.Choice || value instanceof Value.Instance || isVarargs(value))
        ? RecipeWriter.contents(lowering, value).stream().anyMatch(this::canChange)
        : !(value instanceof Value.Scalar
            || value instanceof Value.Text
            || value instanceof Value.ClassObject
            || value.equals(Value.Token.VOID)
            || (value instanceof Value.Compound text && text.className().equals(STRING)));
  }

  private boolean canDefer(Node.Call call, Value receiver, List<Value> arguments) {
    // The host's call is virtual, so it cannot stand for one through super.
    boolean overridden =
        (receiver instanceof Value.Instance || receiver instanceof Value.Cell)
            && lowering
                .hierarchy
                .dispatch(((Value.Compound) receiver).className(), call.method())
                .filter(found -> !found.equals(call.method()))
                .isPresent();
    return !overridden
        && operands(receiver, arguments).stream()
            .allMatch(value -> RecipeWriter.canSend(lowering, value));
  }

  /** A call on what only the host has. */
  Value invoke(Node.Call call, Deferred receiver, List<Value> arguments) {
    String name = call.method().name();
    if (receiver.className().equals(STREAM) || name.equals("printStackTrace")) {
      if (Set.of("checkError", "close").contains(name)
          || call.method().owner().equals("java.lang.Object")) {
        return Deferred.refuse(lowering, call.at());
      }
      Recipe step = DeferredSteps.step(Recipe.Kind.CALL, call.method());
      var print =
          new TextCall(lowering, step, call.method(), operands(receiver, arguments), call.at());
      building(
          Frame.Purpose.PRINT, () -> print.lower(operands -> print(step, operands, call.at())));
      return receiver;
    }
    Optional<Value> fields =
        objects.inspect(
            receiver,
            call.method().owner(),
            () -> code(call.method()).filter(method -> method.result().isValue()).isPresent());
    if (fields.isPresent()) {
      return new Dispatch(lowering, call, arguments).lower(fields.get());
    }
    String result =
        jdkResult(call.method()).map(Class::getTypeName).orElse(ClassType.OBJECT.javaName());
    if (FLUENT.contains(name) || (result.equals(receiver.className()) && isBuilder(result))) {
      // Only in a chain of calls can nothing else see the object change.
      if (!isChain(call.receiver())) {
        steps.changes(receiver);
      }
      Value changed =
          call(
              call,
              receiver,
              arguments,
              receiver.className(),
              receiver.known(),
              receiver.origin(),
              receiver.trail());
      objects.mayGiveACause(call.method());
      // An exception keeps its first note, which is its identity.
      return FLUENT.contains(name) && receiver.recipe().equals(Notes.NOTED) ? receiver : changed;
    }
    return call(
        call,
        receiver,
        arguments,
        result,
        name.equals("toString") || isKnown(call.method(), result),
        result.equals(STRING) ? 0 : receiver.origin(),
        List.of());
  }

  private Value print(Recipe step, List<Value> operands, Position at) {
    if (!lowering.dead && !operands.contains(Value.Token.BROKEN)) {
      var writer = new RecipeWriter(lowering, at);
      Recipe print = DeferredSteps.with(step, writer.all(operands));
      new Printing(lowering)
          .print(print, RecipeWriter.words(writer.primitives), lowering.frame.printMayThrow, at);
    }
    return Value.Token.VOID;
  }

  private static boolean isChain(@Nullable Node node) {
    return node instanceof Node.New
        || (node instanceof Node.Call call
            && isJdk(call.method().owner())
            && isChain(call.receiver()));
  }

  /** A call whose result is dropped was made for what it changes, or for its checks. */
  void discard(Value value) {
    if (!(value instanceof Deferred result)) {
      return;
    } else if (result.origin() != 0) {
      steps.changes(result);
    } else if (!Set.of(STREAM, STRING).contains(result.className())
        && !result.recipe().equals(Notes.NOTED)) {
      Deferred.refuse(lowering, lowering.frame.here);
    }
  }

  private Value call(
      Node.Call call,
      Value receiver,
      List<Value> arguments,
      String result,
      boolean known,
      int origin,
      List<Position> trail) {
    MethodRef method = call.method();
    Position at = call.at();
    Recipe step = step(call, receiver);
    List<Value> operands = operands(receiver, arguments);
    Function<List<Value>, Value> defer =
        given -> steps.of(step, given, result, known, origin, trail, at);
    return receiver instanceof Deferred object && !isJdk(method.owner())
        ? safeguards.onHost(
            defer.apply(operands), objects.harm(method, object, arguments), method.display(), at)
        : new TextCall(lowering, step, declared(call), operands, at).lower(defer);
  }

  /** A public class of the JDK may inherit from one that is not. */
  private static MethodRef declared(Node.Call call) {
    return isJdk(call.via()) ? call.method().in(call.via()) : call.method();
  }

  private static Recipe step(Node.Call call, Value receiver) {
    return DeferredSteps.step(
        receiver.equals(Value.Token.VOID) ? Recipe.Kind.STATIC_CALL : Recipe.Kind.CALL,
        declared(call));
  }

  private static List<Value> operands(Value receiver, List<Value> arguments) {
    return Stream.concat(
            Stream.of(receiver).filter(value -> !value.equals(Value.Token.VOID)),
            arguments.stream())
        .toList();
  }

  /** Native and abstract methods have no tree to ask. */
  private static Optional<Class<?>> jdkResult(MethodRef method) {
    return HostLibrary.jdkClass(method.owner()).stream()
        .flatMap(type -> Arrays.stream(type.getMethods()))
        .filter(
            found ->
                found.getName().equals(method.name())
                    && Arrays.stream(found.getParameterTypes())
                        .map(Class::getTypeName)
                        .toList()
                        .equals(method.parameters()))
        .<Class<?>>map(java.lang.reflect.Method::getReturnType)
        .reduce((a, b) -> a.isAssignableFrom(b) ? b : a);
  }
}
