package dev.kiln.processor.bytecode;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A value on the stack, as the expression that computes it. A copy is the same object. */
final class Operand {
  Node node;

  /** Null for {@code null}. An integer is an int or a long, whatever its expression's type. */
  final @Nullable Type type;

  final Position at;

  /** The variable, if the expression is one. */
  @Nullable Variable variable;

  /** Whether it is a new object whose constructor has still to run. */
  boolean unmade;

  /** What an initialiser has so far put in a new array of constant length. */
  @Nullable List<Node> elements;

  /** What has so far been appended to a new {@code StringBuilder}. */
  @Nullable List<Node> text;

  /**
   * For a compiler's table of an enum switch, and for an ordinal in it: the ordinal of each key.
   */
  @Nullable Map<Integer, Integer> ordinals;

  Operand(Node node, @Nullable Type type, Position at) {
    this.node = node;
    this.type = type instanceof Primitive primitive ? primitive.promoted() : type;
    this.at = at;
  }

  boolean isWide() {
    return type == Primitive.LONG || type == Primitive.DOUBLE;
  }

  /** Whether it is, or may well be, a boolean. */
  boolean isBit() {
    return type == Primitive.BOOLEAN || (type == Primitive.INT && Booleans.isBit(node));
  }

  /** Whether its value is the same whenever it is evaluated. */
  boolean isStable() {
    return unmade
        || (ordinals != null && type instanceof ArrayType)
        || (variable != null && variable.stores == 1)
        || node instanceof Node.Literal
        || node instanceof Node.Text
        || node instanceof Node.Null
        || node instanceof Node.Self;
  }

  /** The expression where that type is needed. */
  Node as(@Nullable Type wanted) {
    if (elements != null && !elements.isEmpty() && node instanceof Node.NewArray array) {
      fillTo(Objects.requireNonNull(literal(array.lengths().get(0))));
      return new Node.ArrayLiteral(array.type(), List.copyOf(elements), at);
    } else if (wanted == Primitive.BOOLEAN) {
      return type == Primitive.BOOLEAN ? node : Booleans.fromInt(node, at);
    }
    return type == Primitive.BOOLEAN ? Booleans.toInt(node, at) : node;
  }

  /** The expression as the JVM sees it, where a boolean is an int. */
  Node value() {
    return as(null);
  }

  /** Takes an element into a new array's initialiser, if it comes after those that it has. */
  boolean initialise(Operand index, Operand element) {
    if (elements == null || !(node instanceof Node.NewArray array)) {
      return false;
    }
    Integer place = literal(index.node);
    Integer length = literal(array.lengths().get(0));
    if (place == null || length == null || place < elements.size() || place >= length) {
      return false;
    }
    fillTo(place);
    elements.add(element.as(array.type().element()));
    return true;
  }

  /** Eclipse's compiler leaves out the zeros. */
  private void fillTo(int length) {
    List<Node> filled = Objects.requireNonNullElse(elements, new ArrayList<>());
    while (filled.size() < length) {
      filled.add(
          ((Node.NewArray) node).type().element() instanceof Primitive primitive
              ? new Node.Literal(new Constant(primitive, 0))
              : new Node.Null());
    }
  }

  private static @Nullable Integer literal(Node node) {
    return node instanceof Node.Literal literal
        ? Integer.valueOf((int) literal.value().bits())
        : null;
  }
}
