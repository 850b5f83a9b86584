package dev.kiln.processor.lower;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.List;
import java.util.function.Consumer;

/**
 * A variable for a primitive, an enum or a record. If it is ever given a value that may be null,
 * the kernel is lowered again with a second variable that says so.
 */
final class ValueSlot implements Slot {
  private final Lowering lowering;
  private final Variable variable;
  private final Variable present;
  private final Type type;
  private final List<Object> key;

  /** The variable is that of the frame, and the caller declares it. */
  ValueSlot(Lowering lowering, Frame frame, Variable variable, Type type) {
    this.lowering = lowering;
    this.variable = variable;
    this.type = type;
    present = new Variable(variable.name() + "_present", Primitive.BOOLEAN, variable.mutable());
    key =
        type instanceof Primitive
            ? List.of()
            : List.of(frame.trail, variable.name(), type.javaName());
  }

  /** Declares it, without a value. */
  ValueSlot declare(Consumer<Stmt> declarations) {
    if (isNullable()) {
      declarations.accept(new Stmt.Declare(present, null));
    }
    declarations.accept(new Stmt.Declare(variable, null));
    return this;
  }

  /** Declares it here with its first value. */
  ValueSlot declare(Expr first, Presence presence) {
    lowering.out.emit(new Stmt.Declare(variable, first));
    note(presence);
    if (isNullable()) {
      lowering.out.emit(new Stmt.Declare(present, presence.test()));
    }
    return this;
  }

  Type type() {
    return type;
  }

  @Override
  public Value read() {
    Boolean fromHost = lowering.scope.attempts.nullable.get(key);
    return new Value.Scalar(
        variable.get(),
        type,
        fromHost == null ? Presence.CERTAIN : new Presence(present.get(), fromHost, null));
  }

  @Override
  public void write(Value value, Position at) {
    if (value instanceof Value.Scalar scalar) {
      lowering.out.emit(new Stmt.Assign(variable, Build.convert(type, scalar.expr())));
      note(scalar.presence());
      if (isNullable()) {
        lowering.out.emit(new Stmt.Assign(present, scalar.presence().test()));
      }
    }
  }

  private boolean isNullable() {
    return lowering.scope.attempts.nullable.containsKey(key);
  }

  private void note(Presence presence) {
    if (!presence.isCertain()) {
      Boolean before = lowering.scope.attempts.nullable.get(key);
      boolean fromHost = presence.fromHost() && (before == null || before);
      lowering.scope.attempts.nullable.put(key, fromHost);
      lowering.scope.learnt |= before == null || before != fromHost;
    }
  }
}
