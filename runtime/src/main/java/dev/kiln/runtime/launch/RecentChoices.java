package dev.kiln.runtime.launch;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The choices of a kernel's last few launches, since a loop tends to launch on the same arrays
 * again. A choice depends only on the device, the range, where each array lies, and the scalars
 * that are in a term, are specialised or size local memory. It holds no device memory.
 */
final class RecentChoices {
  /**
   * What a launch's inputs decide.
   *
   * @param terms the values of the terms of the build's plan
   * @param plan the one that holds the variant
   * @param uses what the launch does to the memory of each array
   * @param memo what the back end works out from the same inputs
   */
  record Choice(
      TermTable.Values terms,
      LinkedVariants plan,
      Variant variant,
      List<Use> uses,
      AtomicReference<@Nullable Object> memo) {}

  /** Enough for arrays that take turns. */
  private static final int SIZE = 4;

  /** An input, or a component of one that is a record. */
  private record Scalar(int input, List<Integer> path) {
    long bits(Object[] values) {
      return Scalars.bits(Scalars.at(values[input], path));
    }
  }

  /** It has the view of each array and of the result, and the bits of the scalars that matter. */
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Entry(
      Device device, Range range, @Nullable View[] views, long[] bits, Choice choice) {}

  private final int slots;
  private final Scalar[] scalars;

  /** The same, by input and path. Linking a record's own hash would slow a first launch. */
  private final Map<List<?>, Scalar> found = new LinkedHashMap<>();

  /** Entries are immutable, so a race can only lose one. */
  private final @Nullable Entry[] entries = new Entry[SIZE];

  private int next;

  RecentChoices(KernelSpec spec, TermTable terms) {
    List<Input> inputs = spec.inputs();
    slots = inputs.size() + 1;
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).use() == Input.Use.SPECIAL || inputs.get(i).use() == Input.Use.LOCAL) {
        found.put(List.of(i, List.of()), new Scalar(i, List.of()));
      }
    }
    for (Expr.Host leaf : terms.leaves()) {
      if (leaf.isValue()) {
        found.put(List.of(leaf.number(), leaf.path()), new Scalar(leaf.number(), leaf.path()));
      }
    }
    scalars = found.values().toArray(new Scalar[0]);
  }

  /** Whether a choice is reused only for the same value of a scalar. */
  boolean compares(Expr.Host scalar) {
    return found.containsKey(List.of(scalar.number(), scalar.path()));
  }

  @Nullable Choice find(Device device, Range range, Object[] values, LaunchArrays arrays) {
    for (Entry entry : entries) {
      if (entry != null
          && matches(entry, values, arrays)
          && entry.device().equals(device)
          && entry.range().equals(range)) {
        return entry.choice();
      }
    }
    return null;
  }

  void add(Device device, Range range, Object[] values, LaunchArrays arrays, Choice choice) {
    @Nullable View[] views = new View[slots];
    for (int slot = 0; slot < slots; slot++) {
      views[slot] = arrays.viewOrNull(slot);
    }
    long[] bits = new long[scalars.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = scalars[i].bits(values);
    }
    entries[Math.floorMod(next++, SIZE)] = new Entry(device, range, views, bits, choice);
  }

  private boolean matches(Entry entry, Object[] values, LaunchArrays arrays) {
    for (int slot = 0; slot < slots; slot++) {
      View then = entry.views()[slot];
      if (then != null && !then.coincides(arrays.view(slot))) {
        return false;
      }
    }
    for (int i = 0; i < scalars.length; i++) {
      if (entry.bits()[i] != scalars[i].bits(values)) {
        return false;
      }
    }
    return true;
  }
}
