package dev.kiln.aparapi;

import dev.kiln.KilnException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * The arguments of one call: the pass, the size of each local field and the shape of one that has
 * rows, and atomics as ints.
 */
final class Arguments {
  /** The ints that a device works on, and what they were before. */
  @SuppressWarnings("ArrayRecordComponent") // Copies are never compared.
  private record Copy(int[] values, int[] before, String label) {}

  private final List<Object> values = new ArrayList<>(List.of(0));
  private final IdentityHashMap<AtomicInteger[], Copy> copies = new IdentityHashMap<>();
  private final Set<AtomicInteger> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  Arguments(List<BridgedField> fields, Object receiver) {
    for (BridgedField field : fields) {
      if (field.space() == BridgedField.Space.LOCAL) {
        int[] shape = field.shape(receiver);
        values.add(IntStream.of(shape).reduce(1, Math::multiplyExact));
        if (shape.length > 1) {
          IntStream.of(shape).forEach(values::add);
        }
      } else if (field.space() == BridgedField.Space.GLOBAL) {
        var atomics = (AtomicInteger[]) field.get(receiver);
        values.add(copies.computeIfAbsent(atomics, all -> copy(all, field.label())).values());
      }
    }
  }

  Object[] ofPass(int pass) {
    values.set(0, pass);
    return values.toArray();
  }

  /** Only what changed, because the Java method on JTP works on the atomics themselves. */
  void writeBack() {
    copies.forEach(
        (atomics, copy) -> {
          for (int i = 0; i < atomics.length; i++) {
            if (copy.values()[i] != copy.before()[i]
                && !atomics[i].compareAndSet(copy.before()[i], copy.values()[i])) {
              throw new KilnException(
                  ("Another thread changed %s[%s] while the kernel changed its own copy, so the"
                          + " kernel's updates could not be stored. Give each thread its own"
                          + " atomics, or let the threads take turns.")
                      .formatted(copy.label(), i));
            }
          }
        });
  }

  private Copy copy(AtomicInteger[] atomics, String label) {
    int[] ints = new int[atomics.length];
    for (int i = 0; i < ints.length; i++) {
      if (atomics[i] == null) {
        throw new NullPointerException(label + "[" + i + "] is null");
      } else if (!seen.add(atomics[i])) {
        throw new IllegalArgumentException(
            "%s[%s] is an AtomicInteger that the kernel also holds elsewhere, and a device would count each apart"
                .formatted(label, i));
      }
      ints[i] = atomics[i].get();
    }
    return new Copy(ints, ints.clone(), label);
  }
}
