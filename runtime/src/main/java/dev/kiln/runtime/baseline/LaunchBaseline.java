package dev.kiln.runtime.baseline;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.layout.Run;
import java.util.List;

/**
 * The values with which some Java arrays went to a device. It does not hold the arrays, and runs
 * are of whole ones, each at its own place. This much serves one launch, after which nobody asks
 * what the host wrote meanwhile.
 */
public interface LaunchBaseline {
  /** Copies to the device, and remembers what it sent. */
  void upload(BackendQueue queue, List<Run> runs);

  /** Copies back the elements that the device has changed, as the arrays leave it. */
  void downloadChanges(BackendQueue queue, List<Run> runs);

  void release();
}
