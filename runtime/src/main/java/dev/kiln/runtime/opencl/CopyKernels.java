package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.layout.ElementType;
import java.util.List;
import org.jocl.cl_event;
import org.jocl.cl_program;

/** The copies and comparisons within a device for which OpenCL has no command. */
final class CopyKernels {
  private static final int GROUP = 64;

  private static final String SOURCE =
      """
      kernel void copy_structs(global uchar *records, global uchar *structs, int start, int count,
                               int recordStride, int structStride, int size, int back) {
        size_t i = get_global_id(0);
        if (i >= (size_t) count) return;
        global uchar *record = records + (start + i) * recordStride;
        global uchar *plain = structs + i * structStride;
        if (back) {
          for (int b = 0; b < size; b++) record[b] = plain[b];
          record[size] = 1;
        } else {
          for (int b = 0; b < structStride; b++) plain[b] = b < size && record[size] ? record[b] : 0;
        }
      }

      kernel void copy_changed(global const uchar *source, global const uchar *earlier,
                               global uchar *target, int from, int to, int count, int size) {
        size_t i = get_global_id(0);
        if (i >= (size_t) count) return;
        size_t in = (from + i) * size, out = (to + i) * size;
        int changed = 0;
        for (int b = 0; b < size; b++) changed |= source[in + b] ^ earlier[in + b];
        for (int b = 0; changed && b < size; b++) target[out + b] = source[in + b];
      }

      #define AT(T, array) ((global const T *) array)[first + b]
      #define COMPARE(T) for (int b = 0; b < n; b++) mask |= (ulong) (AT(T, one) != AT(T, other)) << b

      kernel void compare(global const ulong *one, global const ulong *other, global ulong *masks,
                          int from, int count, int size) {
        size_t word = get_global_id(0);
        if (word * 64 >= (size_t) count) return;
        size_t first = from + word * 64;
        int n = min(64, count - (int) word * 64);
        ulong mask = 0;
        if (size == 4) COMPARE(uint);
        else if (size == 8) COMPARE(ulong);
        else if (size == 2) COMPARE(ushort);
        else COMPARE(uchar);
        masks[word] = mask;
      }
      """;

  private final ClKernel structs;
  private final ClKernel changed;
  private final ClKernel compare;

  CopyKernels(ClDevice device, ClCompiler compiler) {
    cl_program program = compiler.build("copies", SOURCE, "-cl-std=CL1.2");
    try {
      structs = new ClKernel(device, program, "copy_structs", 8);
      changed = new ClKernel(device, program, "copy_changed", 7);
      compare = new ClKernel(device, program, "compare", 6);
    } finally {
      ClCompiler.release(program);
    }
  }

  /**
   * Starts a copy from Kiln's array of records to C's array of structs, or back. Only the former
   * has a byte after each element that says whether it is null. C gets a null as zeros, and nothing
   * tells those from zeros that it stored, so a copy back leaves no nulls.
   */
  Command copyStructs(
      ClQueue queue, Window.Part part, ClBuffer plain, boolean back, List<Command> after) {
    ElementType type = part.storage().type();
    int[] numbers = {
      part.start(), part.length(), type.size(), part.stride(), type.bareSize(), back ? 1 : 0
    };
    return run(
        structs, queue, List.of(part.storage().buffer, plain), numbers, part.length(), after);
  }

  /** The buffers are the source, its earlier copy and the target. */
  Command copyChanged(
      ClQueue queue,
      List<ClBuffer> buffers,
      int from,
      int to,
      int count,
      int size,
      List<Command> after) {
    return run(changed, queue, buffers, new int[] {from, to, count, size}, count, after);
  }

  /**
   * Starts to set a bit in the third buffer for each primitive that differs between the first two.
   */
  void compare(ClQueue queue, List<ClBuffer> buffers, int from, int count, int size) {
    run(
        compare,
        queue,
        buffers,
        new int[] {from, count, size},
        (count - 1) / Long.SIZE + 1,
        List.of());
  }

  private static Command run(
      ClKernel kernel,
      ClQueue queue,
      List<ClBuffer> buffers,
      int[] numbers,
      int count,
      List<Command> after) {
    synchronized (queue.context.lock) {
      int slot = 0;
      for (ClBuffer buffer : buffers) {
        kernel.setBuffer(slot++, buffer);
      }
      for (int number : numbers) {
        kernel.setInt(slot++, number);
      }
      int group = Math.min(GROUP, kernel.maxGroup);
      cl_event[] events = queue.waitList(after);
      queue.timeline.beforeCommand();
      cl_event event = Cl.newEvent();
      kernel.enqueue(queue.handle, Grid.ofGroups((count - 1) / group + 1, group), events, event);
      return new ClCommand(queue, null, event, null);
    }
  }
}
