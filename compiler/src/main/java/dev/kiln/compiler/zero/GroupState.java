package dev.kiln.compiler.zero;

import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Constant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is sure about those items of a group that may reach one point of a kernel. */
final class GroupState {
  /** In place of an item's number: a barrier has shown the write to all. */
  private static final int ALL = -1;

  /** The items that may be here. */
  final BitSet items;

  /** Each item's value of a variable, where it is known. The arrays never change. */
  final Map<Variable, @Nullable Constant[]> values = new HashMap<>();

  /** By position, an item that has written the element if it is here. */
  private final Map<Memory, Map<Integer, Integer>> writers = new HashMap<>();

  /** The memories that all items have seen written as a whole. */
  final Set<Memory> full = new HashSet<>();

  GroupState(BitSet items) {
    this.items = items;
  }

  /** A copy for some of the items. */
  GroupState of(BitSet some) {
    var copy = new GroupState(some);
    if (!some.isEmpty()) {
      copy.values.putAll(values);
      copy.full.addAll(full);
      writers.forEach((memory, written) -> copy.writersOf(memory).putAll(written));
    }
    return copy;
  }

  void write(Memory memory, int position, int item) {
    writersOf(memory).merge(position, item, (old, own) -> old == ALL ? old : own);
  }

  boolean sees(Memory memory, int position, int item) {
    Integer writer = writersOf(memory).get(position);
    return full.contains(memory) || (writer != null && (writer == ALL || writer == item));
  }

  void barrier() {
    writers.forEach(
        (memory, written) -> {
          written.replaceAll(
              (position, writer) -> writer == ALL || items.get(writer) ? ALL : writer);
          if (memory.input() < 0
              && memory.length() instanceof Expr.Literal length
              && IntStream.range(0, (int) length.value().bits())
                  .allMatch(position -> sees(memory, position, ALL))) {
            full.add(memory);
          }
        });
  }

  /** The state where two ways meet. */
  GroupState join(GroupState other) {
    if (items.isEmpty() || other.items.isEmpty()) {
      return items.isEmpty() ? other : this;
    }
    var joined = new GroupState((BitSet) items.clone());
    joined.items.or(other.items);
    full.stream().filter(other.full::contains).forEach(joined.full::add);
    keepWrites(other, joined);
    other.keepWrites(this, joined);
    values.forEach(
        (variable, own) -> {
          @Nullable Constant[] theirs = other.values.get(variable);
          if (theirs != null) {
            joined.values.put(
                variable, Arrays.equals(own, theirs) ? own : join(own, other, theirs));
          }
        });
    return joined;
  }

  private @Nullable Constant[] join(
      @Nullable Constant[] own, GroupState other, @Nullable Constant[] theirs) {
    @Nullable Constant[] both = own.clone();
    other.items.stream()
        .filter(item -> !Objects.equals(own[item], theirs[item]))
        .forEach(item -> both[item] = items.get(item) ? null : theirs[item]);
    return both;
  }

  private void keepWrites(GroupState other, GroupState joined) {
    writers.forEach(
        (memory, written) ->
            written.forEach(
                (position, writer) -> {
                  boolean here = writer == ALL || items.get(writer);
                  boolean onlyHere = writer != ALL && !other.items.get(writer);
                  if (here && (onlyHere || other.sees(memory, position, writer))) {
                    joined.write(memory, position, writer);
                  }
                }));
  }

  private Map<Integer, Integer> writersOf(Memory memory) {
    return writers.computeIfAbsent(memory, unused -> new HashMap<>());
  }
}
