package dev.kiln.compiler.zero;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that local memory is written before it is read, by running one group of a fixed size with
 * all that follows from constants, local ids and what is known of the launch. Where a test is
 * unknown, both ways are taken.
 */
public final class WrittenFirst {
  /** After so many statements it gives up, which only costs the kernel some zeros. */
  private static final int STEPS_IN_BUILD = 1000;

  /** Nothing waits for the proof at a launch. */
  private static final int STEPS_AT_LAUNCH = 16_000;

  /** No loop may take more than this part of the steps, as iterations. */
  private static final int SHARE_OF_LOOP = 16;

  private final List<Integer> group;
  private final Map<Integer, Constant> inputs;
  private final int mostSteps;
  private final int size;

  /** The memories that no read so far may find unwritten. */
  private final Set<Memory> proved;

  private final Map<Stmt, GroupState> jumps = new HashMap<>();
  private int steps;

  private WrittenFirst(
      List<Integer> group, Map<Integer, Constant> inputs, int mostSteps, List<Memory> memories) {
    this.inputs = inputs;
    this.mostSteps = mostSteps;
    this.group = group;
    size = group.stream().reduce(1, (a, b) -> a * b);
    proved = new HashSet<>(memories);
  }

  /** The local memories of which the kernel might read an element that it has not written. */
  public static List<Memory> unproved(Kernel kernel) {
    return unproved(kernel, kernel.group(), Map.of(), STEPS_IN_BUILD);
  }

  /**
   * The same for the launches with some group.
   *
   * @param inputs by number, the specialised values and the lengths of local memory
   */
  public static List<Memory> unproved(
      Kernel kernel, List<Integer> group, Map<Integer, Constant> inputs) {
    return unproved(kernel, group, inputs, STEPS_AT_LAUNCH);
  }

  private static List<Memory> unproved(
      Kernel kernel, List<Integer> group, Map<Integer, Constant> inputs, int mostSteps) {
    List<Memory> read =
        Walk.read(kernel.body()).stream().filter(m -> m.space() == Memory.Space.LOCAL).toList();
    if (read.isEmpty() || group.isEmpty()) {
      return read;
    }
    var proof = new WrittenFirst(group, inputs, mostSteps, read);
    var all = new BitSet();
    all.set(0, proof.size);
    proof.run(kernel.body(), new GroupState(all));
    return read.stream().filter(memory -> !proof.proved.contains(memory)).toList();
  }

  private GroupState run(List<Stmt> body, GroupState start) {
    GroupState state = start;
    for (int i = 0; i < body.size() && !state.items.isEmpty() && !proved.isEmpty(); i++) {
      Stmt statement = body.get(i);
      if (isBesideThePoint(statement, state)) {
        state.values.keySet().removeAll(Walk.assigned(List.of(statement)));
      } else if (++steps > mostSteps) {
        proved.clear();
      } else {
        state = run(statement, state);
      }
    }
    return state;
  }

  /** Whether it can be skipped, as it neither leaves nor touches memory that is still in doubt. */
  private boolean isBesideThePoint(Stmt statement, GroupState state) {
    List<Stmt> one = List.of(statement);
    if (statement.bodies().isEmpty() && !state.full.containsAll(proved)) {
      return false;
    }
    Set<Stmt> leaving = Walk.jumpsOut(one);
    // An item that returns reaches no barrier, so no other comes to rely on its writes.
    leaving.removeIf(jump -> jump instanceof Stmt.Return);
    return leaving.isEmpty()
        && !(statement instanceof Stmt.Declare declare
            && state.values.containsKey(declare.variable()))
        && Walk.accessed(one).stream()
            .noneMatch(memory -> proved.contains(memory) && !state.full.contains(memory));
  }

  private GroupState run(Stmt statement, GroupState state) {
    if (statement instanceof Stmt.Loop loop) {
      return loop(loop, state);
    }
    statement.expressions().forEach(expression -> reads(expression, state));
    if (statement instanceof Stmt.If branch) {
      GroupState then = run(branch.then(), unless(false, branch.test(), state));
      return then.join(run(branch.otherwise(), unless(true, branch.test(), state)));
    } else if (statement instanceof Stmt.Block block) {
      return land(new Stmt.Break(block.label()), run(block.body(), state));
    } else if (statement.isJump()) {
      jumps.merge(statement, state, GroupState::join);
      return new GroupState(new BitSet());
    } else if (statement instanceof Stmt.Declare declare) {
      set(declare.variable(), declare.value(), state);
    } else if (statement instanceof Stmt.Assign assign) {
      set(assign.variable(), assign.value(), state);
    } else if (statement instanceof Stmt.Store store && proved.contains(store.memory())) {
      write(store, state);
    } else if (statement instanceof Stmt.Atomic atomic) {
      read(atomic.memory(), atomic.index(), 1, state);
    } else if (statement instanceof Stmt.Sync) {
      // Across subgroups, a read that only a subgroup's barrier orders is a race in any case.
      state.barrier(memory -> length(memory, state));
    }
    if (!(statement instanceof Stmt.Assign)) {
      state.values.keySet().removeAll(Walk.assigned(List.of(statement)));
    }
    return state;
  }

  /** Follows the iterations while it knows the test. One more then stands for all the rest. */
  private GroupState loop(Stmt.Loop loop, GroupState start) {
    Stmt leave = new Stmt.Break(loop.label());
    GroupState state = start;
    boolean last = false;
    for (int i = 0; !last && !state.items.isEmpty() && !proved.isEmpty(); i++) {
      GroupState now = state;
      last =
          i == mostSteps / SHARE_OF_LOOP
              || isBesideThePoint(loop, state)
              || loop.test() instanceof Expr.Literal
              || state.items.stream().anyMatch(item -> value(loop.test(), item, now) == null);
      if (last) {
        state.values.keySet().removeAll(Walk.assigned(List.of(loop)));
      }
      state = run(loop.head(), state);
      reads(loop.test(), state);
      jumps.merge(leave, unless(true, loop.test(), state), GroupState::join);
      state = run(loop.body(), unless(false, loop.test(), state));
      state = run(loop.step(), land(new Stmt.Continue(loop.label()), state));
    }
    return land(leave, new GroupState(new BitSet()));
  }

  private GroupState land(Stmt jump, GroupState state) {
    GroupState jumped = jumps.remove(jump);
    return jumped == null ? state : state.join(jumped);
  }

  /** The items for which a test is not sure to have an outcome. */
  private GroupState unless(boolean outcome, Expr test, GroupState state) {
    var some = new BitSet();
    state.items.stream()
        .filter(item -> !Constant.of(outcome).equals(value(test, item, state)))
        .forEach(some::set);
    return state.of(some);
  }

  private void set(Variable variable, @Nullable Expr value, GroupState state) {
    @Nullable Constant[] values = new Constant[size];
    if (value != null) {
      state.items.stream().forEach(item -> values[item] = value(value, item, state));
    }
    state.values.put(variable, values);
  }

  private void write(Stmt.Store store, GroupState state) {
    for (int item : state.items.stream().toArray()) {
      Constant index = value(store.index(), item, state);
      for (int i = 0; index != null && i < width(store.memory(), store.value()); i++) {
        state.write(store.memory(), (int) index.bits() + i, item);
      }
    }
  }

  private void reads(Expr expression, GroupState state) {
    if (expression instanceof Expr.Load load) {
      read(load.memory(), load.index(), width(load.memory(), load), state);
    }
    if (expression instanceof Expr.Select select && !state.full.containsAll(proved)) {
      reads(select.test(), state);
      readsUnless(false, select.test(), select.then(), state);
      readsUnless(true, select.test(), select.otherwise(), state);
    } else {
      expression.operands().forEach(operand -> reads(operand, state));
    }
  }

  private void readsUnless(boolean outcome, Expr test, Expr side, GroupState state) {
    if (side.any(e -> e instanceof Expr.Load load && proved.contains(load.memory()))) {
      reads(side, unless(outcome, test, state));
    }
  }

  private void read(Memory memory, Expr index, int width, GroupState state) {
    for (int item : state.items.stream().toArray()) {
      if (!proved.contains(memory) || state.full.contains(memory)) {
        return;
      }
      Constant first = value(index, item, state);
      if (first == null
          || !IntStream.range(0, width)
              .allMatch(i -> state.sees(memory, (int) first.bits() + i, item))) {
        proved.remove(memory);
      }
    }
  }

  private int length(Memory memory, GroupState state) {
    Constant length =
        memory.input() < 0 ? value(memory.length(), 0, state) : inputs.get(memory.input());
    return length == null ? -1 : (int) length.bits();
  }

  /** The elements that a value takes: one, or the lanes of a vector. */
  private static int width(Memory memory, Expr value) {
    return value.type().bytes() / memory.element().bytes();
  }

  private @Nullable Constant value(Expr expression, int item, GroupState state) {
    if (expression instanceof Expr.Literal literal) {
      return literal.value();
    } else if (expression instanceof Expr.Get get) {
      @Nullable Constant[] values = state.values.get(get.variable());
      return values == null ? null : values[item];
    } else if (expression instanceof Expr.Host host) {
      boolean given = host.kind() == Expr.Host.Kind.SPECIAL || host.kind() == Expr.Host.Kind.LENGTH;
      Constant known = given ? inputs.get(host.number()) : null;
      return known != null && known.type().equals(host.type()) ? known : null;
    } else if (expression instanceof Expr.Invert invert && invert.type() == Primitive.BOOLEAN) {
      Constant operand = value(invert.operand(), item, state);
      return operand == null ? null : Constant.of(operand.bits() == 0);
    } else if (expression instanceof Expr.Intrinsic call
        && call.type() == Primitive.INT
        && (call.builtin().isMath("min") || call.builtin().isMath("max"))) {
      Constant a = value(call.operands().get(0), item, state);
      Constant b = value(call.operands().get(1), item, state);
      return a == null || b == null
          ? null
          : (a.bits() < b.bits()) == call.builtin().isMath("min") ? a : b;
    } else if (expression instanceof Expr.Id id) {
      int length = id.dimension() < group.size() ? group.get(id.dimension()) : 1;
      int stride = 1;
      for (int d = 0; d < Math.min(id.dimension(), group.size()); d++) {
        stride *= group.get(d);
      }
      return id.kind() == Expr.Id.Kind.LOCAL_ID
          ? Constant.of(item / stride % length)
          : id.kind() == Expr.Id.Kind.LOCAL_SIZE ? Constant.of(length) : null;
    } else if (expression instanceof Expr.Checked checked) {
      return value(checked.value(), item, state);
    } else if (expression instanceof Expr.Select select) {
      Constant test = value(select.test(), item, state);
      return test == null
          ? null
          : value(test.bits() != 0 ? select.then() : select.otherwise(), item, state);
    } else if (expression instanceof Expr.Binary binary) {
      Constant left = value(binary.left(), item, state);
      Constant right = left == null ? null : value(binary.right(), item, state);
      return left == null || right == null
          ? null
          : left.apply(binary.operator(), right).orElse(null);
    }
    return null;
  }
}
