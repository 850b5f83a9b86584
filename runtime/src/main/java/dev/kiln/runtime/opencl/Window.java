package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import java.util.List;

/**
 * A buffer that starts with an array's first element, for code that takes no offset. It is the
 * array's own buffer, a sub-buffer, or where OpenCL refuses one at that offset, a copy.
 */
final class Window {
  final ClBuffer buffer;

  private final ClLane lane;
  private final ClBuffer whole;
  private final long offset;
  private final long bytes;
  private final boolean isCopy;

  Window(ClLane lane, ClStorage storage, int position, int count) {
    this.lane = lane;
    whole = storage.buffer;
    offset = count == 0 ? 0 : storage.bytes(position);
    bytes = storage.bytes(count);
    isCopy = offset != 0 && offset % lane.context.device.alignment != 0;
    buffer =
        offset == 0 ? whole : isCopy ? lane.context.buffers.take(bytes) : whole.part(offset, bytes);
  }

  /** Starts to fill it, if it is a copy. */
  void copyIn(List<Command> after) {
    if (isCopy) {
      lane.copyBytes(whole, offset, buffer, 0, bytes, after);
    }
  }

  /** Starts to copy it back after a command that wrote it. Returns what now ends that work. */
  Command copyOut(Command writer) {
    return isCopy
        ? lane.copyBytes(buffer, 0, whole, offset, bytes, List.of()).since(writer)
        : writer;
  }

  /** Frees it once the lane's commands so far are done. The caller holds the context's lock. */
  void close() {
    if (offset != 0) {
      // The action must not refer to the lane, which could then never become unreachable.
      BufferPool pool = lane.context.buffers;
      ClBuffer own = buffer;
      lane.timeline.afterLast(isCopy ? () -> pool.giveBack(own) : own::release);
    }
  }
}
