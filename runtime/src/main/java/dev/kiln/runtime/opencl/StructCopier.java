package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Struct;
import java.util.Comparator;
import java.util.List;
import org.jocl.cl_event;
import org.jocl.cl_program;

/**
 * Copies between Kiln's arrays of records and C's arrays of structs, on the device. Only the former
 * have a byte after each element that says whether it is null. So C gets a null as zeros with a
 * mark, a NaN that no arithmetic makes, which tells it from zeros that the kernel stored.
 */
final class StructCopier {
  private static final int GROUP = 64;

  private static final String SOURCE =
      """
      kernel void copy_structs(global uchar *records, global uchar *structs, int start, int count,
                               int recordStride, int structStride, int size, int at, int back) {
        size_t i = get_global_id(0);
        if (i >= (size_t) count) return;
        global uchar *record = records + (start + i) * recordStride;
        global uchar *plain = structs + i * structStride;
        bool present = record[size], same = present, blank = at >= 0;
        for (int b = 0; b < (back ? size : structStride); b++) {
          uchar none = at >= 0 && b >= at && b < at + 4 ? 0x7FF5C3E1 >> 8 * (b - at) : 0;
          if (back) {
            same &= plain[b] == record[b];
            blank &= plain[b] == none;
            record[b] = plain[b];
          } else {
            plain[b] = present && b < size ? record[b] : none;
          }
        }
        if (back) record[size] = same || !blank;
      }
      """;

  private final ClKernel kernel;

  StructCopier(ClDevice device, ClCompiler compiler) {
    cl_program program = compiler.build("copy_structs", SOURCE, "-cl-std=CL1.2");
    try {
      kernel = new ClKernel(device, program, "copy_structs", 9);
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
      part.start(),
      part.length(),
      type.size(),
      part.stride(),
      type.bareSize(),
      nullMarkAt(type),
      back ? 1 : 0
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

  /** The offset of a float or of a double's upper half; or else of an int or a long; or -1. */
  private static int nullMarkAt(ElementType type) {
    List<Class<?>> best = List.of(float.class, double.class, long.class, int.class);
    return Struct.of(type.javaType()).leaves().stream()
        .filter(leaf -> best.contains(leaf.type()) && !leaf.name().startsWith("pad"))
        .min(Comparator.comparingInt(leaf -> best.indexOf(leaf.type())))
        .map(leaf -> leaf.offset() + Scalars.size(leaf.type()) - Integer.BYTES)
        .orElse(-1);
  }
}
