package dev.kiln.benchmarks.opencl;

import dev.kiln.benchmarks.measure.Contender;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jocl.CL;

/** A hand-written kernel with its range and group size. It asks for no events. */
public final class RawLaunch implements Contender {
  private final RawKernel kernel;
  private final long[] size;
  private final long[] group;

  RawLaunch(RawKernel kernel, int[] size, int[] group) {
    this.kernel = kernel;
    this.size = Arrays.stream(size).asLongStream().toArray();
    this.group = Arrays.stream(group).asLongStream().toArray();
  }

  /** Queues one launch. */
  public void enqueue() {
    long[] local = group.length == 0 ? null : group;
    CL.clEnqueueNDRangeKernel(
        kernel.device.queue, kernel.kernel, size.length, null, size, local, 0, null, null);
  }

  @Override
  public void run(int times) {
    for (int i = 0; i < times; i++) {
      enqueue();
    }
    CL.clFinish(kernel.device.queue);
  }

  /** Returns the number of work-items in dimension 0. */
  public long items() {
    return size[0];
  }

  /** Describes the group size. */
  public String group() {
    return group.length == 0
        ? "driver's group"
        : Arrays.stream(group)
            .mapToObj(Long::toString)
            .collect(Collectors.joining("x", "group ", ""));
  }
}
