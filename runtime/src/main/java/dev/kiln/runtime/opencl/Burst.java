package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Work;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;

/**
 * Recorded launches that go to the driver one straight after another. A call of the driver empties
 * the processor's caches, so bookkeeping between two of them takes several times as long as it does
 * in a loop of its own. The caller holds the context's lock.
 */
final class Burst {
  /** Other threads wait for the lock meanwhile. */
  private static final int LONGEST = 64;

  private final ClQueue queue;
  private final int from;
  private final List<ClLaunch> launches = new ArrayList<>();
  private int enqueued;

  Burst(ClQueue queue, @Nullable Work[] steps, int from) {
    this.queue = queue;
    this.from = from;
    for (int i = from; i < Math.min(steps.length, from + LONGEST); i++) {
      Work step = steps[i];
      // A launch that comes twice would need two flags at once.
      if (step == null
          || !(step.bare() instanceof ClLaunch launch && launch.isReadyOn(queue))
          || (launch.canFault() && launches.contains(launch))) {
        break;
      }
      launches.add(launch);
    }
  }

  /**
   * Gives the step after the last that started. One that the driver refuses is left to fail alone.
   */
  int start(@Nullable Command[] started) {
    if (launches.isEmpty()) {
      return from;
    }
    queue.timeline.beforeCommand();
    FaultFlags.@Nullable Flag[] flags = new FaultFlags.Flag[launches.size()];
    try {
      var kernels = new cl_kernel[flags.length];
      var grids = new Grid[flags.length];
      for (int i = 0; i < flags.length; i++) {
        ClLaunch launch = launches.get(i);
        flags[i] = launch.canFault() ? queue.context.faultFlags.take(queue) : null;
        kernels[i] = launch.with(flags[i]).handle;
        grids[i] = launch.grid;
      }
      Cl.status(() -> enqueue(kernels, grids));
    } finally {
      for (int i = 0; i < flags.length; i++) {
        FaultFlags.Flag flag = flags[i];
        if (i < enqueued) {
          started[from + i] = new ClCommand(queue, null, null, flag);
          queue.timeline.launchedAsync();
        } else if (flag != null) {
          flag.sheet().abandon(queue);
        }
      }
    }
    return from + enqueued;
  }

  private int enqueue(cl_kernel[] kernels, Grid[] grids) {
    int status = CL.CL_SUCCESS;
    while (status == CL.CL_SUCCESS && enqueued < kernels.length) {
      status = grids[enqueued].enqueue(queue.handle, kernels[enqueued], null, null);
      enqueued += status == CL.CL_SUCCESS ? 1 : 0;
    }
    return status;
  }
}
