package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import java.util.List;
import java.util.Set;

/** Holds a value that is assigned in more than one place. */
sealed interface Slot permits Slot.OfPrimitive, ReferenceSlot {
  Value read();

  void write(Value value, Position at);

  /** Declares a slot here. It is a variable if the user's code can assign it again. */
  static Slot declare(Lowering lowering, String name, Type type, boolean isVariable) {
    return declare(lowering, List.of(name, type), name, type, isVariable);
  }

  /** The same, with what tells it from the other slots of its call. */
  static Slot declare(Lowering lowering, Object key, String name, Type type, boolean isVariable) {
    return of(
        lowering,
        new Storage(lowering.key(key), name, isVariable, false, Set.copyOf(lowering.loops), 0),
        type);
  }

  static Slot declare(Lowering lowering, Local local) {
    return declare(lowering, local, local.name(), local.type(), true);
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
