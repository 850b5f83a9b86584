package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lowers the methods of the host's strings, collections and other values of the JDK. */
final class HostLibrary {
  static final String COLLECTION = "java.util.Collection";

  private static final String LIST = List.class.getName();
  private static final String NUMBER = Number.class.getName();
  private static final String STRING = ClassType.STRING.javaName();

  /**
   * Their methods change nothing, so the host can call those without parameters in a kernel's
   * place.
   */
  private static final Pattern IMMUTABLE =
      Pattern.compile("java\\.(time\\.\\w+|math\\.Big\\w+|lang\\.(String|Number)|util\\.UUID)");

  /** Those of their methods that can throw, which only an item that calls one may find. */
  private static final Pattern FAILING =
      Pattern.compile("\\w+Exact|toNanos|toMillis|toEpochMilli|timestamp|clockSequence|node");

  /** Those for which there is better advice than to look up the built-ins. */
  private static final Pattern CONTAINER =
      Pattern.compile("java\\.util\\.(\\w*Map|BitSet|concurrent\\..*)");

  private final Lowering lowering;
  private final HostAccess host;
  private final Node.Call call;
  private final List<Value> arguments;
  private final String signature;
  private final Position at;

  /** An iterator of a collection: the collection, and a cell with the next position. */
  record Cursor(List<Value> parts) implements Value.Compound {
    @Override
    public String className() {
      return "java.util.Iterator";
    }

    @Override
    public Object shape() {
      return List.of(className(), ReferenceSlot.shape(parts.get(0)), parts.get(1));
    }

    @Override
    public Value.Compound with(List<Value> others) {
      return new Cursor(others);
    }
  }

  HostLibrary(Lowering lowering, Node.Call call, List<Value> arguments) {
    this.lowering = lowering;
    this.call = call;
    this.arguments = arguments;
    host = lowering.host;
    signature = call.method().name() + call.method().parameters();
    at = call.at();
  }

  private static boolean isImmutable(String className) {
    return IMMUTABLE.matcher(className).matches();
  }

  /** The call that gives the host what a field of one of Kiln's twins stands for. */
  static Optional<Route> getter(HostObject object, FieldRef field) {
    String name = field.name();
    if (field.owner().startsWith("java.util.Optional")) {
      return Optional.of(
          result(object, field.owner(), name.equals("present") ? "isPresent" : "orElse"));
    }
    // The others name their fields for the getters.
    return isImmutable(field.owner()) && field.type() instanceof Primitive
        ? Optional.of(
            result(
                object,
                field.owner(),
                "get" + Character.toUpperCase(name.charAt(0)) + name.substring(1)))
        : Optional.empty();
  }

  static Optional<Class<?>> jdkClass(String name) {
    try {
      return name.startsWith("java.")
          ? Optional.of(Class.forName(name, false, ClassLoader.getPlatformClassLoader()))
          : Optional.empty();
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  Optional<Value> lower(HostObject object) {
    String name = object.className();
    boolean isJdk = name.startsWith("java.");
    if (signature.equals("getClass[]") && !host.isFinal(name)) {
      return Optional.of(classOf(object));
    } else if (lowering.hierarchy.isSubtype(name, COLLECTION) && (isJdk || isAbstract(name))) {
      return ofCollection(object)
          .or(
              () ->
                  !isJdk
                      ? Optional.empty()
                      : Optional.of(
                          lowering.refuse(
                              at,
                              Problem.CONSTRUCT,
                              call.method().display() + " on a collection of the host's",
                              "Use get, size, isEmpty, stream or a for-each loop.")));
    } else if (!isJdk) {
      return Optional.empty();
    } else if (name.startsWith("java.nio.") || name.equals(HostBytes.SEGMENT)) {
      return new HostBuffers(lowering, call, arguments, object).lower();
    } else if (name.equals(NUMBER)
        && host.facts.written.stream()
            .anyMatch(field -> lowering.hierarchy.isSubtype(field.owner(), NUMBER))) {
      return Optional.of(
          lowering.refuse(
              at,
              Problem.CONSTRUCT,
              call.method().display() + " on an object of the host's while it changes a Number",
              "Cast the object to its own class."));
    }
    return (name.equals(STRING) ? ofString(object) : Optional.<Value>empty())
        .or(() -> isImmutable(name) ? answered(object) : Optional.empty());
  }

  /** A method of the JDK's that an object of any class runs, if it has no code for a device. */
  Optional<Value> inherited(MethodRef target, HostObject object) {
    if (!target.owner().startsWith("java.")) {
      return Optional.empty();
    } else if (lowering.hierarchy.isSubtype(object.className(), COLLECTION)) {
      return ofCollection(object);
    }
    return CONTAINER.matcher(target.owner()).matches()
        ? Optional.of(refuse(lowering, call))
        : Optional.empty();
  }

  /** A primitive that the host can ask for, as long as that cannot fail. */
  private Optional<Value> answered(HostObject object) {
    String name = call.method().name();
    return jdkClass(object.className()).stream()
        .flatMap(type -> Arrays.stream(type.getMethods()))
        .filter(
            method ->
                method.getName().equals(name)
                    && method.getParameterCount() == 0
                    && arguments.isEmpty()
                    && !FAILING.matcher(name).matches())
        .flatMap(method -> Stream.ofNullable(Boxes.primitive(method.getReturnType().getName())))
        .findFirst()
        .map(
            type ->
                Value.Scalar.of(
                    host.scalar(object, result(object, object.className(), name), type)));
  }

  static Route result(HostObject object, String owner, String method) {
    return object.route().then(Route.Step.CALL, owner, method);
  }

  private Optional<Value> ofString(HostObject text) {
    return Optional.ofNullable(
        switch (signature) {
          case "length[]" -> Value.Scalar.of(characters(text).length());
          case "charAt[int]" ->
              Value.Scalar.of(
                  element(characters(text), "java.lang.StringIndexOutOfBoundsException"));
          case "toCharArray[]" -> lowering.allocations.copy(characters(text), at);
          case "toString[]" -> text;
          case "equals[java.lang.Object]" -> equalsText(lowering, text, arguments.get(0), at);
          default -> null;
        });
  }

  /** Equal strings are one object once the host has interned them. */
  static Value equalsText(Lowering lowering, HostObject text, Value other, Position at) {
    HostAccess host = lowering.host;
    Value.Choice choice = lowering.hold(other).asChoice();
    Expr equal = Build.FALSE;
    for (Value.Option option : choice.options()) {
      if (option.value() instanceof HostObject || option.value() instanceof Value.Text) {
        Expr same =
            Build.binary(
                Operator.EQUAL,
                interned(host, text),
                interned(host, host.asObject(option.value(), at).orElseThrow()));
        equal = Build.select(choice.isAny(List.of(option)), same, equal);
      }
    }
    return Value.Scalar.of(Build.binary(Operator.AND_THEN, choice.presence().test(), equal));
  }

  private static Expr interned(HostAccess host, HostObject text) {
    return host.scalar(text, HostAccess.numberOf(result(text, STRING, "intern")), Primitive.INT);
  }

  private Value.Array characters(HostObject text) {
    return (Value.Array)
        host.ask(
            text,
            text.route().then(Route.Step.ELEMENTS, STRING, "char"),
            new ArrayType(Primitive.CHAR),
            at);
  }

  /** The element at the first argument. */
  private Expr element(Value.Array array, String exception) {
    return Lowering.as(
        array.type().element(), lowering.arrays.at(array, index(array, exception), at));
  }

  private Expr index(Value.Array array, String exception) {
    return new Expr.Checked(
        Expr.Checked.Kind.INDEX,
        Lowering.as(Primitive.INT, arguments.get(0)),
        array.length(),
        1,
        lowering.site(exception, Site.Message.INDEX, at));
  }

  private boolean isAbstract(String name) {
    return lowering
        .hierarchy
        .model(name)
        .filter(
            model ->
                model.kind() == ClassModel.Kind.ABSTRACT
                    || model.kind() == ClassModel.Kind.INTERFACE)
        .isPresent();
  }

  private HostObject classOf(HostObject object) {
    Route route = result(object, HostAccess.OBJECT, "getClass");
    return object.isNumbered()
        ? HostObject.numbered(
            Class.class.getName(), host.scalar(object, HostAccess.numberOf(route), Primitive.INT))
        : new HostObject(route, Class.class.getName(), List.of());
  }

  private Optional<Value> ofCollection(HostObject all) {
    return Optional.ofNullable(
        switch (signature) {
          case "size[]" -> Value.Scalar.of(host.numbers(all, at).length());
          case "isEmpty[]" ->
              Value.Scalar.of(
                  Build.binary(Operator.EQUAL, host.numbers(all, at).length(), Build.ZERO));
          case "get[int]" -> {
            arguments.replaceAll(lowering::hold);
            yield get((HostObject) lowering.hold(all));
          }
          case "getFirst[]", "getLast[]" -> {
            Value.Array numbers = host.numbers(all, at);
            yield present(
                numbers,
                signature.equals("getFirst[]")
                    ? Build.ZERO
                    : Build.binary(Operator.SUBTRACT, numbers.length(), Build.ONE));
          }
          case "forEach[java.util.function.Consumer]", "stream[]" -> loop(COLLECTION, all);
          // A set has its own idea of what it contains.
          case "contains[java.lang.Object]", "indexOf[java.lang.Object]" ->
              lowering.hierarchy.isSubtype(all.className(), LIST)
                  ? search((HostObject) lowering.hold(all))
                  : null;
          case "iterator[]" -> {
            Value.Cell position =
                lowering.cells.make(lowering.key(at), "position", new ArrayType(Primitive.INT), 1);
            lowering.cells.element(position, 0).write(Value.Scalar.of(Build.ZERO), at);
            yield new Cursor(List.of(lowering.hold(all), position));
          }
          default -> null;
        });
  }

  private Value search(HostObject list) {
    arguments.replaceAll(lowering::hold);
    refuseOwnRules(list, Build.TRUE, "search");
    Expr present = lowering.references.isPresent(arguments.get(0));
    if (!present.equals(Build.TRUE)) {
      Route route = list.route().then(Route.Step.REJECTS_NULL, LIST, "");
      Site site = lowering.site("java.lang.NullPointerException", Site.Message.NONE, at);
      lowering.out.emit(
          Build.when(
              Build.binary(
                  Operator.AND_THEN,
                  Build.invert(present),
                  host.scalar(list, route, Primitive.BOOLEAN)),
              new Stmt.Fault(site, Build.ZERO, Build.ZERO)));
    }
    return loop(LIST, list);
  }

  /** A ring may take any index, and a list of names may ignore their case. */
  private void refuseOwnRules(HostObject list, Expr test, String use) {
    Expr own =
        host.scalar(list, list.route().then(Route.Step.OWN_RULES, LIST, ""), Primitive.BOOLEAN);
    lowering.refuseWhen(
        Build.binary(Operator.AND_THEN, own, test),
        "A kernel cannot "
            + use
            + " a list whose class is not the JDK's, since it has only the elements. Pass a copy, such as an ArrayList",
        at);
  }

  /** Runs the kernel code for the call, which takes the collection as that type. */
  private Value loop(String type, HostObject all) {
    var method =
        new MethodRef(
            Type.KILN + "runtime.jdk.Elements",
            call.method().name(),
            Stream.concat(Stream.of(type), call.method().parameters().stream()).toList());
    return lowering.calls.callUser(
        new Node.Call(method, method.owner(), null, List.of(), false, at),
        Value.Token.VOID,
        Stream.<Value>concat(Stream.of(all), arguments.stream()).toList());
  }

  /** Lists differ in the class that they throw, and a catch can tell. */
  private Value get(HostObject list) {
    Value.Array numbers = host.numbers(list, at);
    Expr index = Lowering.as(Primitive.INT, arguments.get(0));
    refuseOwnRules(
        list,
        Build.binary(
            Operator.OR_ELSE,
            Build.binary(Operator.LESS, index, Build.ZERO),
            Build.binary(Operator.GREATER_EQUAL, index, numbers.length())),
        "go past the ends of");
    Route route = list.route().then(Route.Step.INDEXES_ARRAY, LIST, "");
    lowering.out.emit(
        Build.when(
            host.scalar(list, route, Primitive.BOOLEAN),
            new Stmt.Evaluate(index(numbers, "java.lang.ArrayIndexOutOfBoundsException"))));
    return host.withNumber(
        HostAccess.OBJECT, element(numbers, "java.lang.IndexOutOfBoundsException"), at);
  }

  /** The object at a position that a collection should have. */
  private Value present(Value.Array numbers, Expr position) {
    Site site = lowering.site("java.util.NoSuchElementException", Site.Message.NONE, at);
    var index = new Expr.Checked(Expr.Checked.Kind.INDEX, position, numbers.length(), 1, site);
    return host.withNumber(
        HostAccess.OBJECT, Lowering.as(Primitive.INT, lowering.arrays.at(numbers, index, at)), at);
  }

  /** Refuses a call that would need what the JDK hides in one of its objects. */
  static Value refuse(Lowering lowering, Node.Call call) {
    String owner = call.method().owner();
    String advice =
        owner.startsWith("java.util.concurrent.atomic.")
                && call.method().name().matches("(?i).*(add|increment|decrement|accumulate).*")
            ? "Count in an array or in a plain field: updates such as n[0]++ lose nothing."
            : owner.endsWith("Map")
                ? "Put the values in an array that the key indexes, or sort the keys into an array and use Arrays.binarySearch."
                : owner.equals("java.util.BitSet")
                    ? "Pass its toLongArray()."
                    : "Call it before the launch, and pass the numbers that it gives.";
    return lowering.refuse(
        call.at(),
        Problem.CONSTRUCT,
        call.method().display() + " on an object of the host's",
        advice);
  }

  Value lower(Cursor cursor) {
    if (!signature.equals("hasNext[]") && !signature.equals("next[]")) {
      return lowering.refuse(at, Problem.LIBRARY_CALL, call.method().display());
    }
    return lowering.each(
        cursor.parts().get(1),
        at,
        cell -> {
          Slot slot = lowering.cells.element((Value.Cell) cell, 0);
          Value.Array numbers = host.numbers((HostObject) cursor.parts().get(0), at);
          Expr position = Lowering.as(Primitive.INT, slot.read());
          Expr more = Build.binary(Operator.LESS, position, numbers.length());
          if (signature.equals("hasNext[]")) {
            return Value.Scalar.of(more);
          }
          Value next = present(numbers, position);
          slot.write(Value.Scalar.of(Build.binary(Operator.ADD, position, Build.ONE)), at);
          return next;
        });
  }
}
