package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Emitter;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Lowers assignments, in Java's order: the array, the index, the old value, the right side. */
final class Assignments {
  private final Lowering lowering;

  Assignments(Lowering lowering) {
    this.lowering = lowering;
  }

  Value assign(Node.Assign node, boolean used) {
    if (node.target() instanceof Node.Name name) {
      Slot slot = slot(name.local());
      Value value = lowering.value(node.value());
      slot.write(value, node.at());
      return !used ? Value.Token.VOID : value.equals(Value.Token.BROKEN) ? value : slot.read();
    } else if (node.target() instanceof Node.Field field) {
      List<Value> parts = new ArrayList<>(List.of(lowering.receiver(field.receiver())));
      lowering.append(
          parts, () -> lowering.coerce(field.field().type(), lowering.value(node.value())));
      if (used) {
        parts.replaceAll(lowering::hold);
      }
      write(field, parts);
      return parts.get(1);
    } else if (!(node.target() instanceof Node.Element)) {
      return lowering.value(node.target());
    }
    Node.Element element = (Node.Element) node.target();
    List<Value> parts = target(element);
    lowering.append(parts, () -> lowering.value(node.value()));
    return store(parts, used, element.at(), node.at());
  }

  private void write(Node.Field field, List<Value> parts) {
    lowering.deferrals.safeguards.stored();
    lowering.fields.write(field, parts);
  }

  /** A variable whose declaration was skipped is declared here. */
  private Slot slot(Local local) {
    return lowering.frame.slots.computeIfAbsent(
        local.number(), unused -> Slot.declare(lowering, local));
  }

  /** Stores an element, given the array, the index and the value. */
  private Value store(List<Value> parts, boolean used, Position indexed, Position at) {
    if (!(parts.get(0) instanceof Value.Array)) {
      parts.replaceAll(lowering::hold);
    }
    Expr index = Lowering.as(Primitive.INT, parts.get(1));
    return lowering.arrays.each(
        parts.get(0),
        indexed,
        array -> {
          if (array instanceof Value.Cell cell) {
            lowering.objectArrays.write(cell, index, parts.get(2), indexed);
            return parts.get(2);
          } else if (array instanceof HostObject objects) {
            lowering.host.setElement(objects, index, parts.get(2), indexed);
            return parts.get(2);
          } else if (array instanceof Deferred) {
            return Deferred.refuse(lowering, indexed);
          }
          return store((Value.Array) array, index, parts.get(2), used, indexed, at);
        });
  }

  private Value store(
      Value.Array array, Expr index, Value given, boolean used, Position indexed, Position at) {
    if (array.type().element() instanceof ArrayType) {
      return lowering.refuse(at, Problem.ROW_WRITE);
    }
    Type type = array.type().element();
    Value.Scalar value = lowering.stored(type, given, at);
    if (used) {
      value = new Value.Scalar(lowering.out.atom("value", value.expr()), type, value.presence());
    }
    lowering.deferrals.safeguards.stored();
    lowering.arrays.store(array, lowering.arrays.checked(array, index, 1, indexed), value, at);
    return used ? value : Value.Token.VOID;
  }

  Value update(Node.Update node, boolean used) {
    if (node.target() instanceof Node.Name name) {
      Slot slot = slot(name.local());
      return update(node, used, slot.read(), value -> slot.write(value, node.at()));
    } else if (node.target() instanceof Node.Field field) {
      Value object = lowering.hold(lowering.receiver(field.receiver()));
      return update(
          node,
          used,
          lowering.fields.read(field, object),
          value -> write(field, new ArrayList<>(List.of(object, value))));
    } else if (!(node.target() instanceof Node.Element)) {
      return lowering.value(node.target());
    }
    Node.Element element = (Node.Element) node.target();
    List<Value> parts = target(element);
    lowering.preconditions.dereference(parts, 0, element.at());
    if (parts.get(0) instanceof Value.Array) {
      return updateElement(node, element, parts, used);
    }
    parts.replaceAll(lowering::hold);
    Value old = lowering.expressions.element(parts, element.at());
    return update(
        node,
        used,
        old,
        value ->
            store(
                new ArrayList<>(List.of(parts.get(0), parts.get(1), value)),
                false,
                element.at(),
                node.at()));
  }

  private Value update(Node.Update node, boolean used, Value old, Consumer<Value> write) {
    Type type = node.type();
    Value number = lowering.unboxed(lowering.references.unerased(type, old, node.at()));
    List<Value> parts =
        new ArrayList<>(List.of(used && node.postfix() ? lowering.hold(number) : number));
    lowering.append(parts, () -> lowering.unboxed(lowering.value(node.value())));
    Value result =
        lowering.coerce(
            type,
            lowering.expressions.operate(node.operator(), parts.get(0), parts.get(1), node.at()));
    result = used && !node.postfix() ? lowering.hold(result) : result;
    write.accept(result);
    return node.postfix() ? parts.get(0) : result;
  }

  private Value updateElement(
      Node.Update node, Node.Element element, List<Value> parts, boolean used) {
    Emitter.Captured<Value> right =
        lowering.out.capture(() -> lowering.unboxed(lowering.value(node.value())));
    boolean disturbed = !right.statements().isEmpty();
    if (disturbed) {
      parts.replaceAll(lowering::hold);
    }
    var array = (Value.Array) parts.get(0);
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
    lowering.deferrals.safeguards.stored();
    lowering.arrays.store(array, checked, Value.Scalar.of(value), node.at());
    return node.postfix() ? old : new Value.Scalar(value, type);
  }

  /** The array and the index. The index may be evaluated late or twice, so it reads no memory. */
  private List<Value> target(Node.Element element) {
    List<Value> parts = new ArrayList<>(List.of(lowering.value(element.array())));
    lowering.append(parts, () -> lowering.coerce(Primitive.INT, lowering.value(element.index())));
    Expr index = Lowering.as(Primitive.INT, parts.get(1));
    if (index.any(e -> e instanceof Expr.Load || e instanceof Expr.Checked)) {
      parts.set(1, Value.Scalar.of(lowering.out.name("index", index)));
    }
    return parts;
  }
}
