package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Lowers uses of fields. Those of the host's objects and classes become inputs. */
final class Fields {
  private final Lowering lowering;

  Fields(Lowering lowering) {
    this.lowering = lowering;
  }

  Value read(Node.Field node) {
    return read(node, lowering.receiver(node.receiver()));
  }

  Value read(Node.Field node, Value receiver) {
    FieldRef field = node.field();
    lowering.frame.here = node.at();
    if (receiver instanceof Value.Scalar scalar && scalar.type() instanceof RecordType record) {
      int position = record.indexOf(field.name());
      return new Value.Scalar(
          lowering.preconditions.require(
              scalar, Build.component(scalar.expr(), position), node.at()),
          record.components().get(position).type());
    } else if (receiver instanceof Value.Choice) {
      return lowering.each(receiver, node.at(), option -> read(node, option));
    } else if (receiver instanceof Deferred object) {
      return lowering.deferrals.objects.field(object, node);
    } else if (receiver instanceof Unseeded object) {
      return object.refuse(lowering, node.at());
    } else if (node.receiver() == null && Deferrals.isForText(field)) {
      return Deferrals.constant(field);
    } else if (receiver instanceof Value.Instance object) {
      return object
          .parts()
          .get(
              IntStream.range(0, object.fields().size())
                  .filter(
                      i ->
                          object.fields().get(i).name().equals(field.name())
                              && object.fields().get(i).owner().equals(field.owner()))
                  .findFirst()
                  .orElseThrow());
    } else if (receiver instanceof HostObject object) {
      return AparapiClass.BRIDGED.equals(field.buffer())
          ? lowering.refuse(node.at(), Problem.OUTSIDE_RUN, "The field " + field.name())
          : lowering.host.read(object, field, node.at());
    } else if (receiver instanceof Value.Cell cell) {
      return lowering.objects.read(cell, field);
    } else if (receiver instanceof Value.Scalar box && box.type() instanceof Primitive) {
      return lowering.unboxed(box);
    }
    return receiver.equals(Value.Token.BROKEN) ? receiver : ofHost(node, receiver);
  }

  /** Assigns a field, given the object and the value. */
  void write(Node.Field node, List<Value> parts) {
    FieldRef field = node.field();
    if (parts.get(0) instanceof Value.Choice) {
      parts.replaceAll(lowering::hold);
    }
    lowering.each(
        parts.get(0),
        node.at(),
        object -> {
          if (object instanceof Value.Cell cell) {
            lowering.objects.write(cell, field, parts.get(1), node.at());
          } else if (object instanceof HostObject ofHost) {
            lowering.host.write(ofHost, field, parts.get(1), node.at());
          } else if (object instanceof Value.Instance copy) {
            lowering.objects.needsIdentity(copy.className());
          } else if (object instanceof Deferred) {
            lowering.refuse(
                node.at(),
                Problem.CONSTRUCT,
                "an assignment to the field "
                    + field.name()
                    + " of an exception, which only the host makes",
                "Keep the value in a variable, or pass it to the constructor of a new exception.");
          } else {
            lowering.refuse(node.at(), Problem.FIELD_WRITE, "the field " + field.name());
          }
          return Value.Token.VOID;
        });
  }

  private Value ofHost(Node.Field node, Value receiver) {
    FieldRef field = node.field();

    if (AparapiClass.BRIDGED.equals(field.buffer())) {
      return AparapiRun.field(lowering, node);

    } else if (node.receiver() != null
        && (HostAccess.isObject(field.type())
            || lowering.host.isWritten(field)
            || (receiver instanceof Value.Scalar && field.type() instanceof ArrayType))) {
      return lowering.host.read(
          lowering.host.asObject(receiver, node.at()).orElseThrow(), field, node.at());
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
    if (HostAccess.isObject(field.type())) {
      return lambdaIn(field, node.at()).orElseGet(() -> lowering.host.ofStatic(field, node.at()));
    } else if (node.receiver() == null && field.isFinal() && field.type() == Primitive.BOOLEAN) {
      // Libraries choose between ways by such flags, and the driver then drops the other way.
      return lowering.scope.specialised(
          field.name(), field.type(), Input.Source.STATIC, field.owner(), field.name());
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

  /** The lambda in a constant field, whose code the host could not give. */
  private Optional<Value> lambdaIn(FieldRef field, Position at) {
    boolean possible =
        field.isFinal()
            && lowering
                .hierarchy
                .model(field.type().javaName())
                .filter(
                    type -> type.kind() == ClassModel.Kind.INTERFACE && type.permitted().isEmpty())
                .isPresent();
    return Optional.of(MethodRef.ofField(field.owner(), field.name()))
        .filter(maker -> possible && lowering.calls.exists(maker))
        .map(
            maker ->
                lowering.value(new Node.Call(maker, maker.owner(), null, List.of(), false, at)));
  }

  /** A field of an enum constant is an element of a table that the host gathers. */
  private Value ofConstant(Value.Scalar constant, Node.Field node) {
    FieldRef field = node.field();
    if (!field.type().isValue()) {
      return lowering.refuse(
          node.at(),
          Problem.CONSTRUCT,
          "an image or a sampler of an enum",
          "Pass it as an argument.");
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
