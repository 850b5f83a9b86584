package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.CopyThreads;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jocl.Pointer;

/**
 * A copy through pinned chunks: one is filled or emptied while others are on the bus. Only the
 * calling thread talks to the driver, which is slow when threads contend for it.
 */
final class StagedCopy {
  /** The chunks of one copy that may be on their way. */
  private static final int AHEAD = 3;

  /** Many short copies in a row must not each hold on to a chunk. */
  private static final int MOST_HELD = 32;

  /** A copy is cut into this many chunks, unless they would be too short or too long. */
  private static final int PARTS = 2;

  private static final int LEAST_CHUNK = 512 << 10;

  /** What a thread copies at a time. Longer blocks leave the others waiting for the slowest. */
  private static final int BLOCK = 32 << 10;

  private record Arrival(int position, ByteBuffer chunk, ClCommand command) {}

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

  StagedCopy(ClQueue queue, ClStorage storage, Run run) {
    this.queue = queue;
    this.storage = storage;
    this.run = run;
    pinned = queue.context.pinned;
    long bytes = storage.bytes(run.to() - run.from());
    long part = Math.max(LEAST_CHUNK, (bytes / PARTS + BLOCK - 1) / BLOCK * BLOCK);
    int least = run.hasMover() ? Run.BLOCK_BYTES : 0;
    long chunk = Math.max(least, Math.min(queue.context.tuning.stagingChunk, part));
    long block = Math.min(bytes < LEAST_CHUNK ? Run.BLOCK_BYTES : BLOCK, chunk / 4);
    perChunk = (int) Math.max(1, chunk / storage.type().size());
    perBlock = (int) Math.max(1, block / storage.type().size());
    threads = CopyThreads.threadsFor(bytes < chunk ? bytes : Long.MAX_VALUE, run.hasMover());
  }

  /** Returns when the arrays are free. The last chunks may still be on their way. */
  void write() {
    if (queue.timeline.cleanups() > MOST_HELD) {
      queue.finish();
    }
    Deque<ClCommand> sent = new ArrayDeque<>(AHEAD);
    for (int at = run.from(); at < run.to(); at += countAt(at)) {
      if (at - run.from() >= (long) AHEAD * perChunk) {
        sent.removeFirst().await();
      }
      ByteBuffer chunk = pinned.takeChunk(bytesAt(at));
      move(run::pack, at, chunk, threads);
      boolean awaited = run.to() - at > (long) AHEAD * perChunk;
      sent.addLast(start(DirectCopy.WRITE, at, chunk, awaited, () -> pinned.giveBack(chunk)));
    }
  }

  void read() {
    if (run.to() - run.from() <= perChunk) {
      int bytes = bytesAt(run.from());
      ByteBuffer chunk = pinned.takeChunk(bytes);
      queue.readNow(storage.buffer, storage.bytes(run.from()), bytes, Pointer.to(chunk));
      unpack(run.from(), chunk);
      return;
    }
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
      unpack(first.position(), first.chunk());
    } while (!coming.isEmpty() || at < run.to());
  }

  private void unpack(int position, ByteBuffer chunk) {
    // Unpacking records runs the user's constructors, which belong on the user's thread.
    move(run::unpack, position, chunk, storage.type().javaType().isPrimitive() ? threads : 1);
    pinned.giveBack(chunk);
  }

  private void move(Move move, int position, ByteBuffer chunk, int movers) {
    ElementType type = storage.type();
    int count = countAt(position);
    if (movers == 1) {
      move.apply(type, position, count, chunk);
      return;
    }
    CopyThreads.run(
        (count + perBlock - 1) / perBlock,
        movers,
        block -> {
          long start = position + (long) block * perBlock;
          int first = run.cutAt(type, start) - position;
          int length = Math.min(count, run.cutAt(type, start + perBlock) - position) - first;
          ByteBuffer part = chunk.slice(first * type.size(), length * type.size());
          move.apply(type, position + first, length, part);
        });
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
