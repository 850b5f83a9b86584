package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.AtomicOperation;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Reducer;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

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

  /** Whether the nodes of one frontier of a graph mark those that they change as the next. */
  boolean markFrontier() {
    return accesses.all.stream()
        .filter(mark -> mark.isFlag() && Polynomial.ONE.equals(mark.stored()))
        .filter(mark -> !mark.memory().equals(memory) && decides(mark.guard()))
        .anyMatch(
            mark ->
                mark.guard().tests().keySet().stream()
                    .anyMatch(test -> test.restsOn(s -> isLike(s, mark.memory()))));
  }

  private boolean isLike(Symbol symbol, Memory marks) {
    return symbol.isElement()
        && !isElement(symbol)
        && symbol.memory().element().equals(marks.element());
  }

  /**
   * Whether an element that may change decides on a store elsewhere or a throw that does not go
   * with that change, as in {@code if (seen[k]) twice[0] = true; else seen[k] = true}. That is a
   * result, and no report.
   */
  boolean haveStrays() {
    List<Access> stores = accesses.storesTo(memory).toList();
    Map<Object, List<Guard>> effects = new HashMap<>();
    BiConsumer<Object, Guard> note =
        (target, guard) -> {
          if (guard.tests().keySet().stream()
              .anyMatch(test -> stores.stream().anyMatch(store -> store.restsOnOld(test)))) {
            effects.computeIfAbsent(target, unused -> new ArrayList<>()).add(guard);
          }
        };
    accesses.all.stream()
        .filter(access -> access.stored() != null && !access.memory().equals(memory))
        .forEach(access -> note.accept(access.memory(), access.guard()));
    accesses.guards.forEach(
        (statement, guard) -> {
          if (statement instanceof Stmt.Atomic || statement instanceof Stmt.Fault) {
            note.accept(statement.getClass(), guard);
          }
        });
    return effects.values().stream().anyMatch(guards -> !pairUp(guards, stores));
  }

  /** Whether each effect on one target goes with a store, and each store has such an effect. */
  private static boolean pairUp(List<Guard> effects, List<Access> stores) {
    return effects.stream().allMatch(guard -> stores.stream().anyMatch(s -> goesWith(guard, s)))
        && stores.stream().allMatch(s -> effects.stream().anyMatch(guard -> goesWith(guard, s)));
  }

  private static boolean goesWith(Guard guard, Access store) {
    return guard.implies(store.guard())
        && guard.ranges().equals(store.guard().ranges())
        && guard.tests().entrySet().stream()
            .allMatch(
                known ->
                    store.guard().tests().containsKey(known.getKey())
                        || known.getKey().spread() == Symbol.Spread.FIXED
                        || tellsChange(known.getKey().asSymbol(), known.getValue(), store));
  }

  /** As {@code next != old} does, after a store of {@code next}. */
  private static boolean tellsChange(@Nullable Symbol test, boolean outcome, Access store) {
    Operator operator = test == null ? null : test.operator();
    return test != null
        && operator != null
        && operator.isComparison()
        && List.of(Operator.NOT_EQUAL, Operator.LESS, Operator.GREATER)
            .contains(outcome ? operator : operator.opposite())
        && test.operands.contains(store.stored())
        && test.operands.stream().anyMatch(store::isOld);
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
        && accesses
            .storesTo(memory)
            .anyMatch(
                store ->
                    accesses.symbols.kernel.isColumn(memory)
                        || store.index().equals(symbol.operands.get(0)));
  }

  private boolean isElement(Symbol symbol) {
    return symbol.isElement() && symbol.memory().equals(memory);
  }
}
