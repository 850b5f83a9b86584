package dev.kiln.benchmarks.opencl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;

/** A hand-written kernel whose arguments are set once, as the fastest host code would. */
public final class RawKernel {
  private static final int[][] GROUPS_1D = {{256}, {128}, {64}, {32}, {512}, {1024}};
  private static final int[][] GROUPS_2D = {
    {32, 8}, {16, 16}, {8, 8}, {16, 8}, {8, 16}, {32, 4}, {64, 2}, {64, 4}, {128, 1}, {128, 2},
    {256, 1}, {32, 16}, {64, 8}, {32, 32}
  };

  final RawDevice device;
  final cl_kernel kernel;

  RawKernel(RawDevice device, cl_kernel kernel, Object... arguments) {
    this.device = device;
    this.kernel = kernel;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof RawBuffer buffer) {
        CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, Pointer.to(buffer.memory));
      } else if (arguments[i] instanceof Float value) {
        CL.clSetKernelArg(kernel, i, Sizeof.cl_float, Pointer.to(new float[] {value}));
      } else {
        CL.clSetKernelArg(kernel, i, Sizeof.cl_int, Pointer.to(new int[] {(int) arguments[i]}));
      }
    }
  }

  /** Returns the launch of a range in groups of one size. */
  public RawLaunch over(int[] size, int... group) {
    return new RawLaunch(this, size, group);
  }

  /** Returns a launch for each usual group size that fits, and last one that the driver sizes. */
  public List<RawLaunch> candidates(int... size) {
    long[] limit = new long[1];
    CL.clGetKernelWorkGroupInfo(
        kernel, device.id, CL.CL_KERNEL_WORK_GROUP_SIZE, Sizeof.size_t, Pointer.to(limit), null);
    List<RawLaunch> launches = new ArrayList<>();
    for (int[] group : size.length == 1 ? GROUPS_1D : GROUPS_2D) {
      int last = size.length - 1;
      boolean divides = size[0] % group[0] == 0 && size[last] % group[last] == 0;
      if (divides && Arrays.stream(group).reduce(1, Math::multiplyExact) <= limit[0]) {
        launches.add(over(size, group));
      }
    }
    launches.add(over(size));
    return launches;
  }
}
