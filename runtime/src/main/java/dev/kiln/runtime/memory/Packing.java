package dev.kiln.runtime.memory;

import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Shape;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** Lays the leaves of Java arrays end to end, each of them once. */
public final class Packing {
  private final IdentityHashMap<Object, Integer> positions = new IdentityHashMap<>(4);
  private final List<Object> leaves = new ArrayList<>();
  private int count;

  public void add(List<Object> more) {
    for (Object leaf : more) {
      if (positions.putIfAbsent(leaf, count) == null) {
        leaves.add(leaf);
        count = Shape.checkedCount((long) count + Array.getLength(leaf));
      }
    }
  }

  /** Whether it has any of these leaves. */
  public boolean sharesWith(List<Object> others) {
    return others.stream().anyMatch(positions::containsKey);
  }

  public List<Object> leaves() {
    return leaves;
  }

  /** The number of elements. */
  public int count() {
    return count;
  }

  public int position(Object leaf) {
    return Objects.requireNonNull(positions.get(leaf));
  }

  /** Where an array lies whose leaves have been added. */
  public Placement place(HostArray host) {
    return new Placement(host.shape(), host.leaves().stream().mapToInt(this::position).toArray());
  }
}
