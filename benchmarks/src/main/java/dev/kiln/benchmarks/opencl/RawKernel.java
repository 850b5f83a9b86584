package dev.kiln.benchmarks.opencl;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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

  private static final int[][] GROUPS_3D = {
    {32, 8, 1},
    {32, 4, 2},
    {32, 4, 1},
    {32, 2, 4},
    {32, 4, 4},
    {16, 4, 4},
    {8, 8, 4},
    {64, 4, 1},
    {64, 2, 2},
    {64, 2, 1},
    {128, 1, 1},
    {128, 2, 1},
    {256, 1, 1},
    {64, 4, 2}
  };

  final RawDevice device;
  final cl_kernel kernel;

  RawKernel(RawDevice device, cl_kernel kernel, Object... arguments) {
    this.device = device;
    this.kernel = kernel;
    setting(arguments).run();
  }

  /** Returns code that sets all its arguments, and makes no objects as it does so. */
  public Runnable setting(Object... arguments) {
    long[] sizes = new long[arguments.length];
    Pointer[] values = new Pointer[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      sizes[i] = arguments[i] instanceof RawBuffer ? Sizeof.cl_mem : Sizeof.cl_int;
      values[i] =
          arguments[i] instanceof RawBuffer buffer
              ? Pointer.to(buffer.memory)
              : arguments[i] instanceof Float value
                  ? Pointer.to(new float[] {value})
                  : Pointer.to(new int[] {(int) arguments[i]});
    }
    return () -> {
      for (int i = 0; i < values.length; i++) {
        CL.clSetKernelArg(kernel, i, sizes[i], values[i]);
      }
    };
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
    for (int[] group : List.of(GROUPS_1D, GROUPS_2D, GROUPS_3D).get(size.length - 1)) {
      boolean divides = IntStream.range(0, size.length).allMatch(d -> size[d] % group[d] == 0);
      if (divides && Arrays.stream(group).reduce(1, Math::multiplyExact) <= limit[0]) {
        launches.add(over(size, group));
      }
    }
    launches.add(over(size));
    return launches;
  }
}
