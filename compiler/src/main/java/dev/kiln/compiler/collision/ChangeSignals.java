package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Reducer;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells whether the host can learn that a kernel changed a memory, and so can repeat it until it
 * does not: from a flag or a list of work that the memory's elements decide. A count of changes is
 * no such signal, since it may be the program's result, and depends on the order.
 */
record ChangeSignals(Accesses accesses, Memory memory) {
  /** Whether there is one for the whole launch. */
  boolean exist() {
    return accesses.all.stream().anyMatch(this::isSignal)
        || accesses.guards.entrySet().stream().anyMatch(e -> isSignal(e.getKey(), e.getValue()));
  }

  /**
   * Whether it sets a flag for each element that it changes, as for the next frontier of a graph.
   */
  boolean markFrontier() {
    return accesses.all.stream()
        .anyMatch(
            access ->
                access.isFlag()
                    && Polynomial.ONE.equals(access.stored())
                    && !access.memory().equals(memory)
                    && decides(access.guard()));
  }

  /** Whether a kernel's reduction is the same however many items return a value. */
  static boolean hidesCount(Kernel kernel) {
    Reducer reducer = kernel.reducer();
    Family family =
        reducer != null && reducer.type() instanceof Primitive
            ? Family.of(reducer.combined(), reducer.left())
            : null;
    return family != null && family.settles();
  }

  private boolean isSignal(Access access) {
    return access.index().spread() == Symbol.Spread.FIXED
        && (access.isFlag() || (access.update() != null && access.update().family() == Family.OR))
        && (decides(access.guard()) || (access.stored() != null && decides(access.stored())));
  }

  /**
   * A reduction of the elements themselves, as for the longest chain, is a result and no report.
   */
  private boolean isSignal(Stmt statement, Guard guard) {
    List<Polynomial> values =
        statement.expressions().stream()
            .map(value -> accesses.values.getOrDefault(value, Polynomial.ZERO))
            .toList();
    return ((statement instanceof Stmt.Atomic atomic
                && (atomic.result() != null || atomic.operation() != AtomicOperation.ADD))
            || (statement instanceof Stmt.Return
                && hidesCount(accesses.symbols.kernel)
                && values.stream().anyMatch(value -> !carries(value, new HashSet<>()))))
        && (decides(guard) || values.stream().anyMatch(this::decides));
  }

  private boolean decides(Guard guard) {
    return guard.tests().keySet().stream().anyMatch(this::decides);
  }

  /** What a block leaves in a variable may have come from any memory. */
  private boolean decides(Polynomial value) {
    return value.restsOn(
        s ->
            isReplaced(s)
                || s.searched.contains(memory)
                || (s.followsData && s.operands.isEmpty() && s.searched.isEmpty()));
  }

  /** Whether elements go into a value otherwise than through a comparison. */
  private boolean carries(Polynomial value, Set<Symbol> seen) {
    return value.any(
        s -> {
          Operator operator = s.operator();
          return s.isElement()
              ? isElement(s)
              : seen.add(s)
                  && (operator == null || !operator.isComparison())
                  && s.operands.stream().anyMatch(operand -> carries(operand, seen));
        });
  }

  /** A signal ends only if it looks at the element that is to change. */
  private boolean isReplaced(Symbol symbol) {
    return isElement(symbol)
        && accesses.all.stream()
            .filter(access -> access.stored() != null && access.memory().equals(memory))
            .anyMatch(
                store ->
                    accesses.symbols.kernel.isColumn(memory)
                        || store.index().equals(symbol.operands.get(0)));
  }

  private boolean isElement(Symbol symbol) {
    return symbol.isElement() && symbol.memory().equals(memory);
  }
}
