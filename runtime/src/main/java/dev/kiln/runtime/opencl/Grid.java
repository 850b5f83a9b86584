package dev.kiln.runtime.opencl;

import dev.kiln.Range;
import dev.kiln.compiler.merge.Merge;
import dev.kiln.runtime.backend.KernelBuild;
import dev.kiln.runtime.backend.Launch;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jspecify.annotations.Nullable;

/** The sizes that OpenCL is given for a launch, and how they are chosen. */
final class Grid {
  /** The items of a group that Kiln chooses, and how many of them lie side by side. */
  private static final int GROUP = 256;

  private static final int GROUP_WIDTH = 32;
  private static final int FEW_LANES = 4;
  private static final int LEAST_GPU_GROUP = 64;

  /** The groups of a reduction for each compute unit: twice what a GPU's can hold at once. */
  private static final int GROUPS_PER_UNIT = 16;

  /** On a CPU, the steps of a reduction's item. With fewer, combining the group dominates. */
  private static final int CPU_STRIDES = 32;

  private static final int LEAST_CPU_GROUP = 16;

  /** The most private memory that a GPU gives an item. */
  private static final int GPU_PRIVATE_BYTES = 512 << 10;

  private static final int MOST_CPU_GROUPS = 65_535;

  final long @Nullable [] offset;
  final long[] global;

  /** Empty leaves the choice to the driver. */
  final long[] local;

  private Grid(long @Nullable [] offset, long[] global, long[] local) {
    this.offset = offset;
    this.global = global;
    this.local = local;
  }

  /** Groups in one dimension. */
  static Grid ofGroups(long count, long size) {
    return new Grid(null, new long[] {count * size}, new long[] {size});
  }

  /** The launch's range, padded to whole groups. */
  static Grid covering(ClContext context, Launch launch, ClKernel kernel) {
    if (launch.variant().threads() > 0) {
      return ofTiles(context.device, launch);
    }
    Range range = launch.range();
    int rank = range.rank();
    long[] global = new long[rank];
    long[] offset = new long[rank];
    Merge merge = launch.variant().merge();
    boolean shifted = false;
    for (int d = 0; d < rank; d++) {
      global[d] = merge.items(d, range.size(d));
      offset[d] = range.offset(d);
      shifted |= offset[d] != 0;
    }
    long[] local =
        range.hasGroup()
            ? given(context.device, launch, kernel)
            : wanted(context, launch, global, mostItems(context.device, launch, kernel));
    for (int d = 0; d < rank; d++) {
      global[d] = divideUp(global[d], local[d]) * local[d];
    }
    return new Grid(shifted && merge.isNone() ? offset : null, global, local);
  }

  /** A group for each index. */
  private static Grid ofTiles(ClDevice device, Launch launch) {
    int threads = launch.variant().threads();
    if (threads > device.capabilities.maxGroupSize()) {
      throw tooLarge(
          device, launch, threads + " threads for its tiles", device.capabilities.maxGroupSize());
    }
    checkPrivateMemory(device, launch, launch.privateBytes(), threads);
    long[] global = new long[launch.range().rank()];
    long[] local = new long[global.length];
    Arrays.setAll(local, d -> d == 0 ? threads : 1);
    Arrays.setAll(global, d -> local[d] * launch.range().size(d));
    return new Grid(null, global, local);
  }

  /** The launch's range as it is, in the groups that it or the kernel asks for. */
  static Grid exactly(ClDevice device, Launch launch, ClKernel kernel, long privateBytes) {
    Range range = launch.range();
    long[] global = new long[range.rank()];
    long[] offset = new long[range.rank()];
    Arrays.setAll(global, range::size);
    Arrays.setAll(offset, range::offset);
    long[] required = kernel.requiredGroup;
    if (required[0] == 0) {
      long[] local = range.hasGroup() ? given(device, launch, kernel) : new long[0];
      checkPrivateMemory(device, launch, privateBytes, itemsOf(local));
      return new Grid(
          offset,
          global,
          range.hasGroup() || device.privateRoom == Long.MAX_VALUE
              ? local
              : small(device, global, kernel, privateBytes));
    }
    for (int d = 0; d < required.length; d++) {
      if (range.size(d) % required[d] != 0 || (range.hasGroup() && range.group(d) != required[d])) {
        throw new IllegalArgumentException(
            "%s requires groups of %s, which %s does not fit"
                .formatted(launch.name(), Arrays.toString(required), range));
      }
    }
    checkPrivateMemory(device, launch, privateBytes, itemsOf(required));
    return new Grid(offset, global, Arrays.copyOf(required, global.length));
  }

  private static long itemsOf(long[] group) {
    long items = 1;
    for (long size : group) {
      items *= size;
    }
    return items;
  }

  /**
   * A group for a device that keeps its private memory on one stack. The driver would take
   * thousands of items, and the bytes are only those of the variables that are known.
   */
  private static long[] small(ClDevice device, long[] global, ClKernel kernel, long privateBytes) {
    long[] local = new long[global.length];
    long fit =
        Math.max(LEAST_CPU_GROUP, Long.highestOneBit(device.privateRoom / GPU_PRIVATE_BYTES));
    fit = Math.min(fit, Long.highestOneBit(device.privateRoom / Math.max(1, privateBytes)));
    long room = Math.min(fit, kernel.maxGroup);
    for (int d = 0; d < global.length; d++) {
      local[d] = room;
      while (global[d] % local[d] != 0) {
        local[d]--;
      }
      room /= local[d];
    }
    return local;
  }

  /** The first stage of a reduction. It never depends on timing or on earlier launches. */
  static Grid reducing(ClContext context, Launch launch, ClKernel kernel) {
    long size = reductionGroup(context, launch, kernel);
    long groups = divideUp(launch.range().count(), size);
    long wanted = (long) GROUPS_PER_UNIT * Math.max(1, context.device.capabilities.computeUnits());
    if (context.device.isCpu()) {
      // A CPU runs a group's items in turn, so what one item strides over must stay in the cache
      // for the next. An odd count keeps those strides out of each other's cache sets.
      wanted = Math.max(wanted, Math.min(divideUp(groups, CPU_STRIDES) | 1, MOST_CPU_GROUPS));
    }
    return ofGroups(Math.min(wanted, groups), size);
  }

  /** The largest power of two that suits the kernel, and whose scratch fits local memory. */
  static long reductionGroup(ClContext context, Launch launch, ClKernel kernel) {
    long room = context.device.capabilities.localMemory() - launch.kernel().localBytes();
    // The driver may want some of it too.
    long fit = room / 2 / launch.result().storage().type().bareSize();
    long limit = Math.min(mostItems(context.device, launch, kernel), context.device.maxGroup[0]);
    return Long.highestOneBit(Math.max(1, Math.min(GROUP, Math.min(fit, limit))));
  }

  /** Gives the driver's status. */
  int enqueue(
      cl_command_queue queue,
      cl_kernel kernel,
      cl_event @Nullable [] after,
      @Nullable cl_event event) {
    return CL.clEnqueueNDRangeKernel(
        queue,
        kernel,
        global.length,
        offset,
        global,
        local.length == 0 ? null : local,
        ClQueue.count(after),
        after,
        event);
  }

  long groups() {
    return global[0] / local[0];
  }

  /** The three sizes of the range's group, less the items of it that are merged. */
  static List<Integer> asked(Launch launch) {
    Merge merge = launch.kernel().grouped() ? launch.variant().merge() : Merge.NONE;
    Range range = launch.range();
    return List.of(
        range.group(0) / merge.x(), range.group(1) / merge.y(), range.group(2) / merge.z());
  }

  private static long[] given(ClDevice device, Launch launch, ClKernel kernel) {
    long[] local = new long[launch.range().rank()];
    long items = 1;
    for (int d = 0; d < local.length; d++) {
      local[d] = asked(launch).get(d);
      items *= local[d];
      if (local[d] > device.maxGroup[d]) {
        throw tooLarge(device, launch, local[d] + " items in dimension " + d, device.maxGroup[d]);
      }
    }
    int most = device.understatesGroups ? device.capabilities.maxGroupSize() : kernel.maxGroup;
    if (items > most) {
      throw tooLarge(device, launch, items + " items", most);
    }
    checkPrivateMemory(device, launch, launch.privateBytes(), items);
    return local;
  }

  /** The largest group that Kiln may choose. */
  static long mostItems(ClDevice device, KernelBuild launch, ClKernel kernel) {
    checkPrivateMemory(device, launch, launch.privateBytes(), 1);
    long fit = Long.highestOneBit(device.privateRoom / Math.max(1, launch.privateBytes()));
    return Math.min(kernel.maxGroup, fit);
  }

  private static void checkPrivateMemory(
      ClDevice device, KernelBuild launch, long bytes, long items) {
    if (bytes > device.privateRoom / items) {
      throw new IllegalArgumentException(
          "%s needs %s bytes of private memory for a group of %s, but the stack of %s has room for %s. Use a smaller group."
              .formatted(
                  launch.name(),
                  items * bytes,
                  items,
                  device.capabilities.name(),
                  device.privateRoom));
    }
  }

  /** The tuner's group, if it has one that fits. */
  private static long[] wanted(ClContext context, Launch launch, long[] size, long most) {
    long[] local = new long[launch.group().size()];
    long items = 1;
    boolean fits = local.length > 0;
    for (int d = 0; d < local.length; d++) {
      local[d] = launch.group().get(d);
      items *= local[d];
      fits &= local[d] <= context.device.maxGroup[d];
    }
    // An item of many lanes needs many registers, which smaller groups share out more evenly.
    long usual = launch.variant().merge().lanes() > FEW_LANES ? GROUP / 2 : GROUP;
    return fits && items <= most ? local : chosen(context, size, Math.min(usual, most));
  }

  private static long[] chosen(ClContext context, long[] size, long most) {
    long items = most;
    double total = 1;
    for (long length : size) {
      total *= (double) length;
    }
    // Smaller groups let a short range reach every compute unit.
    int units = context.device.capabilities.computeUnits();
    int least = context.device.isCpu() ? GROUP : LEAST_GPU_GROUP;
    while (items / 2 >= least && total < 2.0 * units * (double) items) {
      items /= 2;
    }
    long[] local = new long[size.length];
    Arrays.fill(local, 1);
    long[] limit = new long[size.length];
    for (int d = 0; d < size.length; d++) {
      // A CPU driver compiles once for each shape, so there only a flat dimension changes it.
      long useful = context.device.isCpu() && size[d] > 1 ? items : ceilingPowerOfTwo(size[d]);
      limit[d] = Math.min(size.length == 1 ? items : useful, context.device.maxGroup[d]);
    }
    // A row of neighbours first, then the other dimensions, and what is left widens the row.
    local[0] = Math.min(Math.min(items, GROUP_WIDTH), limit[0]);
    long left = items / local[0];
    for (int d = 1; d < size.length; d++) {
      local[d] = Math.min(left, limit[d]);
      left /= local[d];
    }
    local[0] = Math.min(local[0] * left, limit[0]);
    return local;
  }

  private static IllegalArgumentException tooLarge(
      ClDevice device, Launch launch, String asked, long limit) {
    return new IllegalArgumentException(
        "%s has groups of %s, but %s allows it %s"
            .formatted(launch.name(), asked, device.capabilities.name(), limit));
  }

  private static long ceilingPowerOfTwo(long value) {
    return Long.highestOneBit(2 * value - 1);
  }

  private static long divideUp(long a, long b) {
    return (a + b - 1) / b;
  }

  @Override
  public String toString() {
    return "over " + Arrays.toString(global) + " in groups of " + Arrays.toString(local);
  }
}
