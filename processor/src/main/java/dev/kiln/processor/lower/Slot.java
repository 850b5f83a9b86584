package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;

/** Holds a value that is assigned in more than one place. */
sealed interface Slot permits Slot.OfPrimitive, ReferenceSlot {
  Value read();

  void write(Value value, Position at);

  /** Declares a slot here. It is a variable if the user's code can assign it again. */
  static Slot declare(Lowering lowering, String name, Type type, boolean isVariable) {
    return of(lowering, Storage.here(lowering, name, isVariable), type);
  }

  static Slot of(Lowering lowering, Storage storage, Type type) {
    return type instanceof Primitive
        ? new OfPrimitive(lowering, storage.variable(lowering, "", type))
        : new ReferenceSlot(lowering, storage, type);
  }

  /** One variable. */
  record OfPrimitive(Lowering lowering, Variable variable) implements Slot {
    @Override
    public Value read() {
      return Value.Scalar.of(variable.get());
    }

    @Override
    public void write(Value value, Position at) {
      lowering.out.emit(new Stmt.Assign(variable, lowering.present(variable.type(), value, at)));
    }
  }
}
