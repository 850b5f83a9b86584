package dev.kiln.runtime.baseline;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Unloadable;
import dev.kiln.runtime.layout.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A baseline in a Java array: for few elements, and for objects, which it merely refers to. */
final class HeapBaseline implements Baseline, LaunchBaseline {
  private final Storage storage;
  private final SpareArrays spare;

  /** By position. Null for objects. */
  private final @Nullable Object primitives;

  /** Their class may hold a device-only array, which holds this for as long as it is reachable. */
  private final @Nullable Unloadable<Object> objects;

  HeapBaseline(Storage storage, SpareArrays spare) {
    this.spare = spare;
    this.storage = storage;
    Class<?> type = storage.type().javaType();
    Object values = spare.take(type, storage.count());
    primitives = type.isPrimitive() ? values : null;
    objects = type.isPrimitive() ? null : new Unloadable<>(values, type);
  }

  @Override
  public synchronized void upload(BackendQueue queue, List<Run> runs) {
    for (Run run : runs) {
      // Another thread may change the arrays meanwhile, so it is the copy that is sent.
      run.pieces().forEach(this::adopt);
      queue.write(storage, Run.of(new Run.Piece(values(), run.from(), run.count(), run.from())));
    }
  }

  @Override
  public synchronized List<Run.Piece> download(
      BackendQueue queue, List<Run> runs, Purpose purpose, boolean filled) {
    List<Run.Piece> hostWrites = hostWrites(runs);
    for (Run run : runs) {
      if (filled && hostWrites.isEmpty() && purpose == Purpose.LEAVE) {
        queue.read(storage, run);
      } else {
        merge(queue, run, purpose);
      }
    }
    return hostWrites;
  }

  @Override
  public synchronized void downloadChanges(BackendQueue queue, List<Run> runs) {
    runs.forEach(run -> merge(queue, run, Purpose.LEAVE));
  }

  private void merge(BackendQueue queue, Run run, Purpose purpose) {
    Object now = spare.take(storage.type().javaType(), run.count());
    if (now instanceof Object[]) {
      // A record whose bytes have not changed then keeps its object.
      System.arraycopy(values(), run.from(), now, 0, run.count());
    }
    queue.read(storage, Run.of(new Run.Piece(now, run.from())));
    var merger = new Merger(storage.type());
    for (Run.Piece piece : run.pieces()) {
      merger.merge(piece, values(), piece.position(), now, piece.position() - run.from());
    }
    if (purpose == Purpose.PULL) {
      System.arraycopy(now, 0, values(), run.from(), run.count());
    }
    spare.giveBack(now);
  }

  @Override
  public synchronized List<Run.Piece> hostWrites(List<Run> runs) {
    var found = new ArrayList<Run.Piece>(0);
    for (Run run : runs) {
      for (Run.Piece piece : run.pieces()) {
        int first = firstHostWrite(piece);
        if (first >= 0) {
          found.add(piece.part(first, 1));
        }
      }
    }
    return found;
  }

  /** Its offset in a part of an array, or -1. It takes no lock, so it never waits for a copy. */
  int firstHostWrite(Run.Piece part) {
    return Differences.first(part, values(), part.position());
  }

  @Override
  public synchronized void adopt(Run.Piece part) {
    System.arraycopy(part.array(), part.index(), values(), part.position(), part.length());
  }

  @Override
  public void release() {
    if (objects != null) {
      objects.clear();
    } else {
      spare.giveBack(values());
    }
  }

  private Object values() {
    return Objects.requireNonNull(objects == null ? primitives : objects.get());
  }
}
