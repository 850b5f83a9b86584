package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import dev.kiln.runtime.backend.Launch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * A kernel as a flat list of steps, made once for all its launches. An item is then only its slots
 * and the number of a step, so it can stop anywhere, and a deep kernel needs no deep stack to run.
 */
final class Code {
  /** The first slots are an item's ids and its range's sizes, each for three dimensions. */
  static final int IDS = 18;

  /** Where a jump goes. */
  static final class Target {
    int step;
  }

  /** A slot that holds one value throughout a launch. */
  record Given(int slot, ToLongFunction<Launch> value) {}

  final List<Step> steps = new ArrayList<>();
  final List<Memory> memories = new ArrayList<>();
  final List<MemoryAccess> accesses = new ArrayList<>();
  final Map<Expr, Given> givens = new HashMap<>();

  /** Where the steps start that run once in a launch. Those of an item start at 0. */
  final Target setup = new Target();

  int slots = IDS;

  /** Whether the items of a group ever wait for each other. */
  boolean waits;

  private final Map<Memory, Integer> numbers = new HashMap<>();
  private final Map<Variable, int[]> variables = new HashMap<>();
  private final Deque<Integer> taken = new ArrayDeque<>();
  private Deque<Integer> free = new ArrayDeque<>();

  void add(Step step) {
    steps.add(step);
  }

  void place(Target target) {
    target.step = steps.size();
  }

  void jump(Target target) {
    add((in, s) -> in.next = target.step);
  }

  void meet(Meeting.Kind kind, List<Position> trail, Consumer<List<long[]>> exchange) {
    var meeting = new Meeting(steps.size() + 1, kind, trail, exchange);
    add((in, s) -> in.stop(meeting));
    waits = true;
  }

  /** Copies all at once, as in a swap. */
  void move(int[] targets, int[] sources) {
    if (targets.length == 1) {
      int target = targets[0];
      int source = sources[0];
      add((in, s) -> s[target] = s[source]);
      return;
    }
    add(
        (in, s) -> {
          long[] values = new long[sources.length];
          for (int i = 0; i < values.length; i++) {
            values[i] = s[sources[i]];
          }
          for (int i = 0; i < values.length; i++) {
            s[targets[i]] = values[i];
          }
        });
  }

  /** Moves a value between slots and an element, or a vector of neighbours. */
  void access(MemoryAccess.Kind kind, Memory memory, int index, int[] value, List<Position> trail) {
    if (accesses.size() == Shadow.MOST_ACCESSES) {
      throw new KilnException("The kernel has too many accesses for the race checker. Split it.");
    }
    var access = new MemoryAccess(accesses.size(), kind, number(memory), trail);
    accesses.add(access);
    int elements = memory.element() instanceof RecordType ? 1 : value.length;
    add((in, s) -> in.access(access, (int) s[index], elements, s, value));
  }

  int number(Memory memory) {
    if (numbers.putIfAbsent(memory, memories.size()) == null) {
      memories.add(memory);
    }
    return Objects.requireNonNull(numbers.get(memory));
  }

  int given(Expr atom, ToLongFunction<Launch> value) {
    return givens.computeIfAbsent(atom, unused -> new Given(slots++, value)).slot();
  }

  /** A slot for each leaf of a type, until the end of the scope. */
  int[] take(Type type) {
    int[] own = new int[Leaves.of(type).size()];
    for (int i = 0; i < own.length; i++) {
      own[i] = free.isEmpty() ? slots++ : free.pop();
      taken.push(own[i]);
    }
    return own;
  }

  int[] declare(Variable variable) {
    int[] own = take(variable.type());
    variables.put(variable, own);
    return own;
  }

  int[] find(Variable variable) {
    return Objects.requireNonNull(variables.get(variable), variable.name());
  }

  /** Frees the slots that an action takes. */
  void scoped(Runnable action) {
    int before = taken.size();
    action.run();
    while (taken.size() > before) {
      free.push(taken.pop());
    }
  }

  /** Gives an action slots that no other code has, since any may call the steps that it adds. */
  void apart(Runnable action) {
    Deque<Integer> others = free;
    free = new ArrayDeque<>();
    scoped(action);
    free = others;
  }
}
