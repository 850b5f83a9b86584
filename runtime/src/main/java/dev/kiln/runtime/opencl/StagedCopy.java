package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.CopyThreads;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntConsumer;
import org.jocl.Pointer;

/**
 * A copy through pinned chunks: one is filled or emptied while others are on the bus. Only the
 * calling thread talks to the driver, which is slow when threads contend for it. Before it does, it
 * gives the helpers their next chunk.
 */
final class StagedCopy {
  /** The chunks of one copy that may be on their way. */
  private static final int AHEAD = 3;

  /** Many short copies in a row must not each hold on to a chunk. */
  private static final int MOST_HELD = 32;

  /** A copy is cut into this many chunks, unless they would be too short or too long. */
  private static final int PARTS = 4;

  private static final int LEAST_CHUNK = 512 << 10;

  /** What a thread copies at a time. Twice as much takes a tenth longer. */
  private static final int BLOCK = Run.BLOCK_BYTES;

  private record Arrival(int position, ByteBuffer chunk, ClCommand command) {}

  /** A chunk that is being filled or emptied. */
  private record Pass(int position, ByteBuffer chunk, CopyThreads blocks) {}

  /** Moves elements between the run and the start of a buffer. */
  private interface Move {
    void apply(ElementType type, int position, int count, ByteBuffer memory);
  }

  private final ClQueue queue;
  private final PinnedMemory pinned;
  private final ClStorage storage;
  private final Run run;
  private final int perChunk;
  private final int perBlock;
  private final int threads;
  private final Deque<Pass> passes = new ArrayDeque<>(2);

  StagedCopy(ClQueue queue, ClStorage storage, Run run) {
    this.queue = queue;
    this.storage = storage;
    this.run = run;
    pinned = queue.context.pinned;
    long bytes = storage.bytes(run.to() - run.from());
    long part = Math.max(LEAST_CHUNK, (bytes / PARTS + BLOCK - 1) / BLOCK * BLOCK);
    int least = run.hasMover() ? Run.BLOCK_BYTES : 0;
    long chunk = Math.max(least, Math.min(queue.context.tuning.stagingChunk, part));
    long block = Math.min(BLOCK, chunk / 4);
    perChunk = (int) Math.max(1, chunk / storage.type().size());
    perBlock = (int) Math.max(1, block / storage.type().size());
    threads = CopyThreads.threadsFor(bytes < chunk ? bytes : Long.MAX_VALUE, run.hasMover());
  }

  /** Returns when the arrays are free. The last chunks may still be on their way. */
  void write() {
    if (queue.timeline.cleanups() > MOST_HELD) {
      queue.finish();
    }
    Deque<ClCommand> sent = new ArrayDeque<>(AHEAD + 1);
    try {
      for (int at = fill(run.from()); !passes.isEmpty(); ) {
        at = fill(at);
        Pass full = finishOldest();
        ByteBuffer chunk = full.chunk();
        boolean awaited = run.to() - full.position() > (AHEAD + 1L) * perChunk;
        sent.addLast(
            start(DirectCopy.WRITE, full.position(), chunk, awaited, () -> pinned.giveBack(chunk)));
        if (sent.size() == AHEAD && at < run.to()) {
          sent.removeFirst().await();
        }
      }
    } finally {
      drain();
    }
  }

  void read() {
    try {
      if (run.count() <= perChunk) {
        int bytes = bytesAt(run.from());
        ByteBuffer chunk = pinned.takeChunk(bytes);
        queue.readNow(storage.buffer, storage.bytes(run.from()), bytes, Pointer.to(chunk));
        empty(run.from(), chunk);
      } else {
        readChunks();
      }
      pinned.giveBack(finishOldest().chunk());
    } finally {
      drain();
    }
  }

  /** Leaves the last chunk to be finished. */
  private void readChunks() {
    Deque<Arrival> coming = new ArrayDeque<>(AHEAD);
    int at = run.from();
    do {
      for (; at < run.to() && coming.size() < AHEAD; at += countAt(at)) {
        ByteBuffer chunk = pinned.takeChunk(bytesAt(at));
        ClCommand command = start(DirectCopy.READ, at, chunk, true, ClQueue.holding(chunk));
        coming.addLast(new Arrival(at, chunk, command));
      }
      Arrival first = coming.removeFirst();
      first.command().await();
      empty(first.position(), first.chunk());
      if (passes.size() > 1) {
        pinned.giveBack(finishOldest().chunk());
      }
    } while (!coming.isEmpty() || at < run.to());
  }

  /** Starts to fill the chunk at a position, unless that is the end. Gives the next position. */
  private int fill(int position) {
    if (position < run.to()) {
      begin(run::pack, position, pinned.takeChunk(bytesAt(position)), threads);
    }
    return position + countAt(position);
  }

  private void empty(int position, ByteBuffer chunk) {
    // Unpacking records runs the user's constructors, which belong on the user's thread.
    begin(run::unpack, position, chunk, storage.type().javaType().isPrimitive() ? threads : 1);
  }

  private void begin(Move move, int position, ByteBuffer chunk, int movers) {
    ElementType type = storage.type();
    int count = countAt(position);
    int step = movers == 1 ? count : perBlock;
    IntConsumer each =
        block -> {
          long start = position + (long) block * step;
          int first = run.cutAt(type, start) - position;
          int length = Math.min(count, run.cutAt(type, start + step) - position) - first;
          ByteBuffer part = chunk.slice(first * type.size(), length * type.size());
          move.apply(type, position + first, length, part);
        };
    passes.addLast(
        new Pass(position, chunk, CopyThreads.start((count - 1) / step + 1, movers, each)));
  }

  private Pass finishOldest() {
    Pass oldest = passes.removeFirst();
    oldest.blocks().finish();
    return oldest;
  }

  /** After a failure, no helper may be left at work on the arrays. */
  private void drain() {
    passes.forEach(pass -> pass.blocks().drain());
  }

  private ClCommand start(
      DirectCopy copy, int position, ByteBuffer chunk, boolean awaited, Runnable whenDone) {
    return queue.stage(
        copy, storage, position, chunk.slice(0, bytesAt(position)), awaited, whenDone);
  }

  private int countAt(int position) {
    return run.cutAt(storage.type(), (long) position + perChunk) - position;
  }

  private int bytesAt(int position) {
    return (int) storage.bytes(countAt(position));
  }
}
