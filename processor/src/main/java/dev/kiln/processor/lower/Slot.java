package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a value that is assigned in more than one place. */
sealed interface Slot permits ValueSlot, Slot.OfGeneric, Slot.OfFunction, ArraySlot {
  Value read();

  void write(Value value, Position at);

  /** Declares a slot here. It is a variable if the user's code can assign it again. */
  static Slot declare(Lowering lowering, String name, Type type, boolean isVariable) {
    if (type instanceof ArrayType array) {
      return new ArraySlot(lowering, name, array, isVariable);
    } else if ((type == Marker.GENERIC || type == Marker.FUNCTION) && lowering.generics != null) {
      return new OfGeneric(lowering, name, lowering.generics);
    } else if (!type.isValue()) {
      return new OfFunction(lowering);
    }
    return new ValueSlot(lowering, lowering.frame, new Variable(name, type, isVariable), type)
        .declare(lowering.out::emit);
  }

  /** A variable whose type is that of the first record or enum that it is given. */
  final class OfGeneric implements Slot {
    private final Lowering lowering;
    private final String name;
    private final List<Stmt> declarations;
    private @Nullable ValueSlot typed;

    private OfGeneric(Lowering lowering, String name, List<Stmt> declarations) {
      this.lowering = lowering;
      this.name = name;
      this.declarations = declarations;
    }

    @Override
    public Value read() {
      return typed == null ? new OfFunction(lowering).read() : typed.read();
    }

    @Override
    public void write(Value value, Position at) {
      if (typed == null && value instanceof Value.Scalar scalar) {
        typed =
            new ValueSlot(
                    lowering,
                    lowering.frame,
                    new Variable(name, scalar.type(), true),
                    scalar.type())
                .declare(declarations::add);
      }
      if (typed == null) {
        new OfFunction(lowering).write(value, at);
      } else {
        typed.write(lowering.checked(typed.type(), value, at), at);
      }
    }
  }

  /** A lambda or a work-item cannot be chosen at run time. */
  record OfFunction(Lowering lowering) implements Slot {
    @Override
    public Value read() {
      // Any write is an error, so without one this is the result of a helper that never returns.
      return lowering.scope.hasErrors()
          ? Value.Token.BROKEN
          : lowering.refuse(
              lowering.frame.method.at(),
              Problem.CONSTRUCT,
              "a helper that always throws, and whose result is generic or a lambda",
              "Give it another result type.");
    }

    @Override
    public void write(Value value, Position at) {
      if (value instanceof Value.Handle) {
        lowering.refuse(at, Problem.IMAGE_VALUE, "assign one, or choose between them");
      } else if (!value.equals(Value.Token.BROKEN)) {
        lowering.refuse(
            at,
            Problem.FUNCTION_VALUE,
            "one cannot be assigned or chosen while the kernel runs, and nor can a WorkItem, a Subgroup or an array whose type is generic");
      }
    }
  }
}
