package dev.kiln.compiler.tile;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Hoister;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.TileStep;
import dev.kiln.compiler.ir.Walk;
import java.util.List;
import java.util.Set;

/**
 * Rewrites the code between the steps, which every thread runs alike. Only the first thread touches
 * an array that the kernel changes, and tells the others what it read, so they never part ways.
 */
final class Scalars extends Hoister {
  private final Group group;
  private final Set<Memory> written;

  Scalars(Group group, Set<Memory> written) {
    this.group = group;
    this.written = written;
  }

  @Override
  protected Stmt statement(Stmt original) {
    if (TileStep.of(original) != null) {
      return original;
    }
    Stmt statement = super.statement(original);
    if (statement instanceof Stmt.Atomic atomic && atomic.result() != null) {
      return new Stmt.Assign(atomic.result(), told(List.of(atomic), atomic.result().get()));
    } else if (statement instanceof Stmt.Effect
        || (statement.bodies().isEmpty()
            && Walk.written(List.of(statement)).stream().anyMatch(Memory::isBuffer))) {
      out.emit(new Stmt.Barrier(List.of()));
      out.emit(Build.when(Ints.isZero(group.thread), statement));
      return new Stmt.Barrier(List.of());
    }
    return statement;
  }

  @Override
  protected Expr expression(Expr original) {
    if (!original.any(e -> e instanceof Expr.Load load && isShared(load.memory()))) {
      return original;
    }
    Expr value = operands(original);
    return value instanceof Expr.Load load && isShared(load.memory())
        ? told(List.of(), value)
        : value;
  }

  private boolean isShared(Memory memory) {
    return written.contains(memory);
  }

  private Expr told(List<Stmt> first, Expr value) {
    Memory notice =
        group.memory(
            List.of("notice", value.type()), "notice", value.type(), Memory.Space.LOCAL, 1);
    out.emit(new Stmt.Barrier(List.of()));
    out.emit(
        new Stmt.If(
            Ints.isZero(group.thread),
            Walk.concat(first, List.of(Build.store(notice, Build.ZERO, value))),
            List.of()));
    out.emit(new Stmt.Barrier(List.of()));
    return out.name("told", Build.load(notice, Build.ZERO));
  }
}
