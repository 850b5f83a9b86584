package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;

/** Lowers assignments, in Java's order: the array, the index, the old value, the right side. */
final class Assignments {
  private final Lowering lowering;

  Assignments(Lowering lowering) {
    this.lowering = lowering;
  }

  Value assign(Node.Assign node, boolean used) {
    if (node.target() instanceof Node.Name name) {
      Slot slot = lowering.frame.slots.get(name.local().number());
      Value value = lowering.value(node.value());
      if (slot == null) {
        return Value.Token.BROKEN;
      }
      slot.write(value, node.at());
      return slot.read();
    } else if (!(node.target() instanceof Node.Element)) {
      return refuse(node.target(), node.value());
    }
    Node.Element element = (Node.Element) node.target();
    List<Value> parts = target(element);
    lowering.append(parts, () -> lowering.value(node.value()));
    if (!(parts.get(0) instanceof Value.Array array)) {
      return Value.Token.BROKEN;
    } else if (array.type().element() instanceof ArrayType) {
      return lowering.refuse(node.at(), Problem.ROW_WRITE);
    }
    Type type = array.type().element();
    Expr index = Lowering.as(Primitive.INT, parts.get(1));
    Value.Scalar value = Lowering.typed(type, lowering.checked(type, parts.get(2), node.at()));
    if (used) {
      value = new Value.Scalar(lowering.out.atom("value", value.expr()), type, value.presence());
    }
    lowering.arrays.store(
        array, lowering.arrays.checked(array, index, 1, element.at()), value, node.at());
    return value;
  }

  Value update(Node.Update node, boolean used) {
    if (node.target() instanceof Node.Name name) {
      Slot slot = lowering.frame.slots.get(name.local().number());
      if (slot == null) {
        return Value.Token.BROKEN;
      }
      List<Value> parts =
          new ArrayList<>(
              List.of(used && node.postfix() ? lowering.hold(slot.read()) : slot.read()));
      lowering.append(parts, () -> lowering.value(node.value()));
      slot.write(
          lowering.expressions.operate(node.operator(), parts.get(0), parts.get(1), node.at()),
          node.at());
      return node.postfix() ? parts.get(0) : slot.read();
    }
    return node.target() instanceof Node.Element element
        ? updateElement(node, element, used)
        : refuse(node.target(), node.value());
  }

  private Value updateElement(Node.Update node, Node.Element element, boolean used) {
    List<Value> parts = target(element);
    Emitter.Captured<Value> right = lowering.out.capture(() -> lowering.value(node.value()));
    boolean disturbed = !right.statements().isEmpty();
    if (disturbed) {
      parts.replaceAll(lowering::hold);
    }
    if (!(parts.get(0) instanceof Value.Array array)) {
      return Value.Token.BROKEN;
    }
    Type type = array.type().element();
    Expr index = Lowering.as(Primitive.INT, parts.get(1));
    Expr checked = lowering.arrays.checked(array, index, 1, element.at());
    Value old = lowering.arrays.at(array, checked, element.at());
    old = disturbed || (used && node.postfix()) ? lowering.hold(old) : old;
    lowering.out.emitAll(right.statements());
    Expr value =
        Lowering.as(
            type, lowering.expressions.operate(node.operator(), old, right.value(), node.at()));
    value = used && !node.postfix() ? lowering.out.atom("value", value) : value;
    lowering.arrays.store(array, checked, Value.Scalar.of(value), node.at());
    return node.postfix() ? old : new Value.Scalar(value, type);
  }

  /** The array and the index. The index may be evaluated late or twice, so it reads no memory. */
  private List<Value> target(Node.Element element) {
    List<Value> parts = lowering.values(List.of(element.array(), element.index()));
    Expr index = Lowering.as(Primitive.INT, parts.get(1));
    if (index.any(e -> e instanceof Expr.Load || e instanceof Expr.Checked)) {
      parts.set(1, Value.Scalar.of(lowering.out.name("index", index)));
    }
    return parts;
  }

  private Value refuse(Node target, Node value) {
    if (target instanceof Node.Field field) {
      lowering.refuse(field.at(), Problem.FIELD_WRITE, "the field " + field.field().name());
    } else {
      lowering.value(target);
    }
    lowering.value(value);
    return Value.Token.BROKEN;
  }
}
