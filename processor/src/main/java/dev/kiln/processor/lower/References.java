package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lowers what can be asked of any reference: whether it is null, its class and its identity. */
final class References {
  /** For a cast that only Kiln needs. Java would go on, so no catch may see it. */
  private static final String POLLUTED = "java.lang.IllegalArgumentException";

  private final Lowering lowering;

  References(Lowering lowering) {
    this.lowering = lowering;
  }

  /** The class of a value that is no choice; empty if only the host knows it. */
  static Optional<String> className(Value value) {
    if (value instanceof Value.Scalar scalar) {
      return Optional.of(
          scalar.type() instanceof Primitive type ? Boxes.name(type) : scalar.type().javaName());
    } else if (value instanceof Value.Array array) {
      return Optional.of(array.type().javaName());
    } else if (value instanceof Value.Peers peers) {
      return Optional.of(peers.whole() ? "dev.kiln.WorkItem" : "dev.kiln.Subgroup");
    } else if (value instanceof Value.Handle handle) {
      return Optional.of(handle.input().type().javaName());
    }
    return value instanceof Value.Compound object
        ? Optional.of(object.className())
        : Optional.empty();
  }

  /** Whether it is not null. */
  Expr isPresent(Value value) {
    Value.Choice choice = value.asChoice();
    if (choice.options().stream()
        .anyMatch(option -> option.value() instanceof Deferred deferred && !deferred.known())) {
      Deferred.refuse(lowering, lowering.frame.here);
    }
    return and(
        choice.presence().test(),
        any(
            choice,
            option ->
                option instanceof Value.Array array
                    ? lowering.preconditions.presence(array).test()
                    : Build.TRUE));
  }

  /** Unlike a value's own, it counts the null arrays of the host's. */
  Presence presence(Value value) {
    return value.asChoice().options().stream().anyMatch(each -> each.value() instanceof Value.Array)
        ? new Presence(isPresent(value), value.presence().fromHost(), null)
        : value.presence();
  }

  Value instanceOf(Node.InstanceOf node) {
    Value value = lowering.hold(lowering.value(node.value()));
    // A class file can make a lambda serializable without saying so in its type.
    if (node.type().javaName().equals("java.io.Serializable")
        && value.asChoice().options().stream()
            .anyMatch(option -> option.value() instanceof Value.Closure)) {
      return lowering.refuse(
          node.at(),
          Problem.CONSTRUCT,
          "a test of a lambda for Serializable",
          "Test for its functional interface.");
    }
    // One marker stands for both Peers and Subgroup, and a work-item is only the first.
    if (node.type() == Marker.PEERS
        && value.asChoice().options().stream()
            .anyMatch(option -> option.value() instanceof Value.Peers peers && peers.whole())) {
      return lowering.refuse(
          node.at(),
          Problem.CONSTRUCT,
          "a test of a work-item for Subgroup or Peers",
          "Test for WorkItem.");
    }
    return value.equals(Value.Token.BROKEN)
        ? value
        : Value.Scalar.of(
            and(
                isPresent(value),
                any(value.asChoice(), option -> isA(option, node.type(), node.at()))));
  }

  /** Whether a value that is no choice, and not null, has a type. */
  Expr isA(Value value, Type type, Position at) {
    if (value instanceof HostObject object) {
      return lowering.host.isA(object, type.javaName());
    } else if (value instanceof Value.Peers peers && type instanceof Marker) {
      return type == Marker.PEERS || (type == Marker.WORK_ITEM && peers.whole())
          ? Build.TRUE
          : Build.FALSE;
    }
    Optional<String> name = className(value);
    if (name.isEmpty() && !isRootA(type)) {
      lowering.refuse(
          at,
          Problem.CONSTRUCT,
          "the class of its own object",
          "Call a method that the subclass overrides.");
    }
    return name.isEmpty() || isInstance(name.get(), type.javaName()) ? Build.TRUE : Build.FALSE;
  }

  /** A type test that the build decides. A launch checks that the classes still agree with it. */
  boolean isInstance(String className, String of) {
    if (className.endsWith("[]") && of.endsWith("[]")) {
      isInstance(className.replaceFirst("..$", ""), of.replaceFirst("..$", ""));
    }
    boolean answer = lowering.hierarchy.isSubtype(className, of);
    // The number of a local class may change from one build to the next.
    if (!Deferred.isJdk(className)
        && !className.equals(of)
        && lowering.hierarchy.model(className).isPresent()
        && lowering.hierarchy.model(of).isPresent()
        && !(className + of).matches(".*\\$\\d.*")) {
      lowering.scope.uses.put(className + " " + of, String.valueOf(answer));
      String home = lowering.root.owner().replaceFirst("[^.]*$", "");
      for (String name : List.of(className, of)) {
        if (!Deferred.isJdk(name) && !name.replaceFirst("[^.]*$", "").equals(home)) {
          lowering.scope.uses.put(name + " ", ""); // Shading may move it.
        }
      }
    }
    return answer;
  }

  private boolean isRootA(Type type) {
    return lowering.hierarchy.isSubtype(lowering.root.owner(), type.javaName());
  }

  Value cast(Node.Downcast node) {
    Value value = lowering.value(node.value());
    boolean exact =
        node.type().equals(node.promised())
            || (!value.equals(Value.Token.BROKEN)
                && value.asChoice().options().stream()
                    .map(Value.Option::value)
                    .noneMatch(each -> each instanceof HostObject || each instanceof Deferred));
    Value cast = unerased(node.type(), value, node.at());
    return exact || lowering.dead ? cast : cast(node.promised(), cast, POLLUTED, node.at());
  }

  /** The same value, which faults with that exception unless it is null or has the type. */
  Value cast(Type type, Value given, String exception, Position at) {
    if (given instanceof Deferred deferred && !deferred.known()) {
      return deferred.as(type.javaName());
    } else if (given.equals(Value.Token.BROKEN)
        || type.equals(ClassType.OBJECT)
        || given.asChoice().options().stream()
            .allMatch(option -> isA(option.value(), type, at).equals(Build.TRUE))) {
      return given;
    }
    Value value = lowering.hold(given);
    Value.Choice choice = value.asChoice();
    for (Value.Option option : choice.options()) {
      Expr wrong =
          and(
              and(isPresent(value), choice.isAny(List.of(option))),
              Build.invert(isA(option.value(), type, at)));
      if (!wrong.equals(Build.FALSE)) {
        // Only the host knows which subclass one of its objects has.
        boolean exact = !(option.value() instanceof HostObject);
        String name = (exact ? "" : "an instance of ") + className(option.value()).orElse("");
        String message =
            exception.endsWith("ArrayStoreException")
                ? name
                : (exact ? "class " : "") + name + " cannot be cast to class " + type.javaName();
        if (exception.equals(POLLUTED)) {
          lowering.refuseWhen(
              wrong,
              "An unchecked cast has put an object of another class where generics promise a "
                  + type.javaName()
                  + ". Declare a type argument that all the objects have",
              at);
        } else {
          lowering.out.emit(
              Build.when(
                  wrong,
                  new Stmt.Fault(lowering.site(exception, message, at), Build.ZERO, Build.ZERO)));
        }
        lowering.dead |= wrong.equals(Build.TRUE);
      }
    }
    // A null array of the host's passes any cast, and its option may be dropped.
    boolean dropsArray =
        choice.options().stream()
            .map(Value.Option::value)
            .anyMatch(
                each -> each instanceof Value.Array && isA(each, type, at).equals(Build.FALSE));
    return narrow(type, value, dropsArray ? presence(value) : value.presence(), at);
  }

  /** The cast that Java adds where a value comes out of generic code. */
  Value unerased(Type type, Value value, Position at) {
    return type instanceof Primitive || type.equals(ClassType.OBJECT)
        ? value
        : cast(type, value, "java.lang.ClassCastException", at);
  }

  /** A value that is known to have a type, unless it is null. */
  Value narrow(Type type, Value value, Presence presence, Position at) {
    if (value.equals(Value.Token.BROKEN)) {
      return value;
    }
    Value.Choice choice = value.asChoice();
    List<Value.Option> fitting =
        choice.options().stream()
            .filter(option -> !isA(option.value(), type, at).equals(Build.FALSE))
            .toList();
    if (fitting.stream().anyMatch(option -> option.value() instanceof HostObject)) {
      return lowering.host.narrow(choice, fitting, type.javaName(), presence, at);
    }
    return fitting.isEmpty() ? Value.nothing() : choice.among(fitting, presence);
  }

  Value same(Node.Same node) {
    List<Value> both = lowering.values(List.of(node.left(), node.right()));
    if (both.contains(Value.Token.BROKEN)) {
      return Value.Token.BROKEN;
    } else if (!both.stream()
        .allMatch(value -> value instanceof Value.Scalar && value.presence().isCertain())) {
      both.replaceAll(lowering::hold);
    }
    Expr left = isPresent(both.get(0));
    Expr right = isPresent(both.get(1));
    Expr same =
        any(
            both.get(0).asChoice(),
            a -> any(both.get(1).asChoice(), b -> identical(a, b, node.at())));
    return Value.Scalar.of(
        or(and(and(left, right), same), and(Build.invert(left), Build.invert(right))));
  }

  /** Like {@code ==}, but false for nulls, and for values that are sure to equal themselves. */
  Expr isOneObject(Value left, Value right, Position at) {
    Expr same = any(left.asChoice(), a -> any(right.asChoice(), b -> isOneObjectOf(a, b, at)));
    return same.equals(Build.FALSE) ? same : and(and(isPresent(left), isPresent(right)), same);
  }

  private Expr isOneObjectOf(Value a, Value b, Position at) {
    if (!mayDenyItself(a) || !mayDenyItself(b)) {
      return Build.FALSE;
    }
    boolean mayMeet =
        className(a).equals(className(b)) || a instanceof HostObject || b instanceof HostObject;
    Optional<String> record =
        Stream.of(a, b)
            .flatMap(value -> className(value).flatMap(lowering.hierarchy::model).stream())
            .filter(model -> mayMeet && model.type() instanceof RecordType)
            .map(ClassModel::name)
            .findFirst();
    return record.isEmpty()
        ? identical(a, b, at)
        : Lowering.as(
            Primitive.BOOLEAN,
            lowering.refuse(
                at,
                Problem.CONSTRUCT,
                "the identity of the record "
                    + record.get()
                    + ", which Objects.equals, and so a list's or a record's equals, tests before"
                    + " the equals that it declares",
                "Call that equals directly, or make the record a class."));
  }

  /** Whether it may have a user's equals, such as one that compares a NaN with {@code ==}. */
  private boolean mayDenyItself(Value value) {
    String name = className(value).orElse("");
    if (lowering.hierarchy.isSubtype(name, Record.class.getName()) && !Deferred.isJdk(name)) {
      return lowering
          .hierarchy
          .dispatch(name, ObjectMethods.EQUALS)
          .filter(equals -> equals.owner().equals(name))
          .isPresent();
    } else if (value instanceof HostObject) {
      return !Deferred.isJdk(name) || !lowering.host.isFinal(name);
    }
    return (value instanceof Value.Cell || value instanceof Value.Instance)
        && !Deferred.isJdk(name)
        && !isValueBased(value);
  }

  private Expr identical(Value a, Value b, Position at) {
    if (a instanceof Deferred || b instanceof Deferred) {
      return Lowering.as(Primitive.BOOLEAN, Deferred.refuse(lowering, at));
    } else if (isValueBased(a) || isValueBased(b)) {
      return refuseIdentity("a date, a time, a list or an Optional that it has made", at);
    } else if (isJoined(a) || isJoined(b)) {
      return refuseIdentity("a string that + has made", at);
    } else if (a instanceof HostObject || b instanceof HostObject) {
      return lowering.host.identical(a, b, at);
    } else if (!className(a).equals(className(b))
        && (!(a instanceof Value.Closure) || b instanceof Value.Scalar)) {
      return Build.FALSE;
    } else if (a instanceof Value.Scalar x
        && x.type() instanceof EnumType
        && b instanceof Value.Scalar y) {
      return Build.binary(Operator.EQUAL, x.expr(), y.expr());
    } else if (a instanceof Value.Array x && b instanceof Value.Array y && (isOwn(x) || isOwn(y))) {
      if (x.places().stream().anyMatch(place -> y.places().contains(place) && mayBeEmpty(place))) {
        return refuseIdentity("the rows of a new array that may have no elements", at);
      }
      return and(
          Build.binary(Operator.EQUAL, x.which(), y.which()),
          Build.binary(Operator.EQUAL, x.start(), y.start()));
    } else if (a instanceof Value.Instance object && !object.model().type().isValue()) {
      lowering.objects.needsIdentity(object.className());
    } else if (!(a instanceof Value.Fixed
        || a instanceof Value.Token
        || a instanceof Value.Peers)) {
      return refuseIdentity("a record of values, a box, a lambda or an array of the host's", at);
    }
    return a.equals(b) ? Build.TRUE : Build.FALSE;
  }

  Expr refuseIdentity(String of, Position at) {
    MethodRef within = lowering.frame.method.ref();
    String advice =
        within.owner().equals("java.util.Objects") && within.name().equals("compare")
            ? "Objects.compare asks for it. Call the comparator directly."
            : "Use equals, or compare the elements.";
    return Lowering.as(
        Primitive.BOOLEAN, lowering.refuse(at, Problem.CONSTRUCT, "the identity of " + of, advice));
  }

  static boolean isJoined(Value value) {
    return value instanceof Value.Text text && text.joined();
  }

  /** Rows are told apart by where they start, and empty ones all start at one place. */
  private static boolean mayBeEmpty(Place place) {
    return place.depth() > 0
        && !(place.elements() instanceof Expr.Literal size && size.value().bits() > 0);
  }

  /** The JDK may share such objects where Kiln's twins make new ones. */
  private static boolean isValueBased(Value value) {
    return (value instanceof Value.Instance || value instanceof Value.Cell)
        && ((Value.Compound) value)
            .className()
            .matches("java\\.(time\\.|util\\.Optional)\\w*|" + RecipeWriter.LIST);
  }

  private static boolean isOwn(Value.Array array) {
    return array.places().stream().noneMatch(place -> place.memory().isBuffer());
  }

  /** A test of whichever option a choice is. */
  private static Expr any(Value.Choice choice, Function<Value, Expr> test) {
    Map<Expr, List<Value.Option>> byTest = new LinkedHashMap<>();
    choice
        .options()
        .forEach(
            option ->
                byTest
                    .computeIfAbsent(test.apply(option.value()), unused -> new ArrayList<>())
                    .add(option));
    return byTest.entrySet().stream()
        .map(group -> and(choice.isAny(group.getValue()), group.getKey()))
        .reduce(Build.FALSE, References::or);
  }

  /** Of tests that cannot fault. */
  private static Expr and(Expr a, Expr b) {
    return b instanceof Expr.Literal
        ? Build.binary(Operator.AND_THEN, b, a)
        : Build.binary(Operator.AND_THEN, a, b);
  }

  private static Expr or(Expr a, Expr b) {
    return b instanceof Expr.Literal
        ? Build.binary(Operator.OR_ELSE, b, a)
        : Build.binary(Operator.OR_ELSE, a, b);
  }
}
