package dev.kiln.runtime.memory;

import dev.kiln.KilnException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The Java arrays whose only current copy went with a lost device. No device takes them again. */
final class Stale {
  private static final WeakIdentityMap<String> DEVICES = new WeakIdentityMap<>(name -> {});

  /** The devices with device-only arrays, which no scope ever tries to copy back. */
  private static final List<Residency> PINNING = new CopyOnWriteArrayList<>();

  private Stale() {}

  static void mark(Object leaf, String device) {
    DEVICES.put(leaf, device);
  }

  static void watch(Residency pinning) {
    if (!PINNING.contains(pinning)) {
      PINNING.add(pinning);
    }
  }

  /** Throws if a leaf is out of date. */
  static void refuse(Object leaf) {
    String device = DEVICES.get(leaf);
    for (int i = 0; device == null && i < PINNING.size(); i++) {
      device = PINNING.get(i).loserOf(leaf);
    }
    if (device != null) {
      throw new KilnException(
          ("%s was lost with the only current copy of one %s, so that array is out of date. Make a new"
                  + " array from data that you trust.")
              .formatted(device, leaf.getClass().getTypeName()));
    }
  }
}
