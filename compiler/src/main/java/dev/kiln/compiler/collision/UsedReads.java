package dev.kiln.compiler.collision;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the reads whose values go into a kernel's results. The others only decide a branch, or move
 * an element one way, as in a search of a graph. Such a kernel is repeated until nothing changes,
 * if it has {@link ChangeSignals}, and then they may see an old value or a new one.
 */
final class UsedReads {
  private final Accesses accesses;

  /** What is put in each variable and private array. */
  private final Map<Object, List<Expr>> contents = new HashMap<>();

  private final Deque<Expr> used = new ArrayDeque<>();

  private final Set<List<Position>> reads = new HashSet<>();
  private final Set<List<Position>> oneWay = new HashSet<>();

  UsedReads(Accesses claimed) {
    accesses = claimed.plain; // A claim hides where its value comes from.
    findUses();
    followUses();
  }

  boolean isUsed(Access read) {
    return reads.contains(read.origin().trail());
  }

  boolean movesOneWay(Access write) {
    return write.settles() || oneWay.contains(write.origin().trail());
  }

  private void findUses() {
    List<Stmt.Store> stores = new ArrayList<>();
    for (Stmt statement : Walk.statements(accesses.body)) {
      if (statement instanceof Stmt.Declare declare) {
        contents(declare.variable()).addAll(declare.expressions());
      } else if (statement instanceof Stmt.Assign assign) {
        contents(assign.variable()).add(assign.value());
      } else if (statement instanceof Stmt.Store store) {
        if (store.memory().space() == Memory.Space.PRIVATE) {
          contents(store.memory()).addAll(store.expressions());
        } else {
          stores.add(store);
        }
      } else if (!(statement instanceof Stmt.If
          || statement instanceof Stmt.Loop
          || statement instanceof Stmt.Evaluate
          || statement instanceof Stmt.Fault)) {
        used.addAll(statement.expressions());
      }
    }
    for (Stmt.Store store : stores) {
      used.add(store.index());
      Access access = accesses.stores.get(store);
      if (access != null && movesOneWay(store, access)) {
        oneWay.add(store.origin().trail());
      } else if (access == null || !access.isFlag()) {
        used.add(store.value());
      }
    }
  }

  private void followUses() {
    while (!used.isEmpty()) {
      Expr value = used.pop();
      used.addAll(value.operands());
      if (value instanceof Expr.Load load) {
        reads.add(load.origin().trail());
        follow(load.memory());
      } else if (value instanceof Expr.Get get) {
        follow(get.variable());
      }
    }
  }

  private List<Expr> contents(Object holder) {
    return contents.computeIfAbsent(holder, unused -> new ArrayList<>());
  }

  private void follow(Object holder) {
    used.addAll(contents(holder));
    contents.remove(holder);
  }

  private boolean movesOneWay(Stmt.Store store, Access access) {
    Polynomial index = accesses.values.getOrDefault(store.index(), access.index());
    Predicate<Polynomial> isOld = value -> Accesses.isElement(value, store.memory(), index);
    return access.settles()
        || access.guard().tests().keySet().stream().anyMatch(test -> compares(test, access, isOld))
        || bounds(store.value(), isOld, new HashMap<>());
  }

  /** As in {@code x < d[v]}, or {@code d[v] == UNSET || x < d[v]}, before {@code d[v] = x}. */
  private static boolean compares(Polynomial test, Access store, Predicate<Polynomial> isOld) {
    Symbol last = test.asSymbol();
    while (last != null && (last.operation == Operator.OR_ELSE || isConjunction(last))) {
      last = last.operands.get(1).asSymbol();
    }
    return last != null
        && orders(last.operator())
        && last.operands.contains(store.stored())
        && last.operands.stream().anyMatch(isOld);
  }

  /** What {@code a && b} becomes where b takes statements. */
  private static boolean isConjunction(Symbol test) {
    return test.operation.equals(Expr.Select.class)
        && List.of(Polynomial.ZERO, test.operands.get(0)).contains(test.operands.get(2));
  }

  static boolean orders(@Nullable Operator operator) {
    return operator != null
        && operator.isComparison()
        && operator != Operator.EQUAL
        && operator != Operator.NOT_EQUAL;
  }

  /**
   * Whether nothing but min, max and their kin on bits lead from the old value to this one.
   *
   * @param known the answers for variables. One that a loop makes from itself counts as true.
   */
  private boolean bounds(Expr value, Predicate<Polynomial> isOld, Map<Variable, Boolean> known) {
    Predicate<Expr> test = part -> bounds(part, isOld, known);
    if (value instanceof Expr.Get get) {
      if (known.putIfAbsent(get.variable(), true) == null) {
        List<Expr> all = contents(get.variable());
        known.put(get.variable(), !all.isEmpty() && all.stream().allMatch(test));
      }
      return known.getOrDefault(get.variable(), false);
    } else if (value instanceof Expr.Select select) {
      return test.test(select.then()) && test.test(select.otherwise());
    } else if ((value instanceof Expr.Intrinsic call
            && (call.builtin().isMath("min") || call.builtin().isMath("max")))
        || (value instanceof Expr.Binary binary
            && (binary.operator() == Operator.AND || binary.operator() == Operator.OR))) {
      return value.operands().stream().anyMatch(test);
    }
    return value instanceof Expr.Load
        && isOld.test(accesses.values.getOrDefault(value, Polynomial.ZERO));
  }
}
