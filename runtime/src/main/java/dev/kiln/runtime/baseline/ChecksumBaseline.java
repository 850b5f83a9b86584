package dev.kiln.runtime.baseline;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.CopyThreads;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * A baseline of many primitives. A second copy on the host would cost as much as the upload, so the
 * values are in a {@link Snapshot}, and the host has a checksum of each block. The device finds its
 * own changes by the snapshot, and the host reads that only for a block that it has written.
 */
final class ChecksumBaseline implements Baseline {

  /**
   * Threads contend to take their next blocks, so they take several if that leaves enough turns.
   */
  private static final int MOST_IN_SHARE = 8;

  private static final int LEAST_SHARES = 64;

  private final Storage storage;
  private final ElementType type;
  private final Snapshot snapshot;

  /** The position of each block, in order. Each array starts a new one. */
  private final int[] starts;

  private final long[] checksums;

  /** Whether a pull has failed half-way, which leaves the snapshot ahead of the host. */
  private boolean torn;

  ChecksumBaseline(Storage storage, List<Run.Piece> arrays, Snapshot snapshot) {
    this.storage = storage;
    this.snapshot = snapshot;
    type = storage.type();
    List<Run.Piece> blocks = new BlockList(arrays, type);
    starts = new int[blocks.size()];
    Arrays.setAll(starts, i -> blocks.get(i).position());
    checksums = new long[starts.length];
  }

  @Override
  public void upload(BackendQueue queue, List<Run> runs) {
    Run.Mover pack =
        (block, bytes) -> {
          type.put(block.array(), block.index(), block.length(), bytes, 0);
          checksums[indexOf(block.position())] = checksum(bytes);
        };
    synchronized (snapshot) {
      for (Run run : runs) {
        queue.write(storage, run.movedBy(pack));
        snapshot.take(queue, storage, run);
      }
    }
  }

  @Override
  public List<Run.Piece> download(
      BackendQueue queue, List<Run> runs, Purpose purpose, boolean filled) {
    var hostWrites = new ConcurrentLinkedQueue<Run.Piece>();
    synchronized (snapshot) {
      for (Run run : runs) {
        Masks masks = filled || torn ? Masks.ALL : snapshot.changes(queue, storage, run);
        try {
          queue.read(
              storage,
              run.movedBy((block, bytes) -> merge(block, bytes, purpose, masks, hostWrites)));
        } catch (RuntimeException | Error e) {
          torn = true;
          throw e;
        } finally {
          if (purpose == Purpose.PULL) {
            snapshot.take(queue, storage, run);
          }
        }
      }
    }
    return List.copyOf(hostWrites);
  }

  @Override
  public List<Run.Piece> hostWrites(List<Run> runs) {
    return startLooking(runs).get();
  }

  @Override
  public Supplier<List<Run.Piece>> startLooking(List<Run> runs) {
    var arrays = new ArrayList<Run.Piece>();
    runs.forEach(run -> arrays.addAll(run.pieces()));
    List<Run.Piece> blocks = new BlockList(arrays, type);
    var suspects = new ConcurrentLinkedQueue<Run.Piece>();
    int share = Math.max(1, Math.min(MOST_IN_SHARE, blocks.size() / LEAST_SHARES));
    CopyThreads pass =
        CopyThreads.startBetweenCopies(
            (blocks.size() + share - 1) / share,
            CopyThreads.threadsFor(Run.bytes(runs, type), true),
            i -> {
              for (int b = i * share; b < Math.min(blocks.size(), (i + 1) * share); b++) {
                Run.Piece block = blocks.get(b);
                if (!isUnchanged(block)) {
                  suspects.add(block);
                }
              }
            });
    return () -> {
      pass.finish();
      var found = new ArrayList<Run.Piece>(0);
      // Another thread's copy makes suspects too, but is over once this has the lock.
      synchronized (snapshot) {
        suspects.forEach(block -> noteHostWrite(block, snapshot.block(block), found));
      }
      return found;
    };
  }

  @Override
  public void adopt(Run.Piece part) {
    int end = part.position() + part.length();
    synchronized (snapshot) {
      snapshot.write(part);
      for (int i = indexOf(part.position()); i < starts.length && starts[i] < end; i++) {
        int next = i + 1 < starts.length ? starts[i + 1] : storage.count();
        Run.Piece block = part.part(starts[i] - part.position(), next - starts[i]);
        boolean whole = starts[i] >= part.position() && next <= end;
        checksums[i] =
            checksum(
                packed(whole ? block : new Run.Piece(snapshot.block(block), 0, block.length(), 0)));
      }
    }
  }

  @Override
  public void release() {
    snapshot.release();
  }

  private void merge(
      Run.Piece block,
      ByteBuffer bytes,
      Purpose purpose,
      @Nullable Masks masks,
      Collection<Run.Piece> hostWrites) {
    boolean unchanged = isUnchanged(block);
    if (unchanged && masks != null) {
      masks.store(type, block, bytes);
    } else {
      Object before = snapshot.block(block);
      if (!unchanged) {
        noteHostWrite(block, before, hostWrites);
      }
      new Merger(type).merge(block, before, 0, Blocks.unpacked(type, bytes, 2), 0);
    }
    if (purpose == Purpose.PULL) {
      checksums[indexOf(block.position())] = checksum(bytes);
    }
  }

  private static void noteHostWrite(Run.Piece block, Object before, Collection<Run.Piece> found) {
    int first = Differences.first(block, before, 0);
    if (first >= 0) {
      found.add(block.part(first, 1));
    }
  }

  private boolean isUnchanged(Run.Piece block) {
    return checksum(packed(block)) == checksums[indexOf(block.position())];
  }

  private ByteBuffer packed(Run.Piece block) {
    return Blocks.packed(type, block.array(), block.index(), block.length(), 0);
  }

  private int indexOf(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found >= 0 ? found : -found - 2;
  }

  /** Processors have instructions for both halves, whose polynomials share no factor. */
  private static long checksum(ByteBuffer bytes) {
    return (long) half(new CRC32C(), bytes) << Integer.SIZE
        | Integer.toUnsignedLong(half(new CRC32(), bytes));
  }

  private static int half(Checksum sum, ByteBuffer bytes) {
    sum.update(bytes);
    bytes.rewind();
    return (int) sum.getValue();
  }
}
