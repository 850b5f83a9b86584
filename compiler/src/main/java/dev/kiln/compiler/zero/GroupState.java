package dev.kiln.compiler.zero;

import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Constant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is sure about those items of a group that may reach one point of a kernel. */
final class GroupState {
  /** In place of an item's number: a barrier has shown the write to all. */
  private static final int ALL = -1;

  private static final int NOBODY = -2;

  /** No device has local memory of more elements. */
  private static final int MOST_ELEMENTS = 1 << 17;

  private static final int[] UNWRITTEN = {};

  /** The items that may be here. */
  final BitSet items;

  /** Each item's value of a variable, where it is known. The arrays never change. */
  final Map<Variable, @Nullable Constant[]> values = new HashMap<>();

  /** By position, an item that has written the element if it is here. */
  private final Map<Memory, int[]> writers = new HashMap<>();

  /** The memories whose writers no other state shares. */
  private final Set<Memory> unshared = new HashSet<>();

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
      copy.writers.putAll(writers);
      unshared.clear();
    }
    return copy;
  }

  void write(Memory memory, int position, int item) {
    if (position >= 0 && position < MOST_ELEMENTS) {
      int[] written = own(memory, position + 1);
      written[position] = written[position] == ALL ? ALL : item;
    }
  }

  boolean sees(Memory memory, int position, int item) {
    int[] written = writers.getOrDefault(memory, UNWRITTEN);
    int writer = position >= 0 && position < written.length ? written[position] : NOBODY;
    return writer == ALL || writer == item || full.contains(memory);
  }

  /** The function gives the elements of a memory, or -1 if that is not known. */
  void barrier(ToIntFunction<Memory> lengths) {
    for (Memory memory : List.copyOf(writers.keySet())) {
      int[] written = own(memory, 0);
      Arrays.setAll(written, i -> isHere(written[i]) ? ALL : written[i]);
      int length = lengths.applyAsInt(memory);
      if (length >= 0 && IntStream.range(0, length).allMatch(i -> sees(memory, i, ALL))) {
        full.add(memory);
      }
    }
  }

  /** The state where two ways meet. */
  GroupState join(GroupState other) {
    if (items.isEmpty() || other.items.isEmpty()) {
      return items.isEmpty() ? other : this;
    }
    var joined = new GroupState((BitSet) items.clone());
    joined.items.or(other.items);
    full.stream().filter(other.full::contains).forEach(joined.full::add);
    unshared.clear();
    other.unshared.clear();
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
        (memory, written) -> {
          int[] theirs = other.writers.getOrDefault(memory, UNWRITTEN);
          if (written == theirs) {
            joined.writers.put(memory, written);
            return;
          }
          boolean theySeeAll = other.full.contains(memory);
          int[] both = joined.own(memory, written.length);
          for (int i = 0; i < written.length; i++) {
            int writer = written[i];
            boolean onlyHere = writer >= 0 && !other.items.get(writer);
            boolean thereToo =
                theySeeAll || (i < theirs.length && (theirs[i] == ALL || theirs[i] == writer));
            both[i] = both[i] != ALL && isHere(writer) && (onlyHere || thereToo) ? writer : both[i];
          }
        });
  }

  private boolean isHere(int writer) {
    return writer == ALL || (writer != NOBODY && items.get(writer));
  }

  /** The writers of a memory, to be changed, for at least so many elements. */
  private int[] own(Memory memory, int length) {
    int[] old = writers.getOrDefault(memory, UNWRITTEN);
    if (!unshared.add(memory) && length <= old.length) {
      return old;
    }
    int[] copy =
        Arrays.copyOf(old, length <= old.length ? old.length : Math.max(length, 2 * old.length));
    Arrays.fill(copy, old.length, copy.length, NOBODY);
    writers.put(memory, copy);
    return copy;
  }
}
