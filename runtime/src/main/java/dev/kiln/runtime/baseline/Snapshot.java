package dev.kiln.runtime.baseline;

import dev.kiln.DeviceMemoryException;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A second copy of some device memory. It is on the device, where it costs least, until an array
 * needs the room. Then it is in direct buffers, since the heap may have no room either. Its user
 * holds its lock.
 */
final class Snapshot {
  /** Elements. A buffer holds less than 2 GiB. */
  private static final int PAGE = 1 << 24;

  private final BackendQueue queue;
  private final ElementType type;
  private final int count;
  private final Consumer<Snapshot> whenOffDevice;
  private final List<ByteBuffer> pages = new ArrayList<>();
  private @Nullable Storage onDevice;
  private Command taken = Command.Done.NOTHING;

  Snapshot(
      BackendQueue queue,
      Storage original,
      @Nullable Storage onDevice,
      Consumer<Snapshot> whenOffDevice) {
    this.queue = queue;
    this.onDevice = onDevice;
    this.whenOffDevice = whenOffDevice;
    type = original.type();
    count = original.count();
  }

  /** Copies some elements as they are after a queue's commands so far. */
  void take(BackendQueue own, Storage source, Run run) {
    if (onDevice != null) {
      try {
        taken = own.copy(source, run.from(), onDevice, run.from(), run.count(), List.of());
        return;
      } catch (DeviceMemoryException e) {
        // A driver finds only at the first use that it has no room.
        leaveDevice();
      }
    }
    fetch(own, source, run.from(), run.count());
  }

  /**
   * A bit for each element of a run that differs in the original; null if the device cannot tell.
   */
  @Nullable Masks changes(BackendQueue own, Storage original, Run run) {
    try {
      return onDevice == null
          ? null
          : new Masks(own.compare(original, onDevice, run.from(), run.count()), run.from());
    } catch (DeviceMemoryException e) {
      taken.await();
      return null;
    }
  }

  /** Its elements for a block, in the thread's slot 1. */
  Object block(Run.Piece block) {
    var target = new Run.Piece(Blocks.array(type, 1), 0, block.length(), block.position());
    if (onDevice != null) {
      queue.read(onDevice, Run.of(target));
    } else {
      onPages(
          target, (part, bytes) -> type.get(bytes, 0, part.array(), part.index(), part.length()));
    }
    return target.array();
  }

  void write(Run.Piece source) {
    Storage target = onDevice;
    if (target != null) {
      queue.complete(() -> queue.write(target, Run.of(source)));
    } else {
      onPages(
          source, (part, bytes) -> type.put(part.array(), part.index(), part.length(), bytes, 0));
    }
  }

  synchronized void moveToHost() {
    if (onDevice != null) {
      taken.await();
      fetch(queue, onDevice, 0, count);
      leaveDevice();
    }
  }

  synchronized void release() {
    leaveDevice();
    pages.clear();
  }

  private void leaveDevice() {
    if (onDevice != null) {
      onDevice.release();
      onDevice = null;
      whenOffDevice.accept(this);
    }
  }

  private void fetch(BackendQueue own, Storage source, int position, int length) {
    for (long at = (long) pages.size() * PAGE; at < count; at += PAGE) {
      pages.add(ByteBuffer.allocateDirect((int) Math.min(PAGE, count - at) * type.size()));
    }
    own.complete(
        () ->
            onPages(
                new Run.Piece(source, 0, length, position),
                (part, bytes) -> own.read(source, part.position(), bytes, List.of())));
  }

  private void onPages(Run.Piece piece, BiConsumer<Run.Piece, ByteBuffer> action) {
    for (int done = 0; done < piece.length(); ) {
      int position = piece.position() + done;
      int length = Math.min(piece.length() - done, PAGE - position % PAGE);
      ByteBuffer page = pages.get(position / PAGE);
      action.accept(
          piece.part(done, length),
          page.slice(position % PAGE * type.size(), length * type.size()));
      done += length;
    }
  }
}
