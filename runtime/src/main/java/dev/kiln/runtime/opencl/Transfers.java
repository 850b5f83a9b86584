package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Workers;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Copies between Java arrays and buffers. A plain copy hands the array to the driver. A staged one
 * goes through pinned chunks: each thread fills one while its last is on the bus.
 */
final class Transfers {
  /** Below this size, a call to the driver costs more than copying the bytes once more. */
  private static final int SMALL = 64 << 10;

  private final PinnedMemory pinned;
  private final Tuning tuning;

  Transfers(PinnedMemory pinned, Tuning tuning) {
    this.pinned = pinned;
    this.tuning = tuning;
  }

  void write(ClLane lane, ClStorage target, Run run) {
    if (isPlain(target, run)) {
      drain(lane);
      for (Run.Piece piece : run.pieces()) {
        long bytes = target.bytes(piece.length());
        lane.writeNow(target.buffer, target.bytes(piece.position()), bytes, pointer(piece.array()));
      }
      return;
    }
    var staged = new Staged(lane, target, run, true);
    try {
      Workers.run(staged.threads, staged.threads, unused -> staged.write());
    } catch (RuntimeException e) {
      lane.finish(); // The caller is about to free the buffer.
      throw e;
    }
  }

  void read(ClLane lane, ClStorage source, Run run) {
    int count = run.to() - run.from();
    boolean plain = isPlain(source, run);
    if (source.bytes(count) <= SMALL && (!plain || lane.isBusy())) {
      readSmall(lane, source, run, count);
      return;
    }
    drain(lane);
    if (plain) {
      for (Run.Piece piece : run.pieces()) {
        long bytes = source.bytes(piece.length());
        lane.readNow(source.buffer, source.bytes(piece.position()), bytes, pointer(piece.array()));
      }
      return;
    }
    // Unpacking records runs the user's constructors, which belong on the user's thread.
    var staged = new Staged(lane, source, run, source.type().javaType().isPrimitive());
    Workers.run(staged.threads, staged.threads, unused -> staged.read());
  }

  /** One call that waits for the kernel and copies, with no Java array locked meanwhile. */
  private void readSmall(ClLane lane, ClStorage source, Run run, int count) {
    int bytes = (int) source.bytes(count);
    ByteBuffer chunk = pinned.takeChunk(bytes);
    lane.readNow(source.buffer, source.bytes(run.from()), bytes, Pointer.to(chunk));
    run.unpack(source.type(), run.from(), count, chunk);
    pinned.giveBack(chunk);
  }

  private boolean isPlain(ClStorage storage, Run run) {
    long bytes = storage.bytes(run.to() - run.from());
    int pieces = run.pieces().size();
    return storage.type().isNumeric()
        && !(tuning.staging && bytes >= tuning.stagingLeast)
        && (pieces == 1 || bytes / pieces > SMALL);
  }

  /**
   * JOCL blocks the garbage collector while it holds an array, so that must not wait on a kernel.
   */
  private static void drain(ClLane lane) {
    if (lane.isBusy()) {
      lane.finish();
    }
  }

  private static Pointer pointer(Object array) {
    if (array instanceof float[] a) {
      return Pointer.to(a);
    } else if (array instanceof int[] a) {
      return Pointer.to(a);
    } else if (array instanceof double[] a) {
      return Pointer.to(a);
    } else if (array instanceof long[] a) {
      return Pointer.to(a);
    } else if (array instanceof short[] a) {
      return Pointer.to(a);
    } else if (array instanceof char[] a) {
      return Pointer.to(a);
    }
    return Pointer.to((byte[]) array);
  }

  /** A window of a run, and the pinned memory that it passes through. */
  private record Chunk(int position, int count, ByteBuffer memory) {}

  /** One staged copy, whose threads take chunks in turn. */
  private final class Staged {
    final int threads;
    private final ClLane lane;
    private final ClStorage storage;
    private final Run run;
    private final int perChunk;
    private final AtomicLong next;

    Staged(ClLane lane, ClStorage storage, Run run, boolean parallel) {
      this.lane = lane;
      this.storage = storage;
      this.run = run;
      long bytes = storage.bytes(run.to() - run.from());
      long wanted = parallel ? bytes / tuning.bytesPerThread : 1;
      threads = (int) Math.max(1, Math.min(tuning.stagingThreads, wanted));
      // Two chunks for each thread are the fewest that overlap.
      long size = Math.min(tuning.stagingChunk, Math.max(2L * SMALL, bytes / (2L * threads)));
      perChunk = (int) Math.max(1, size / storage.type().size());
      next = new AtomicLong(run.from());
    }

    void write() {
      ClCommand older = null;
      ClCommand newer = null;
      while (next.get() < run.to()) {
        if (older != null) {
          older.await();
        }
        Chunk chunk = take();
        if (chunk != null) {
          run.pack(storage.type(), chunk.position(), chunk.count(), chunk.memory());
          older = newer;
          newer = start(DirectCopy.WRITE, chunk, () -> pinned.giveBack(chunk.memory()));
        }
      }
    }

    void read() {
      Chunk chunk = take();
      ClCommand arrival = fetch(chunk);
      while (chunk != null && arrival != null) {
        Chunk following = take();
        ClCommand followingArrival = fetch(following);
        try {
          arrival.await();
          run.unpack(storage.type(), chunk.position(), chunk.count(), chunk.memory());
        } catch (RuntimeException e) {
          lane.finish(); // The caller is about to free the buffer.
          throw e;
        }
        pinned.giveBack(chunk.memory());
        chunk = following;
        arrival = followingArrival;
      }
    }

    private @Nullable ClCommand fetch(@Nullable Chunk chunk) {
      return chunk == null ? null : start(DirectCopy.READ, chunk, ClLane.holding(chunk.memory()));
    }

    private ClCommand start(DirectCopy copy, Chunk chunk, Runnable whenDone) {
      ByteBuffer window = chunk.memory().slice(0, (int) storage.bytes(chunk.count()));
      return lane.start(copy, storage, chunk.position(), window, List.of(), whenDone);
    }

    private @Nullable Chunk take() {
      long position = next.getAndAdd(perChunk);
      int count = (int) Math.min(perChunk, run.to() - position);
      return count <= 0
          ? null
          : new Chunk((int) position, count, pinned.takeChunk((int) storage.bytes(count)));
    }
  }
}
