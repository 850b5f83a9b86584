package dev.kiln.runtime.memory;

import dev.kiln.KilnException;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.WeakIdentityMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses Java arrays whose only current copy is on another device, or went with a lost one. */
final class StaleArrays {
  private static final WeakIdentityMap<String> DEVICES = new WeakIdentityMap<>(name -> {});

  /** The devices with device-only arrays, which no scope ever tries to copy back. */
  private static final List<Residency> PINNING = new CopyOnWriteArrayList<>();

  private StaleArrays() {}

  static void mark(Object leaf, String device) {
    DEVICES.put(leaf, device);
  }

  static void watch(Residency pinning) {
    if (!PINNING.contains(pinning)) {
      PINNING.add(pinning);
      Daemons.atExit(pinning::reportAtExit);
    }
  }

  /** The devices that may have device-only arrays, and still work. */
  static List<Residency> pinning() {
    return PINNING.isEmpty()
        ? List.of()
        : PINNING.stream().filter(each -> !each.memory.backend().isLost()).toList();
  }

  static Stream<Object> deviceOnly() {
    return PINNING.stream().flatMap(each -> each.deviceOnlyLeaves().stream());
  }

  /** The device on which a device-only leaf has results that were not pulled; or null. */
  static @Nullable Residency pinner(Object leaf) {
    return PINNING.stream().filter(each -> each.hasUnpulledResults(leaf)).findAny().orElse(null);
  }

  /** Throws if a leaf is out of date for a device, or with null for the host. */
  static void refuse(Object leaf, @Nullable Residency user) {
    String device = DEVICES.get(leaf);
    for (int i = 0; device == null && i < PINNING.size(); i++) {
      Residency pinning = PINNING.get(i);
      boolean lost = pinning.memory.backend().isLost();
      if ((lost || !pinning.equals(user)) && pinning.hasUnpulledResults(leaf)) {
        device = pinning.memory.device().name();
        if (!lost) {
          throw new IllegalArgumentException(
              "This %s is a device-only buffer whose current contents are on %s. Keep it there and pull it first."
                  .formatted(leaf.getClass().getTypeName(), device));
        }
      }
    }
    if (device != null) {
      throw new KilnException(
          ("%s was lost with the only current copy of one %s, so that array is out of date. Make a new"
                  + " array from data that you trust.")
              .formatted(device, leaf.getClass().getTypeName()));
    }
  }
}
