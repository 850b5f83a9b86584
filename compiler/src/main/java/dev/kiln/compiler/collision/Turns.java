package dev.kiln.compiler.collision;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tells whether the results could show in which order the items took their turns at an update. They
 * cannot if it commutes or all items apply one function, and if what an item does with the old
 * value is what any other would have done with it.
 */
final class Turns {
  /** A value or a branch rests on what the item found in the element. */
  private static final int FOUND = 1;

  /** It may differ between two items that come to the element. */
  private static final int OWN = 2;

  private record Level(List<Stmt> body, int at) {
    Stmt statement() {
      return body.get(at);
    }
  }

  private final Accesses accesses;
  private final Access step;
  private final Update update;

  /** Whether the element only moves one way, so that the order decides how often it does. */
  private final boolean oneWay;

  private final Map<Polynomial, Boolean> common = new HashMap<>();

  /** What each variable and private array has rested on since the update. */
  private final Map<Object, Integer> holders = new HashMap<>();

  /** The same for each jump that some items have made and whose target is still ahead. */
  private final Map<Stmt, Integer> jumps = new HashMap<>();

  private boolean shown;

  private Turns(Accesses accesses, Access step, boolean oneWay) {
    this.accesses = accesses;
    this.step = step;
    this.oneWay = oneWay;
    update = Objects.requireNonNull(step.update());
    IntStream.range(0, 3)
        .mapToObj(depth -> Ownership.subscript(step.index(), depth))
        .forEach(
            key -> {
              common.put(key, true);
              Polynomial moving = key.where(p -> p.stream().anyMatch(Symbol::moves));
              if (moving.symbols().stream().filter(Symbol::moves).count() == 1) {
                moving.symbols().forEach(symbol -> common.put(Polynomial.of(symbol), true));
              }
            });
  }

  static boolean show(Accesses accesses, Access step, UsedReads uses, Relaxations relaxations) {
    var same = new Turns(accesses, step, false);
    for (Access store : relaxations.areRepeated() ? accesses.all : List.<Access>of()) {
      Symbol level = store.stored() == null || uses.movesOneWay(store) ? null : store.level();
      if (level != null) {
        same.common.put(Polynomial.of(level), true);
      }
    }
    return same.isOneFunction()
        ? same.followResult()
        : !uses.movesOneWay(step)
            || (!step.settles() && step.restsOnOld(step.replacement()))
            || relaxations.haveStrays()
            || new Turns(accesses, step, true).followResult();
  }

  private boolean isOneFunction() {
    return isCommon(Objects.requireNonNull(step.stored()))
        && step.guard().tests().keySet().stream()
            .allMatch(test -> !step.restsOnOld(test) || isCommon(test));
  }

  /** Whether a value follows from the element, its index and what all items share. */
  private boolean isCommon(Polynomial value) {
    Boolean known = common.get(value);
    if (known == null) {
      Symbol symbol = value.asSymbol();
      known =
          symbol == null
              ? value.symbols().stream().allMatch(part -> isCommon(Polynomial.of(part)))
              : !symbol.moves() || step.isOld(value) || isMadeOfCommon(symbol);
      common.put(value, known);
    }
    return known;
  }

  private boolean isMadeOfCommon(Symbol symbol) {
    return !symbol.operands.isEmpty()
        && symbol.operation.getClass() != Object.class
        && !(symbol.isElement() && accesses.isWritten(symbol.memory()))
        && symbol.operands.stream().allMatch(this::isCommon);
  }

  private boolean followResult() {
    Variable result = update.steps().get(0).result();
    Deque<Level> levels = new ArrayDeque<>();
    if (result == null || !findUpdate(accesses.body, levels)) {
      return false;
    }
    levels.forEach(this::approach);
    holders.put(result, FOUND);
    while (!levels.isEmpty()) {
      Level level = levels.removeLast();
      if (level.statement() instanceof Stmt.Loop loop) {
        leaveIteration(loop);
      }
      arrive(level.statement());
      follow(level.body.subList(level.at + 1, level.body.size()), 0);
    }
    return shown;
  }

  /** Lists the statements that hold the update, from the outside in. */
  @SuppressWarnings("ReferenceEquality") // Findings go by node.
  private boolean findUpdate(List<Stmt> body, Deque<Level> levels) {
    for (int i = 0; i < body.size(); i++) {
      Stmt statement = body.get(i);
      if (statement == update.statement()
          || statement.bodies().stream().anyMatch(inner -> findUpdate(inner, levels))) {
        levels.addFirst(new Level(body, i));
        return true;
      }
    }
    return false;
  }

  /** Notes what the variables hold by the time that an item comes to the update. */
  private void approach(Level level) {
    for (Stmt earlier : level.body.subList(0, level.at)) {
      if (earlier instanceof Stmt.Declare declare) {
        holders.put(declare.variable(), data(declare));
      } else if (earlier instanceof Stmt.If branch) {
        branch.bodies().stream().filter(Walk::fallsThrough).forEach(this::forget);
      } else {
        forget(List.of(earlier));
      }
    }
    if (level.statement() instanceof Stmt.Loop loop) {
      forget(List.of(loop));
    }
  }

  private void forget(List<Stmt> body) {
    Walk.assigned(body).forEach(variable -> hold(variable, OWN));
  }

  /** The next iteration has another element, so nothing of this one may reach it. */
  private void leaveIteration(Stmt.Loop loop) {
    jumps.remove(new Stmt.Continue(loop.label()));
    holders.keySet().removeAll(Walk.declared(List.of(loop)));
    shown |= jumps.values().stream().anyMatch(how -> has(how, FOUND));
    holders.replaceAll((holder, how) -> how | OWN);
    if (holders.values().stream().anyMatch(how -> has(how, FOUND))) {
      loop(loop, 0);
    }
  }

  private void follow(List<Stmt> body, int tests) {
    for (Stmt statement : body) {
      int control = jumps.values().stream().reduce(tests, (a, b) -> a | b);
      if (statement instanceof Stmt.If branch) {
        int inner = control | deciding(branch.test());
        branch.bodies().forEach(side -> follow(side, inner));
      } else if (statement instanceof Stmt.Loop loop) {
        loop(loop, control);
      } else if (statement instanceof Stmt.Block block && !accesses.isClaim(block)) {
        follow(block.body(), control);
      } else {
        simple(statement, control);
      }
      arrive(statement);
    }
  }

  private void loop(Stmt.Loop loop, int control) {
    Set<Object> seen = new HashSet<>();
    while (!shown && seen.add(List.of(Map.copyOf(holders), Map.copyOf(jumps)))) {
      int inner = control | deciding(loop.test());
      loop.bodies().forEach(part -> follow(part, inner));
    }
  }

  /** Some item moves an element, in any order, if any does in one order. */
  private int deciding(Expr test) {
    int how = of(test);
    return oneWay && has(how, FOUND) ? FOUND : how;
  }

  private void arrive(Stmt end) {
    if (end instanceof Stmt.Block block) {
      jumps.remove(new Stmt.Break(block.label()));
    } else if (end instanceof Stmt.Loop loop) {
      jumps.remove(new Stmt.Break(loop.label()));
      jumps.remove(new Stmt.Continue(loop.label()));
    }
  }

  private void simple(Stmt statement, int control) {
    int data = data(statement);
    int how = data | control;
    if (statement instanceof Stmt.Declare declare) {
      hold(declare.variable(), data);
    } else if (statement instanceof Stmt.Assign assign) {
      hold(assign.variable(), how);
    } else if (statement instanceof Stmt.Store store
        && store.memory().space() == Memory.Space.PRIVATE) {
      hold(store.memory(), how | OWN);
    } else if (statement instanceof Stmt.Evaluate || statement instanceof Stmt.Fault) {
      return; // A launch that faults has no results.
    } else if (statement.isJump() && statement.expressions().isEmpty()) {
      jumps.merge(statement, control, (a, b) -> a | b);
    } else if (statement instanceof Stmt.Return) {
      jumps.merge(new Stmt.Return(null), control, (a, b) -> a | b);
      judge(how, data, ChangeSignals.hidesCount(accesses.symbols.kernel), true);
    } else if (statement instanceof Stmt.Store store) {
      Access other = Objects.requireNonNull(accesses.stores.get(store));
      boolean commutes = other.update() != null && other.update().family() != null;
      judge(how, data, commutes ? other.settles() : isOnlyValue(other), commutes);
    } else if (statement instanceof Stmt.Atomic atomic) {
      // Who takes a ticket has asked for any order, and a list of work may name a node twice.
      judge(how, data, atomic.result() != null, true);
      if (atomic.result() != null) {
        holders.put(atomic.result(), 0);
      }
    } else {
      List<Stmt> one = List.of(statement);
      shown |=
          has(control, FOUND) || Walk.expressions(one).stream().anyMatch(e -> has(of(e), FOUND));
      forget(one);
    }
  }

  /**
   * Notes whether an effect would show the order.
   *
   * @param settles whether doing it twice is as good as doing it once
   * @param commutes whether it may take what was found, in whatever order that comes
   */
  private void judge(int how, int data, boolean settles, boolean commutes) {
    boolean harmless = (settles && !has(data, FOUND)) || (commutes && !oneWay);
    shown |= has(how, FOUND) && (has(how, OWN) || !harmless);
  }

  /** Whether nothing else is stored in its memory, so that the last store may be any. */
  private boolean isOnlyValue(Access store) {
    return store.update() == null
        && accesses
            .storesTo(store.memory())
            .allMatch(other -> Objects.equals(other.stored(), store.stored()));
  }

  private void hold(Object holder, int how) {
    holders.merge(holder, how, (a, b) -> a | b);
  }

  private int data(Stmt statement) {
    return statement.expressions().stream().mapToInt(this::of).reduce(0, (a, b) -> a | b);
  }

  private int of(Expr value) {
    Polynomial known = accesses.values.get(value);
    int how = 0;
    if (value instanceof Expr.Get get) {
      how = holders.getOrDefault(get.variable(), OWN);
    } else if (value instanceof Expr.Id) {
      how = OWN;
    } else if (value instanceof Expr.Load load && !accesses.isUpdated(load)) {
      how = holders.getOrDefault(load.memory(), accesses.isWritten(load.memory()) ? OWN : 0);
    }
    for (Expr operand : value.operands()) {
      how |= of(operand);
    }
    return known != null && isCommon(known) ? how & ~OWN : how;
  }

  private static boolean has(int how, int flag) {
    return (how & flag) != 0;
  }
}
