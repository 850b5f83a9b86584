package dev.kiln.kernels.base;

import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.WorkItem;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out whether a device can run the GPU forms. Its own limit does not tell, because some
 * drivers allow any kernel with a barrier far fewer items. A call that learnt so halfway through
 * could not start again in the other form.
 */
final class GroupTrial {
  /** The most that the GPU forms need. */
  private static final int GROUP = 256;

  private static final int LOCAL_BYTES = 32 << 10;

  private static final Map<Device, Boolean> RESULTS = new WeakHashMap<>();

  private GroupTrial() {}

  static synchronized boolean passes(Device device) {
    return device.localMemory() >= LOCAL_BYTES
        && RESULTS.computeIfAbsent(device, GroupTrial::launches);
  }

  private static boolean launches(Device device) {
    if (device.recording().isPresent()) {
      // The trial is no part of the recording, which takes all that its own thread launches.
      return CompletableFuture.supplyAsync(() -> launches(device), task -> new Thread(task).start())
          .join();
    }
    try (var out = device.allocate(int[].class, GROUP)) {
      new GroupTrialLauncher(device).reverseAsync(Sizes.groups(1, GROUP), out);
      return true;
    } catch (IllegalArgumentException groupTooLarge) {
      return false;
    }
  }

  @Kernel(group = GROUP)
  static void reverse(WorkItem item, @Local(GROUP) int[] shared, int[] out) {
    int self = item.localId(0);
    shared[self] = self;
    item.barrier();
    out[self] = shared[GROUP - 1 - self];
  }
}
