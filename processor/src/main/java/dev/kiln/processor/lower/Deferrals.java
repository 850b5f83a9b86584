package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Recipe;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves to the host the calls that make text and exceptions. Those of the JDK are always left to
 * it. Others are only where their result is about to be thrown or printed, since the device must do
 * whatever else they do.
 */
final class Deferrals {
  private static final String STRING = "java.lang.String";
  private static final String THROWABLE = "java.lang.Throwable";
  private static final String STREAM = "java.io.PrintStream";
  private static final Set<String> TEXTS =
      Set.of(
          STRING,
          "java.lang.CharSequence",
          "java.lang.StringBuilder",
          "java.lang.StringBuffer",
          "java.util.StringJoiner",
          "java.text.DecimalFormat",
          "java.text.MessageFormat");

  /** The methods that give their receiver, besides those of a builder. */
  private static final Set<String> FLUENT = Set.of("initCause", "fillInStackTrace");

  private final Lowering lowering;

  Deferrals(Lowering lowering) {
    this.lowering = lowering;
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
        ? lowering.frame.purpose
        : Frame.Purpose.COMPUTE;
  }

  private boolean isWanted(String type) {
    return TEXTS.contains(type) || isThrowable(type);
  }

  private static boolean isBuilder(String type) {
    return TEXTS.contains(type) && !type.equals(STRING);
  }

  private boolean isThrowable(String type) {
    return lowering.hierarchy.isSubtype(type, THROWABLE);
  }

  private boolean isBuilding() {
    return lowering.frame.purpose != Frame.Purpose.COMPUTE;
  }

  /** Lowers the arguments of any call. */
  void operands(Node.Call call, Supplier<List<Value>> code) {
    building(
        call.method().owner().equals(STREAM) ? Frame.Purpose.PRINT : lowering.frame.purpose, code);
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

  Value field(Deferred object, Node.Field node) {
    FieldRef field = node.field();
    return inspect(object, field.owner(), () -> field.type().isValue())
        .map(fields -> lowering.fields.read(node, fields))
        .orElseGet(
            () ->
                defer(
                    Recipe.of(Recipe.Kind.FIELD, field.owner(), field.name(), List.of()),
                    List.of(object),
                    field.type().javaName(),
                    false,
                    object.origin(),
                    List.of(),
                    node.at()));
  }

  Value concat(List<Value> parts, Position at) {
    return defer(
        Recipe.of(Recipe.Kind.CONCAT, "", "", List.of()), parts, STRING, true, 0, List.of(), at);
  }

  boolean creates(MethodRef constructor) {
    String type = constructor.owner();
    return isWanted(type) || (isBuilding() && isJdk(type) && code(constructor).isEmpty());
  }

  /** If there is some, a device runs it, so that the kernel can compute with the result. */
  private Optional<Method> code(MethodRef method) {
    try {
      return lowering.linker.program.method(method).map(Linked::method);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** If the kernel reads an exception's own fields, the device runs its constructor too. */
  Value create(Node.New node, List<Value> arguments, Supplier<Value> onDevice) {
    if (!node.captured().isEmpty()) {
      return lowering.refuse(
          node.at(),
          Problem.CONSTRUCT,
          "an exception whose class uses the variables round it",
          "Make the class static, and pass them to its constructor.");
    }
    boolean inspected = lowering.scope.attempts.inspected.contains(node.constructor().owner());
    if (inspected) {
      arguments.replaceAll(lowering::hold);
    }
    Value made = create(node.constructor(), arguments, lowering.frame.trailFrom(node.at()));
    // One that the host changes would differ from the device's.
    return inspected
            && made instanceof Deferred exception
            && !exception.recipe().equals(Notes.NOTED)
            && onDevice.get() instanceof Value.Compound fields
        ? exception.with(Stream.concat(exception.parts().stream(), Stream.of(fields)).toList())
        : made;
  }

  /**
   * The device's own copy of an exception, for a member that is not the JDK's and gives a value.
   */
  private Optional<Value> inspect(Deferred exception, String owner, Supplier<Boolean> givesValue) {
    if (!exception.known()
        || isJdk(owner)
        || !isThrowable(exception.className())
        || !givesValue.get()) {
      return Optional.empty();
    }
    lowering.scope.relearn |= lowering.scope.attempts.inspected.add(exception.className());
    return exception.fields();
  }

  Value create(MethodRef constructor, List<Value> arguments, List<Position> trail) {
    String type = constructor.owner();
    Position at = trail.get(0);
    return defer(
        step(Recipe.Kind.NEW, constructor),
        arguments,
        type,
        true,
        lowering.key(List.of(at, type)),
        isThrowable(type) ? trail : List.of(),
        at);
  }

  /** A call on an object of the host's that prints or makes text. */
  Optional<Value> ofHost(Node.Call call, HostObject receiver, List<Value> arguments) {
    MethodRef method = call.method();
    if (method.owner().equals(STREAM)) {
      return Optional.of(invoke(call, defer(receiver, STREAM, call.at()), arguments));
    }
    boolean wanted =
        method.name().equals("toString")
            ? !receiver.className().equals(STRING)
            : method.name().equals("getClass")
                || jdkResult(method).filter(type -> TEXTS.contains(type.getName())).isPresent();
    return wanted ? jdk(call, receiver, arguments) : Optional.empty();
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
                        || (isBuilding() && isPlainObject(type) && code(call.method()).isEmpty()))
            .isPresent();
    // What takes an object may give it back, or null in its place.
    boolean known =
        receiver.equals(Value.Token.VOID)
            ? call.method().owner().matches("java.lang.(?!System)\\w+|java.util.Arrays")
            : Set.of("toString", "name").contains(call.method().name());
    return wanted && canDefer(call, receiver, arguments)
        ? Optional.of(
            call(
                call,
                receiver,
                arguments,
                result.orElseThrow().getName(),
                known && TEXTS.contains(result.orElseThrow().getName()),
                0,
                List.of()))
        : Optional.empty();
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
    boolean last = lowering.frame.purpose == Frame.Purpose.THROW && !lowering.exceptions.isInTry();
    // A catch clause must know the class of an exception, and what comes next must see each change.
    return last
            || (!isThrowable(result)
                && !canChange(receiver)
                && arguments.stream().noneMatch(this::canChange))
        ? Optional.of(
            call(call, receiver, arguments, result, false, lowering.key(call.at()), List.of()))
        : Optional.empty();
  }

  private boolean canChange(Value value) {
    boolean varargs =
        value instanceof Value.Cell cell && cell.className().equals("java.lang.Object[]");
    return (value instanceof Value.Choice || value instanceof Value.Instance || varargs)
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
      var writer = new RecipeWriter(lowering, call.at());
      Recipe print =
          with(step(Recipe.Kind.CALL, call.method()), writer.all(operands(receiver, arguments)));
      new Printing(lowering).print(print, RecipeWriter.words(writer.primitives), call.at());
      return receiver;
    }
    Optional<Value> fields =
        inspect(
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
        changes(receiver);
      }
      return call(
          call,
          receiver,
          arguments,
          receiver.className(),
          receiver.known(),
          receiver.origin(),
          receiver.trail());
    }
    return call(
        call,
        receiver,
        arguments,
        result,
        name.equals("toString"),
        result.equals(STRING) ? 0 : receiver.origin(),
        List.of());
  }

  private static boolean isChain(@Nullable Node node) {
    return node instanceof Node.New
        || (node instanceof Node.Call call
            && isJdk(call.method().owner())
            && isChain(call.receiver()));
  }

  /** A call whose result is dropped was made for what it changes. */
  void discard(Value value) {
    if (!(value instanceof Deferred result)) {
      return;
    } else if (result.origin() != 0) {
      changes(result);
    } else if (!result.className().equals(STREAM) && !result.recipe().equals(Notes.NOTED)) {
      Deferred.refuse(lowering, lowering.frame.here);
    }
  }

  private void changes(Deferred object) {
    lowering.scope.relearn |=
        object.origin() != 0 && lowering.scope.attempts.noted.add(object.origin());
  }

  private Value call(
      Node.Call call,
      Value receiver,
      List<Value> arguments,
      String result,
      boolean known,
      int origin,
      List<Position> trail) {
    // A public class of the JDK may inherit from one that is not.
    MethodRef method = isJdk(call.via()) ? call.method().in(call.via()) : call.method();
    Recipe step =
        step(
            receiver.equals(Value.Token.VOID) ? Recipe.Kind.STATIC_CALL : Recipe.Kind.CALL, method);
    return defer(step, operands(receiver, arguments), result, known, origin, trail, call.at());
  }

  /** An object of the host's own. */
  Deferred defer(Value object, String type, Position at) {
    var writer = new RecipeWriter(lowering, at);
    Recipe recipe = writer.all(List.of(object)).stream().findFirst().orElse(Notes.NOTED);
    return new Deferred(
        recipe,
        writer.primitives.stream().<Value>map(Value.Scalar::of).toList(),
        type,
        false,
        0,
        List.of());
  }

  private Value defer(
      Recipe step,
      List<Value> operands,
      String type,
      boolean known,
      int origin,
      List<Position> trail,
      Position at) {
    if (lowering.dead || operands.contains(Value.Token.BROKEN)) {
      return Value.Token.BROKEN;
    }
    var method = new MethodRef(step.type(), step.name(), step.parameters());
    if (!isBuilding()
        && isJdk(step.type())
        && TEXTS.contains(type)
        && TextFailures.canFail(lowering, method, operands)) {
      return lowering.refuse(
          at,
          Problem.CONSTRUCT,
          method.display() + " here, where it may throw",
          "Only the host runs it, and only for text that is shown. Check its arguments, and call it inside the print or the throw.");
    }
    if (step.kind() != Recipe.Kind.CONCAT) {
      // Whatever is given a builder may append to it.
      operands.stream()
          .skip(step.kind() == Recipe.Kind.CALL ? 1 : 0)
          .flatMap(operand -> operand.asChoice().options().stream())
          .forEach(
              option -> {
                if (option.value() instanceof Deferred builder && isBuilder(builder.className())) {
                  changes(builder);
                }
              });
    }
    var writer = new RecipeWriter(lowering, at);
    Recipe recipe = with(step, writer.all(operands));
    if (writer.grows
        || RecipeWriter.has(recipe, Recipe.Kind.NOTED)
        || lowering.scope.attempts.noted.contains(origin)) {
      Expr position = lowering.notes.add(recipe, RecipeWriter.words(writer.primitives), at);
      return new Deferred(Notes.NOTED, List.of(Value.Scalar.of(position)), type, known, 0, trail);
    }
    List<Value> parts =
        writer.primitives.stream()
            .<Value>map(part -> Value.Scalar.of(lowering.out.hold(part)))
            .toList();
    return new Deferred(recipe, parts, type, known, origin, trail);
  }

  private static List<Value> operands(Value receiver, List<Value> arguments) {
    return Stream.concat(
            Stream.of(receiver).filter(value -> !value.equals(Value.Token.VOID)),
            arguments.stream())
        .toList();
  }

  private static Recipe step(Recipe.Kind kind, MethodRef method) {
    return new Recipe(kind, method.owner(), method.name(), method.parameters(), List.of());
  }

  private static Recipe with(Recipe step, List<Recipe> operands) {
    return new Recipe(step.kind(), step.type(), step.name(), step.parameters(), operands);
  }

  private static boolean isJdk(String type) {
    return type.startsWith("java.");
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
