package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;

/** Lowers reads of fields: a record's become components, and all others inputs. */
final class Fields {
  private final Lowering lowering;

  Fields(Lowering lowering) {
    this.lowering = lowering;
  }

  Value read(Node.Field node) {
    FieldRef field = node.field();
    Value receiver = lowering.receiver(node.receiver());
    if (receiver instanceof Value.Scalar scalar && scalar.type() instanceof RecordType record) {
      Expr component = Build.component(scalar.expr(), record.indexOf(field.name()));
      return new Value.Scalar(
          lowering.preconditions.require(scalar, component, node.at()), field.type());
    } else if (receiver.equals(Value.Token.BROKEN)) {
      return receiver;
    } else if (AparapiClass.BRIDGED.equals(field.buffer())) {
      return AparapiRun.field(lowering, node);
    } else if (field.type() instanceof Marker && !field.type().isHandle()) {
      return lowering.refuse(node.at(), Problem.FUNCTION_VALUE, "one cannot come from a field");
    } else if (field.type() instanceof ArrayType array && array.dimensions() > 3) {
      return lowering.refuse(node.at(), Problem.TYPE, "array of more than three dimensions");
    } else if (receiver instanceof Value.Scalar constant) {
      return ofConstant(constant, node);
    } else if (node.receiver() != null
        && field.type() instanceof ArrayType
        && field.buffer() == null) {
      return lowering.refuse(node.at(), Problem.NOT_A_BUFFER, field.name());
    }
    if (node.receiver() == null && field.type().isHandle()) {
      lowering.scope.classes.put(field.owner(), true); // No launch can do without an image.
    } else if (node.receiver() == null) {
      lowering.preconditions.initialise(field.owner(), new ArrayList<>(), node.at());
    }
    if (!field.via().equals(field.owner())) {
      lowering.scope.members.add(new Links.Member(field.via(), field.owner(), field.name(), null));
    }
    return lowering.preconditions.ofInput(
        lowering.scope.input(
            field.name(),
            field.type(),
            node.receiver() == null ? Input.Source.STATIC : Input.Source.FIELD,
            field.owner(),
            field.name(),
            field.buffer() == null ? Input.Buffer.COPIED : Input.Buffer.valueOf(field.buffer())));
  }

  /** A field of an enum constant is an element of a table that the host gathers. */
  private Value ofConstant(Value.Scalar constant, Node.Field node) {
    FieldRef field = node.field();
    if (!field.type().isValue()) {
      return lowering.refuse(
          node.at(),
          Problem.CONSTRUCT,
          field.type().isHandle()
              ? "an image or a sampler of an enum"
              : "an array field of an enum",
          field.type().isHandle()
              ? "Pass it as an argument."
              : "Use a static table, indexed by ordinal().");
    }
    Value table =
        lowering.scope.input(
            field.name(),
            new ArrayType(field.type()),
            Input.Source.CONSTANTS,
            field.owner(),
            field.name(),
            Input.Buffer.COPIED);
    return lowering.arrays.element(
        (Value.Array) table, lowering.present(constant.type(), constant, node.at()), node.at());
  }
}
