package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import java.util.List;

/**
 * A buffer that starts with an array's first element, for code that takes no offset. It is the
 * array's own buffer or a sub-buffer. It is a copy where OpenCL refuses one at that offset, and for
 * records, which C lays out more tightly.
 */
final class Window {
  /**
   * Elements that are passed once or more.
   *
   * @param stride the bytes of each in C
   */
  record Part(ClStorage storage, int start, int length, int stride) {
    boolean hasRecords() {
      return length > 0 && storage.type().javaType().isRecord();
    }
  }

  final ClBuffer buffer;

  /** The byte of the buffer at which the elements start; 0 unless its user takes an offset. */
  final long start;

  private final ClQueue queue;
  private final Part part;
  private final ClBuffer whole;
  private final long offset;
  private final long bytes;
  private final boolean isCopy;

  Window(ClQueue queue, Part part) {
    this(queue, part, false);
  }

  /** For a command that takes an offset, it needs no sub-buffer. */
  Window(ClQueue queue, Part part, boolean takesOffset) {
    this.queue = queue;
    this.part = part;
    whole = part.storage().buffer;
    offset = part.length() == 0 ? 0 : part.storage().bytes(part.start());
    bytes = (long) part.length() * part.stride();
    isCopy = part.hasRecords() || offset % queue.context.device.alignment != 0;
    start = takesOffset && !isCopy ? offset : 0;
    buffer =
        isCopy
            ? queue.context.buffers.take(bytes)
            : offset == start ? whole : whole.part(offset, bytes);
  }

  /** Starts to fill it, if it is a copy. */
  void copyIn(List<Command> after) {
    if (part.hasRecords()) {
      queue.context.programs.copyKernels().copyStructs(queue, part, buffer, false, after);
    } else if (isCopy) {
      queue.copyBytes(whole, offset, buffer, 0, bytes, after);
    }
  }

  /** Starts to copy it back after a command that wrote it. Returns what now ends that work. */
  Command copyOut(Command writer) {
    if (part.hasRecords()) {
      return queue
          .context
          .programs
          .copyKernels()
          .copyStructs(queue, part, buffer, true, List.of())
          .since(writer);
    }
    return isCopy
        ? queue.copyBytes(buffer, 0, whole, offset, bytes, List.of()).since(writer)
        : writer;
  }

  /** Frees it once the queue's commands so far are done. The caller holds the context's lock. */
  void close() {
    if (isCopy || offset != start) {
      // The action must not refer to the queue, which could then never become unreachable.
      BufferPool pool = queue.context.buffers;
      ClBuffer own = buffer;
      queue.timeline.afterLast(isCopy ? () -> pool.giveBack(own) : own::release);
    }
  }
}
