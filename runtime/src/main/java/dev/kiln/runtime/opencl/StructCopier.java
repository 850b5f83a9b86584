package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.layout.ElementType;
import java.util.List;
import org.jocl.cl_event;
import org.jocl.cl_program;

/**
 * Copies between Kiln's arrays of records and C's arrays of structs, on the device. Only the former
 * have a byte after each element that says whether it is null. C gets a null as zeros, and nothing
 * tells those from zeros that it stored, so a copy back leaves no nulls.
 */
final class StructCopier {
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
      """;

  private final ClKernel kernel;

  StructCopier(ClDevice device, ClCompiler compiler) {
    cl_program program = compiler.build("copy_structs", SOURCE, "-cl-std=CL1.2");
    try {
      kernel = new ClKernel(device, program, "copy_structs", 8);
    } finally {
      ClCompiler.release(program);
    }
  }

  /** Starts a copy to the structs, or back. The caller holds the context's lock. */
  Command copy(
      ClQueue queue, Window.Part part, ClBuffer structs, boolean back, List<Command> after) {
    ElementType type = part.storage().type();
    kernel.setBuffer(0, part.storage().buffer);
    kernel.setBuffer(1, structs);
    int[] numbers = {
      part.start(), part.length(), type.size(), part.stride(), type.bareSize(), back ? 1 : 0
    };
    for (int i = 0; i < numbers.length; i++) {
      kernel.setInt(2 + i, numbers[i]);
    }
    int group = Math.min(GROUP, kernel.maxGroup);
    cl_event[] events = queue.waitList(after);
    queue.timeline.beforeCommand();
    cl_event event = Cl.newEvent();
    kernel.enqueue(
        queue.handle, Grid.ofGroups((part.length() - 1) / group + 1, group), events, event);
    return new ClCommand(queue, null, event, null);
  }
}
