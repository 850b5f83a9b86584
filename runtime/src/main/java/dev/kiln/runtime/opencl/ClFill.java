package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Command;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;

/** Fills buffers. OpenCL repeats only patterns whose size is a power of two, up to 128 bytes. */
final class ClFill {
  private static final int LONGEST_PATTERN = 128;

  /** Drivers fill faster with a pattern of this size than with a shorter one. */
  private static final int FAST_PATTERN = 16;

  private ClFill() {}

  static Command elements(
      ClQueue queue,
      ClStorage target,
      int position,
      int count,
      Object single,
      List<Command> after) {
    byte[] element = new byte[target.type().size()];
    target.type().put(single, 0, 1, ByteBuffer.wrap(element), 0);
    long offset = target.bytes(position);
    int piece = Math.min(LONGEST_PATTERN, Integer.lowestOneBit(element.length));
    if (Arrays.equals(element, piece, element.length, element, 0, element.length - piece)) {
      byte[] pattern = Arrays.copyOf(element, piece);
      return bytes(queue, target.buffer, offset, target.bytes(count), pattern, after);
    }
    // Any other record is written once, piece by piece, and then doubled.
    Command first =
        bytes(queue, target.buffer, offset, piece, Arrays.copyOf(element, piece), after);
    Command last = first;
    for (int at = piece; at < element.length; at += piece) {
      byte[] pattern = Arrays.copyOfRange(element, at, at + piece);
      last = bytes(queue, target.buffer, offset + at, piece, pattern, List.of());
    }
    for (int done = 1; done < count; ) {
      int more = Math.min(done, count - done);
      last = queue.copy(target, position, target, position + done, more, List.of());
      done += more;
    }
    return last.since(first);
  }

  static Command bytes(
      ClQueue queue, ClBuffer target, long offset, long bytes, byte[] unit, List<Command> after) {
    long fitting = Math.min(FAST_PATTERN, Long.lowestOneBit(offset | bytes | FAST_PATTERN));
    byte[] pattern = new byte[(int) Math.max(unit.length, fitting)];
    for (int i = 0; i < pattern.length; i++) {
      pattern[i] = unit[i % unit.length];
    }
    return queue.enqueue(
        "clEnqueueFillBuffer",
        after,
        (events, event) ->
            CL.clEnqueueFillBuffer(
                queue.handle,
                target.handle,
                Pointer.to(pattern),
                pattern.length,
                offset,
                bytes,
                ClQueue.count(events),
                events,
                event));
  }
}
