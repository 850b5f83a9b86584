package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lowers the methods of objects that have no code to read: those of Object, boxes and strings. */
final class ObjectMethods {
  static final MethodRef EQUALS =
      new MethodRef("java.lang.Object", "equals", List.of("java.lang.Object"));

  static final MethodRef BOTH_EQUAL =
      new MethodRef("java.util.Objects", "equals", List.of("java.lang.Object", "java.lang.Object"));

  private final Lowering lowering;
  private final MethodRef method;
  private final Position at;

  /** The cells whose clones share a place. With a place each, clones of clones would never end. */
  record Clones(Type type, int length) {
    static Clones of(Value.Cell cell) {
      return new Clones(cell.type(), cell.length());
    }
  }

  /** The method is the one that the call runs. */
  ObjectMethods(Lowering lowering, MethodRef method, Position at) {
    this.lowering = lowering;
    this.method = method;
    this.at = at;
  }

  Optional<Value> lower(Value receiver, List<Value> arguments) {
    String name = method.name();
    Primitive box = Boxes.content(method.owner());
    if (name.equals("<init>")
        && Set.of("java.lang.Object", "java.lang.Record", "java.lang.Number")
            .contains(method.owner())) {
      return Optional.of(Value.Token.VOID);
    } else if (box != null
        && name.equals("valueOf")
        && method.parameters().equals(List.of(box.javaName()))) {
      return Optional.of(arguments.get(0));
    } else if (receiver instanceof Value.Scalar boxed && box != null && name.endsWith("Value")) {
      return Optional.ofNullable(Boxes.primitive(name.replace("Value", "")))
          .map(type -> Value.Scalar.of(Build.convert(type, boxed.expr())));
    } else if (name.equals("getClass")
        && !(receiver instanceof Value.Closure)
        && !(receiver instanceof Value.Scalar constant && constant.type() instanceof EnumType)) {
      // A twin of an abstract type, such as ByteBuffer, does not know which the JDK would make.
      return References.className(receiver)
          .filter(type -> !type.equals(RecipeWriter.LIST))
          .filter(
              type ->
                  HostLibrary.jdkClass(type)
                      .filter(jdk -> Modifier.isAbstract(jdk.getModifiers()))
                      .isEmpty())
          .map(Value.ClassObject::new);
    } else if (name.equals("hashCode")
        && method.parameters().isEmpty()
        && References.className(receiver)
            .filter(type -> lowering.hierarchy.isSubtype(type, Record.class.getName()))
            .isPresent()) {
      return Optional.of(
          lowering.refuse(
              at,
              Problem.CONSTRUCT,
              "the implicit hashCode() of the record "
                  + References.className(receiver).orElseThrow()
                  + ", since Java does not specify its result",
              "Declare hashCode() in the record, or call Objects.hash on its components."));
    } else if (name.equals("clone") && method.owner().equals("java.lang.Object")) {
      return copy(receiver);
    } else if (receiver instanceof Value.Text
        && name.equals("equals")
        && arguments.get(0).asChoice().options().stream()
            .anyMatch(option -> option.value() instanceof HostObject)) {
      return Optional.of(
          HostLibrary.equalsText(
              lowering, lowering.host.asObject(receiver, at).orElseThrow(), arguments.get(0), at));
    } else if (receiver instanceof Value.Text && method.in(EQUALS.owner()).equals(EQUALS)) {
      Node same = new Node.Same(Calls.operand(0), Calls.operand(1), at);
      return Optional.of(
          lowering.calls.evaluate(
              same, List.of(interned(receiver), interned(arguments.get(0))), at));
    } else if (receiver instanceof Value.Text && name.equals("toString")) {
      return Optional.of(receiver);
    } else if (method.equals(EQUALS)
        && receiver instanceof HostObject object
        && !lowering.hierarchy.isSubtype(object.className(), Record.class.getName())) {
      return Optional.of(isItself(receiver, lowering.hold(arguments.get(0)).asChoice()));
    } else if (method.in(EQUALS.owner()).equals(EQUALS)) {
      return equality(receiver, box)
          .map(test -> lowering.calls.evaluate(test, List.of(receiver, arguments.get(0)), at));
    }
    return receiver instanceof Value.Text text ? ofText(text.value(), arguments) : Optional.empty();
  }

  /** Equal constant strings become one object. */
  private static Value interned(Value value) {
    if (value instanceof Value.Choice choice) {
      return new Value.Choice(
          choice.which(),
          choice.options().stream()
              .map(option -> new Value.Option(option.id(), interned(option.value())))
              .toList(),
          choice.presence());
    }
    return value instanceof Value.Text text ? new Value.Text(text.value()) : value;
  }

  /** Boxes and records have an equals of their own, so an object that has Object's is neither. */
  private Value isItself(Value receiver, Value.Choice other) {
    List<Value.Option> possible =
        other.options().stream()
            .filter(
                option ->
                    !(option.value() instanceof Value.Scalar scalar)
                        || scalar.type() instanceof EnumType)
            .toList();
    Node same = new Node.Same(Calls.operand(0), Calls.operand(1), at);
    var branches = new Branches(lowering);
    if (!possible.isEmpty()) {
      branches.add(
          other.isAny(possible),
          () ->
              lowering.calls.evaluate(
                  same, List.of(receiver, other.among(possible, other.presence())), at));
    }
    return branches.add(Build.TRUE, () -> Value.Scalar.of(Build.FALSE)).join(at);
  }

  private Optional<Value> copy(Value original) {
    if (original instanceof Value.Array array) {
      return Optional.of(lowering.allocations.copy(array, at));
    } else if (original instanceof Value.Compound object
        && !lowering.references.isInstance(object.className(), "java.lang.Cloneable")) {
      return Optional.empty();
    } else if (original instanceof Value.Cell) {
      return Optional.of(copyCell(original));
    }
    return Optional.of(original).filter(Value.Instance.class::isInstance);
  }

  /** Clones one of some cells that are alike. */
  Value copyCell(Value original) {
    var first = (Value.Cell) original.asChoice().options().get(0).value();
    int key = lowering.key(List.of(at, Clones.of(first)));
    var copy = (Value.Cell) Survivors.spare(lowering, first, key, at);
    return lowering.each(
        original,
        at,
        cell -> {
          Survivors.copy(lowering, cell, copy, at);
          return copy;
        });
  }

  /** The test, on the operands 0 and 1. */
  private Optional<Node> equality(Value receiver, @Nullable Primitive box) {
    Node self = Calls.operand(0);
    Node other = Calls.operand(1);
    var type = new ClassType(References.className(receiver).orElse(lowering.root.owner()));
    if (box == null && !lowering.hierarchy.isSubtype(type.javaName(), Record.class.getName())) {
      boolean byIdentity = Set.of("java.lang.Object", "java.lang.Enum").contains(method.owner());
      return Optional.<Node>of(new Node.Same(self, other, at)).filter(unused -> byIdentity);
    }
    Node cast = new Node.Narrow(type, other, at);
    Node test = new Node.InstanceOf(other, type, at);
    if (box != null) {
      return Optional.of(new Node.Binary(Operator.AND_THEN, test, equal(box, self, cast), at));
    }
    lowering.calls.restsOn(
        new MethodRef(type.javaName(), "equals", List.of(HostAccess.OBJECT)), at);
    for (FieldRef field : lowering.hierarchy.fields(type.javaName())) {
      test =
          new Node.Binary(
              Operator.AND_THEN,
              test,
              equal(field.type(), new Node.Field(field, self, at), new Node.Field(field, cast, at)),
              at);
    }
    return Optional.of(test);
  }

  private Node equal(Type type, Node a, Node b) {
    if (!(type instanceof Primitive primitive)) {
      return new Node.Call(BOTH_EQUAL, BOTH_EQUAL.owner(), null, List.of(a, b), false, at);
    } else if (!primitive.isFloating()) {
      return new Node.Binary(Operator.EQUAL, a, b, at);
    }
    var compare =
        new MethodRef(Boxes.name(primitive), "compare", List.of(type.javaName(), type.javaName()));
    return new Node.Binary(
        Operator.EQUAL,
        new Node.Call(compare, compare.owner(), null, List.of(a, b), false, at),
        new Node.Literal(Constant.of(0)),
        at);
  }

  private Optional<Value> ofText(String text, List<Value> arguments) {
    lowering.linker.program.keepText(text, lowering.scope.uses);
    return Optional.ofNullable(
        switch (method.name() + method.parameters()) {
          case "length[]" -> Value.Scalar.of(Build.integer(text.length()));
          case "isEmpty[]" -> Value.Scalar.of(text.isEmpty() ? Build.TRUE : Build.FALSE);
          case "hashCode[]" -> Value.Scalar.of(Build.integer(text.hashCode()));
          case "toCharArray[]" -> lowering.allocations.copy(characters(text), at);
          case "charAt[int]" -> charAt(new Value.Text(text).asChoice(), arguments.get(0));
          case "indexOf[int]" ->
              indexOf(
                  text, lowering.out.atom("wanted", Lowering.as(Primitive.INT, arguments.get(0))));
          default -> null;
        });
  }

  /**
   * The constant strings that it may be share one table, so that the code does not grow by each.
   */
  Value charAt(Value.Choice texts, Value given) {
    Expr index = Lowering.as(Primitive.INT, given);
    var all = new StringBuilder();
    Expr start = Build.ZERO;
    Expr length = Build.ZERO;
    for (Value.Option option : texts.options()) {
      String text = ((Value.Text) option.value()).value();
      lowering.linker.program.keepText(text, lowering.scope.uses);
      Expr chosen =
          option.equals(texts.options().get(0)) ? Build.TRUE : texts.isAny(List.of(option));
      start = Build.select(chosen, Build.integer(all.length()), start);
      length = Build.select(chosen, Build.integer(text.length()), length);
      all.append(text);
    }
    if (texts.options().size() == 1
        && index instanceof Expr.Literal known
        && known.value().bits() >= 0
        && known.value().bits() < all.length()) {
      return Value.Scalar.of(new Expr.Literal(Constant.of(all.charAt((int) known.value().bits()))));
    }
    Site site = lowering.site("java.lang.StringIndexOutOfBoundsException", Site.Message.INDEX, at);
    return lowering.arrays.at(
        characters(all.toString()),
        Build.offset(start, new Expr.Checked(Expr.Checked.Kind.INDEX, index, length, 1, site)),
        at);
  }

  private static Value indexOf(String text, Expr wanted) {
    Expr found = Build.integer(-1);
    for (int point : IntStream.concat(text.chars(), text.codePoints()).distinct().toArray()) {
      found =
          Build.select(
              Build.binary(Operator.EQUAL, wanted, Build.integer(point)),
              Build.integer(text.indexOf(point)),
              found);
    }
    return Value.Scalar.of(found);
  }

  private Value.Array characters(String text) {
    var table =
        (Value.Array)
            lowering.scope.input(
                "text",
                new ArrayType(Primitive.CHAR),
                Input.Source.TEXT,
                "",
                text,
                Input.Buffer.COPIED);
    return new Value.Array(
        table.type(), table.places(), table.which(), table.start(), Build.integer(text.length()));
  }
}
