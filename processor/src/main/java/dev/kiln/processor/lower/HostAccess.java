package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Route;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Local;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers uses of the fields, the elements and the classes of the host's objects. An object at a
 * fixed route gives plain inputs, which cost nothing. One that is reached through an index or round
 * a cycle is a number, and so is any whose field the kernel assigns. Its inputs are columns.
 */
final class HostAccess {
  static final String OBJECT = ClassType.OBJECT.javaName();
  static final String OBJECTS = OBJECT + "[]";

  private static final String STORE = "java.lang.ArrayStoreException";

  final HostFacts facts;
  final HostCaches caches;
  final HostBytes bytes;
  final HostChanges changes;

  private final Lowering lowering;

  /** The classes that have objects at fixed routes in this attempt. */
  private final Set<String> fixed = new HashSet<>();

  HostAccess(Lowering lowering) {
    this.lowering = lowering;
    facts = lowering.scope.attempts.host;
    caches = new HostCaches(lowering);
    bytes = new HostBytes(lowering);
    changes = new HostChanges(lowering, facts);
  }

  /** Whether the host's values of a type are objects to a kernel, and no inputs of their own. */
  static boolean isObject(Type type) {
    return (type instanceof ArrayType array ? array.leaf() : type) instanceof ClassType;
  }

  /** An argument, given the input that says whether it is null. */
  Value argument(int number, Local parameter, Value input) {
    Route route = Route.root(Route.Step.ARGUMENT, parameter.name(), String.valueOf(number));
    return at(route, parameter.type().javaName(), input.presence(), lowering.frame.method.at());
  }

  Value ofStatic(FieldRef field, Position at) {
    noteInitialiser(field);
    return at(Route.root(Route.Step.STATIC, field.owner(), field.name()), field.type(), at);
  }

  /** The same as an object of the host's, if the host has it. It is no choice and not null. */
  Optional<HostObject> asObject(Value value, Position at) {
    if (value instanceof Value.Text text) {
      lowering.linker.program.keepText(text.value(), lowering.scope.uses);
      return Optional.of(
          new HostObject(
              Route.root(Route.Step.TEXT, "", text.value()), text.className(), List.of()));
    } else if (value instanceof Value.ClassObject type) {
      return Optional.of(
          new HostObject(
              Route.root(Route.Step.CLASS, type.name(), ""), type.className(), List.of()));
    } else if (value.equals(Value.Token.RECEIVER)) {
      return Optional.of(
          new HostObject(
              Route.root(Route.Step.RECEIVER, "", ""), lowering.root.owner(), List.of()));
    } else if (value instanceof Value.Scalar constant && constant.type() instanceof EnumType type) {
      lowering.scope.enums.add(type);
      lowering.preconditions.initialise(type.javaName(), new ArrayList<>(), at);
      Expr ordinal = lowering.present(type, constant, at);
      if (ordinal instanceof Expr.Literal known) {
        Route route =
            Route.root(
                Route.Step.STATIC,
                type.javaName(),
                type.constants().get((int) known.value().bits()));
        return Optional.of(new HostObject(route, type.javaName(), List.of()));
      }
      var all =
          new HostObject(Route.root(Route.Step.CONSTANTS, type.javaName(), ""), OBJECTS, List.of());
      // Callers evaluate this before they test for null.
      Expr held = lowering.out.hold(ordinal);
      Expr index = Build.select(Preconditions.notNegative(held), held, Build.ZERO);
      Expr number =
          Lowering.as(Primitive.INT, lowering.arrays.element(numbers(all, at), index, at));
      return Optional.of(
          HostObject.numbered(type.javaName(), lowering.out.name("constant", number)));
    }
    return value instanceof HostObject object ? Optional.of(object) : Optional.empty();
  }

  boolean isWritten(FieldRef field) {
    return facts.written.contains(column(field));
  }

  static Route column(FieldRef field) {
    return Route.POOL.then(Route.Step.FIELD, field.owner(), field.name());
  }

  Value read(HostObject object, FieldRef field, Position at) {
    return caches
        .read(field)
        .orElseGet(() -> load(isWritten(field) ? numbered(object) : object, field, at));
  }

  /** What a field holds when the launch starts, unless the kernel writes its column. */
  Value load(HostObject object, FieldRef field, Position at) {
    Optional<Route> getter = HostLibrary.getter(object, field);
    if (getter.isEmpty() && isHidden(field)) {
      return refuseHidden(field, at);
    } else if (!field.via().equals(field.owner())) {
      lowering.scope.members.add(new Links.Member(field.via(), field.owner(), field.name(), null));
    }
    Type type = field.type();
    Route route = getter.orElse(object.route().then(Route.Step.FIELD, field.owner(), field.name()));
    if (!isObject(type)) {
      return ask(object, route, type, at);
    }
    noteInitialiser(field);
    return object.isNumbered() || repeats(route)
        ? withNumber(type.javaName(), scalar(object, numberOf(route), Primitive.INT), at)
        : at(route, type, at);
  }

  void write(HostObject object, FieldRef field, Value value, Position at) {
    if (isHidden(field)) {
      refuseHidden(field, at);
    } else if (!caches.write(object, field, value, at)) {
      lowering.scope.relearn |= facts.written.add(column(field));
      store(object, column(field), field.type(), value, at);
    }
  }

  /** Sets an object's element of a field's column. */
  void store(HostObject object, Route field, Type type, Value value, Position at) {
    if (!type.isValue() && !(type instanceof ClassType || isObject(type))) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "an assignment of an array or an image to a field of the host's",
          "Copy the elements.");
      return;
    }
    Value.Scalar stored =
        type.isValue() ? lowering.stored(type, value, at) : numberToStore(value, at);
    var column =
        (Value.Array) input(type.isValue() ? field : numberOf(field), new ArrayType(stored.type()));
    lowering.arrays.store(column, number(object), stored, at);
  }

  private Value.Scalar numberToStore(Value value, Position at) {
    Value.Choice choice = lowering.hold(value).asChoice();
    Expr number = Build.ZERO;
    for (Value.Option option : choice.options()) {
      Optional<HostObject> object =
          References.isJoined(option.value()) ? Optional.empty() : asValue(option.value(), at);
      if (object.isPresent()) {
        number = Build.select(choice.isAny(List.of(option)), number(object.get()), number);
      } else if (!option.value().equals(Value.Token.BROKEN)) {
        lowering.refuse(
            at,
            Problem.CONSTRUCT,
            "a new object or a box outside the work-item that made it",
            "Assign the fields of an object that the host has made, or store a record of numbers in a field or an array of that type.");
      }
    }
    return Value.Scalar.of(Build.select(choice.presence().test(), number, Build.ZERO));
  }

  Value element(HostObject array, Expr index, Position at) {
    Expr number =
        Lowering.as(Primitive.INT, lowering.arrays.element(numbers(array, at), index, at));
    return withNumber(elementClass(array), number, at);
  }

  void setElement(HostObject given, Expr index, Value value, Position at) {
    var array = (HostObject) lowering.hold(given);
    Expr position = lowering.out.hold(index);
    Value held = lowering.hold(value);
    Value.Array numbers = numbers(array, at);
    Expr checked = lowering.arrays.checked(numbers, position, 1, at);
    String element = elementClass(array);
    lowering.out.emit(new Stmt.Evaluate(checked));
    Expr number =
        lowering.out.atom(
            "stored",
            numberToStore(lowering.references.cast(new ClassType(element), held, STORE, at), at)
                .expr());
    if (!isFinal(element)) {
      // The array may be of a subclass.
      Expr fits =
          Build.binary(
              Operator.AND,
              scalar(array, array.route().then(Route.Step.COMPONENT, OBJECTS, ""), Primitive.LONG),
              scalar(
                  HostObject.numbered(OBJECT, number),
                  Route.POOL.then(Route.Step.FITS, OBJECT, ""),
                  Primitive.LONG));
      lowering.out.emit(
          Build.when(
              Build.binary(
                  Operator.AND_THEN,
                  Build.binary(Operator.NOT_EQUAL, number, Build.ZERO),
                  Build.binary(Operator.EQUAL, fits, Build.zero(Primitive.LONG))),
              new Stmt.Fault(
                  lowering.site(STORE, "The array is of a narrower class than this " + element, at),
                  Build.ZERO,
                  Build.ZERO)));
    }
    lowering.arrays.store(numbers, checked, Value.Scalar.of(number), at);
  }

  private static String elementClass(HostObject array) {
    return array.className().endsWith("[]") ? array.className().replaceFirst("..$", "") : OBJECT;
  }

  /** The numbers of the objects in an array or a collection. */
  Value.Array numbers(HostObject all, Position at) {
    String owner =
        lowering.hierarchy.isSubtype(all.className(), HostLibrary.COLLECTION)
            ? HostLibrary.COLLECTION
            : OBJECTS;
    return (Value.Array)
        ask(all, all.route().then(Route.Step.NUMBERS, owner, ""), new ArrayType(Primitive.INT), at);
  }

  Expr isA(HostObject object, String className) {
    Hierarchy hierarchy = lowering.hierarchy;
    if (hierarchy.isSubtype(object.className(), className)) {
      return Build.TRUE;
    } else if (!hierarchy.isSubtype(className, object.className())
        && (isFinal(className) || isFinal(object.className()))) {
      return Build.FALSE;
    }
    return scalar(
        object, object.route().then(Route.Step.INSTANCE, className, ""), Primitive.BOOLEAN);
  }

  boolean isFinal(String className) {
    boolean isFinal =
        lowering
            .hierarchy
            .model(className)
            .filter(model -> model.kind() == ClassModel.Kind.FINAL)
            .isPresent();
    // Only a class with a name can be extended.
    if (isFinal && !Deferred.isJdk(className) && !className.matches(".*\\$\\d.*")) {
      lowering.scope.uses.put(className + " final", "");
    }
    return isFinal;
  }

  /**
   * An object that is known to be an instance of a class. A device may have that class's values.
   */
  Value narrow(HostObject object, String className, Position at) {
    String known =
        lowering.hierarchy.isSubtype(object.className(), className)
            ? object.className()
            : className;
    Type type = typeOf(known);
    if (isObject(type)) {
      return object.as(known);
    }
    Value value = ask(object, object.route().then(Route.Step.VALUE, known, ""), type, at, false);
    return value instanceof Value.Scalar scalar ? new Value.Scalar(scalar.expr(), type) : value;
  }

  /** The same for some options of a choice, which are not all the host's. */
  Value narrow(
      Value.Choice choice,
      List<Value.Option> options,
      String className,
      Presence presence,
      Position at) {
    Function<Value.Option, Value> narrowed =
        option ->
            option.value() instanceof HostObject object
                ? narrow(object, className, at)
                : option.value();
    if (options.size() == 1) {
      return nullable(narrowed.apply(options.get(0)), presence);
    }
    // Their shapes change, and with them the numbers that tell them apart.
    var branches = new Branches(lowering);
    options.forEach(
        option -> branches.add(choice.isAny(List.of(option)), () -> narrowed.apply(option)));
    return nullable(branches.join(at), presence);
  }

  private static Value nullable(Value value, Presence presence) {
    return value instanceof Value.Choice choice
        ? new Value.Choice(choice.which(), choice.options(), presence)
        : value.equals(Value.Token.BROKEN) ? value : Value.nullable(value, presence);
  }

  private Type typeOf(String className) {
    if (className.endsWith("[]")) {
      String element = className.replaceFirst("..$", "");
      Primitive primitive = Boxes.primitive(element);
      return new ArrayType(
          primitive != null
              ? primitive
              : Boxes.content(element) != null ? new ClassType(element) : typeOf(element));
    }
    Primitive boxed = Boxes.content(className);
    return boxed != null
        ? boxed
        : lowering
            .hierarchy
            .model(className)
            .map(ClassModel::type)
            .filter(Type::isValue)
            .orElse(new ClassType(className));
  }

  /**
   * Whether two values that are no choices and not null are one object; one of them is the host's.
   */
  Expr identical(Value a, Value b, Position at) {
    if (Stream.of(a, b)
        .anyMatch(
            v ->
                v instanceof Value.Array
                    || (v instanceof Value.Scalar s && !(s.type() instanceof EnumType)))) {
      return lowering.references.refuseIdentity(
          "a record of values, a box or an array of the host's", at);
    }
    return a.equals(b)
        ? Build.TRUE
        : asValue(a, at)
            .flatMap(
                x -> asValue(b, at).map(y -> Build.binary(Operator.EQUAL, number(x), number(y))))
            .orElse(Build.FALSE);
  }

  /** In Java each work-item of an Aparapi class runs on a clone, which the host does not have. */
  private Optional<HostObject> asValue(Value value, Position at) {
    if (lowering.scope.aparapi != null && value.equals(Value.Token.RECEIVER)) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "the identity of this in an Aparapi class, whose work-items run on clones",
          "Compare or store a number that tells the kernels apart.");
    }
    return asObject(value, at);
  }

  Expr number(HostObject object) {
    return object.isNumbered()
        ? Lowering.as(Primitive.INT, object.parts().get(0))
        : scalar(object, numberOf(object.route()), Primitive.INT);
  }

  /** Null unless the memory comes from the host's objects. */
  @Nullable Route route(Memory memory) {
    return memory.input() < 0 ? null : lowering.scope.inputs.get(memory.input()).route();
  }

  static Route numberOf(Route route) {
    return route.then(Route.Step.NUMBER, "", "");
  }

  private HostObject numbered(HostObject object) {
    return HostObject.numbered(object.className(), number(object));
  }

  /** The object with a number, which may be that of null. */
  Value withNumber(String className, Expr given, Position at) {
    if (!className.startsWith("java.") && !className.endsWith("[]")) {
      lowering.scope.relearn |= facts.numbered.add(className) && fixed.contains(className);
    }
    Expr number =
        lowering.out.atom(className.replaceAll(".*[.$]|\\W", "").toLowerCase(Locale.ROOT), given);
    var presence = new Presence(Build.binary(Operator.NOT_EQUAL, number, Build.ZERO), false, null);
    return nullable(narrow(HostObject.numbered(className, number), className, at), presence);
  }

  private Value at(Route route, Type type, Position at) {
    return at(
        route,
        type.javaName(),
        lowering.preconditions.ofInput(input(route, ClassType.OBJECT)).presence(),
        at);
  }

  private Value at(Route route, String className, Presence presence, Position at) {
    var object = new HostObject(route, className, List.of());
    fixed.add(className);
    boolean joins = facts.numbered.contains(className) && isObject(typeOf(className));
    return nullable(narrow(joins ? numbered(object) : object, className, at), presence);
  }

  /** A route that comes to one field again might go on for ever. */
  private static boolean repeats(Route route) {
    for (Route earlier = route.from(); earlier != null; earlier = earlier.from()) {
      if (earlier.owner().equals(route.owner()) && earlier.member().equals(route.member())) {
        return true;
      }
    }
    return false;
  }

  /** A primitive at the end of a route that goes on from an object's own. */
  Expr scalar(HostObject object, Route route, Primitive type) {
    return object.isNumbered()
        ? Lowering.as(
            type,
            lowering.arrays.at(
                (Value.Array) input(route, new ArrayType(type)),
                number(object),
                lowering.frame.here))
        : Lowering.as(type, input(route, type));
  }

  /** The same for any type that an input can have. */
  Value ask(HostObject object, Route route, Type type, Position at) {
    return ask(object, route, type, at, true);
  }

  private Value ask(HostObject object, Route route, Type type, Position at, boolean mayBeNull) {
    if (type.isHandle()) {
      return lowering.refuse(at, Problem.IMAGE_VALUE, "take one from another object");
    } else if (type instanceof ArrayType array
        && array.dimensions() > (object.isNumbered() ? 2 : 3)) {
      return lowering.refuse(
          at,
          Problem.TYPE,
          "array of more than three dimensions, of which a list of objects is one");
    } else if (object.isNumbered()) {
      return lowering.arrays.at(
          (Value.Array) input(route, new ArrayType(type)), number(object), at);
    }
    return mayBeNull ? lowering.preconditions.ofInput(input(route, type)) : input(route, type);
  }

  private Value input(Route route, Type type) {
    lowering.scope.input(Route.POOL, ClassType.OBJECT);
    return lowering.scope.input(route, type);
  }

  private void noteInitialiser(FieldRef field) {
    // A call that was lowered before must offer these too.
    lowering.scope.relearn |=
        facts.made.addAll(lowering.linker.program.madeFor(field))
            && lowering.scope.inputs.stream()
                .anyMatch(
                    input -> input.route() != null && input.route().step() == Route.Step.CHOICE);
  }

  private Value refuseHidden(FieldRef field, Position at) {
    return lowering.refuse(
        at,
        Problem.CONSTRUCT,
        "the inside of a " + field.owner() + " of the host's, which the JDK hides",
        "Pass the numbers that it needs, or make the object in the kernel.");
  }

  private static boolean isHidden(FieldRef field) {
    return HostLibrary.jdkClass(field.owner())
        .filter(
            type ->
                Arrays.stream(type.getFields()).noneMatch(f -> f.getName().equals(field.name())))
        .isPresent();
  }
}
