package dev.kiln.runtime.launch;

import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.runtime.description.Input;
import dev.kiln.runtime.description.KernelSpec;
import dev.kiln.runtime.layout.Scalars;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The choices of a kernel's last few launches, since a loop tends to launch on the same arrays
 * again. A choice depends only on the device, the range, where each array lies, and the scalars
 * that are in a term, are specialised or size local memory. It holds no device memory.
 */
final class RecentChoices {
  /** Enough for arrays that take turns. */
  private static final int SIZE = 4;

  /** The key has the view of each array and of the result, and then the scalars that matter. */
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Entry(Device device, Range range, @Nullable Object[] key, Choice choice) {}

  private final int slots;
  private final int[] scalars;

  /** Entries are immutable, so a race can only lose one. */
  private final @Nullable Entry[] entries = new Entry[SIZE];

  private int next;

  RecentChoices(KernelSpec spec) {
    slots = spec.inputs().size() + 1;
    scalars = IntStream.range(0, slots - 1).filter(input -> matters(spec, input)).toArray();
  }

  @Nullable Choice find(Device device, Range range, Object[] values, Binding binding) {
    for (Entry entry : entries) {
      if (entry != null
          && matches(entry.key(), values, binding)
          && entry.device().equals(device)
          && entry.range().equals(range)) {
        return entry.choice();
      }
    }
    return null;
  }

  void add(Device device, Range range, Object[] values, Binding binding, Choice choice) {
    @Nullable Object[] key = new Object[slots + scalars.length];
    for (int slot = 0; slot < slots; slot++) {
      key[slot] = binding.viewOrNull(slot);
    }
    for (int i = 0; i < scalars.length; i++) {
      key[slots + i] = values[scalars[i]];
    }
    entries[Math.floorMod(next++, SIZE)] = new Entry(device, range, key, choice);
  }

  @SuppressWarnings("ReferenceEquality") // A record's equals may be the user's own.
  private boolean matches(@Nullable Object[] key, Object[] values, Binding binding) {
    for (int slot = 0; slot < slots; slot++) {
      if (key[slot] != binding.viewOrNull(slot)) {
        return false;
      }
    }
    for (int i = 0; i < scalars.length; i++) {
      Object now = values[scalars[i]];
      Object then = key[slots + i];
      if (now != then && (now instanceof Record || Scalars.bits(now) != Scalars.bits(then))) {
        return false;
      }
    }
    return true;
  }

  private static boolean matters(KernelSpec spec, int input) {
    Input.Use use = spec.inputs().get(input).use();
    return use == Input.Use.SPECIAL
        || use == Input.Use.LOCAL
        || (!use.isArray() && spec.terms().readsValueOf(input));
  }
}
