package dev.kiln.runtime.memory;

import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.layout.Placement;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lays the leaves of Java arrays end to end, each of them once. */
public final class Packing {
  private final List<Object> leaves = new ArrayList<>(1);

  /** The positions of all leaves but the first, which is usually the only one. */
  private Map<Object, Integer> later = Collections.emptyMap();

  private int count;

  public void add(List<Object> more) {
    for (Object leaf : more) {
      if (!has(leaf)) {
        if (!leaves.isEmpty()) {
          later = later.isEmpty() ? new IdentityHashMap<>() : later;
          later.put(leaf, count);
        }
        leaves.add(leaf);
        count = Shape.checkedCount((long) count + Array.getLength(leaf));
      }
    }
  }

  /** Whether it has any of these leaves. */
  public boolean sharesWith(List<Object> others) {
    for (Object other : others) {
      if (has(other)) {
        return true;
      }
    }
    return false;
  }

  public List<Object> leaves() {
    return leaves;
  }

  /** The number of elements. */
  public int count() {
    return count;
  }

  public int position(Object leaf) {
    return isFirst(leaf) ? 0 : Objects.requireNonNull(later.get(leaf));
  }

  /** Each leaf in its place. */
  public List<Run.Piece> pieces() {
    return leaves.stream().map(leaf -> new Run.Piece(leaf, position(leaf))).toList();
  }

  /** Where an array lies whose leaves have been added. */
  public Placement place(HostArray host) {
    int[] positions = new int[host.leaves().size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = position(host.leaves().get(i));
    }
    return new Placement(host.shape(), positions);
  }

  private boolean has(Object leaf) {
    return isFirst(leaf) || later.containsKey(leaf);
  }

  private boolean isFirst(Object leaf) {
    return !leaves.isEmpty() && leaves.get(0) == leaf;
  }
}
