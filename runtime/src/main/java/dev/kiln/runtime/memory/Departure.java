package dev.kiln.runtime.memory;

import dev.kiln.DeviceLostException;
import dev.kiln.OpenClException;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.order.Allocation;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Kept arrays on their way back to the host. */
record Departure(Memory memory, Map<Allocation, List<Run.Piece>> leaving) {
  void awaitWriters() {
    whole().forEach(memory.scheduler()::awaitWriters);
  }

  /** Copies back what was written. If the device is lost, what is left is marked as stale. */
  void copyBack() {
    // Another thread's launch may have found one, and would write it after the copy.
    whole().forEach(memory.scheduler()::retire);
    Attempts.forEach(leaving.keySet(), this::copyBack);
  }

  private void copyBack(Allocation allocation) {
    List<Run.Piece> written =
        memory.scheduler().written(allocation, Objects.requireNonNull(leaving.get(allocation)));
    if (written.isEmpty()) {
      return;
    }
    try {
      download(allocation, written);
    } catch (RuntimeException e) {
      if (!memory.backend().isLost()) {
        throw e;
      }
      String device = memory.device().name();
      written.forEach(piece -> Stale.mark(piece.array(), device));
      throw new DeviceLostException(
          device
              + " is lost with the only current copy of a kept array. The Java array is out of date.",
          e);
    }
  }

  /** This is the last chance of these results, so a failed call does not cost them. */
  private void download(Allocation allocation, List<Run.Piece> pieces) {
    try {
      memory.download(allocation, pieces);
    } catch (OpenClException once) {
      memory.download(allocation, pieces);
    }
  }

  /** The allocations in which no other array stays. */
  private List<Allocation> whole() {
    return leaving.entrySet().stream()
        .filter(
            each ->
                each.getValue().stream().mapToLong(Run.Piece::length).sum()
                    == each.getKey().storage().count())
        .map(Map.Entry::getKey)
        .toList();
  }
}
