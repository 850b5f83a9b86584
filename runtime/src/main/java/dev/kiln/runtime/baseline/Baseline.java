package dev.kiln.runtime.baseline;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.layout.Run;
import java.util.List;
import java.util.function.Supplier;

/**
 * The values on which some Java arrays and their device memory last agreed. An element that now
 * differs from it on one side was written on that side. It does not hold the arrays, and runs are
 * of whole ones, each at its own place.
 */
public interface Baseline {
  /** Why elements come back. */
  enum Purpose {
    /** The arrays stay on the device, whose values become the baseline. */
    PULL,
    /** The arrays leave the device. */
    LEAVE
  }

  /** Copies to the device, and remembers what it sent. */
  void upload(BackendQueue queue, List<Run> runs);

  /**
   * Copies back the elements that the device has changed and the host has not.
   *
   * @param filled whether every element was surely written, so that those that still have their old
   *     value may be stored too
   * @return as {@link #hostWrites} does
   */
  List<Run.Piece> download(BackendQueue queue, List<Run> runs, Purpose purpose, boolean filled);

  /** Single elements that the host has changed, at least one for each array that has any. */
  List<Run.Piece> hostWrites(List<Run> runs);

  /** Lets other threads start on {@link #hostWrites}. The caller must ask for the result. */
  default Supplier<List<Run.Piece>> startLooking(List<Run> runs) {
    return () -> hostWrites(runs);
  }

  /** Takes in the present values of any part of an array, which some other copy has moved. */
  void adopt(Run.Piece part);

  void release();
}
