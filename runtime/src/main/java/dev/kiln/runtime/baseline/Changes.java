package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.Run;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the device has done to each kept array in a block of memory since that array was last pushed
 * or pulled. Work on any part of an array counts for all of it.
 */
public final class Changes {
  /** What may hold for an array. */
  public enum Mark {
    /** Work may have run without a write of the host's, if the host has made one. */
    MISSED,
    /** Work has surely done so. */
    OVERTAKEN,
    WRITTEN,
    /** Every element was written. */
    FILLED,
    /** A push failed, so the device may have older values than the baseline. */
    TORN
  }

  /** Comparing this much with its baseline takes no time beside a launch. */
  private static final int FEW_BYTES = 1 << 10;

  /** Comparing this much takes some milliseconds. */
  private static final int FIRST_CHECKS_BYTES = 64 << 20;

  /** Comparing this much once takes no time beside keeping it. */
  private static final int FIRST_LOOK_BYTES = 64 << 10;

  private static final int FEW_ARRAYS = 8;
  private static final int MARKS = Mark.values().length;

  private final Baseline baseline;
  private final boolean comparesAtEachUse;
  private final long bytes;
  private long checksAsked;
  private long pushes;
  private volatile boolean lookIsDue;

  /** The thread whose work has last overtaken a host write. */
  private long overtaker;

  /** Counts the copies that have ended, to tell whether one came during a look. */
  private long version;

  /** The thread whose work wrote the arrays that are marked so, or -1 for several. */
  private long writer;

  /** Those with elements, in order. A device-only buffer goes when nothing else holds it. */
  private final List<WeakReference<Object>> arrays = new ArrayList<>();

  /** Their positions, and the end of the last. */
  private final int[] starts;

  /** By mark. They have their full size from the start, so that a launch allocates nothing. */
  private final BitSet[] marks = new BitSet[MARKS];

  /** For each push or pull under way, those of its arrays that no work has reached since. */
  private final List<BitSet> copies = new ArrayList<>(0);

  /** The arrays are whole and in order, and fill memory of that many bytes. */
  public Changes(Baseline baseline, List<Run.Piece> all, long bytes) {
    this.baseline = baseline;
    this.bytes = bytes;
    List<Run.Piece> pieces = all.stream().filter(piece -> piece.length() > 0).toList();
    starts = new int[pieces.size() + 1];
    for (Run.Piece piece : pieces) {
      arrays.add(new WeakReference<>(piece.array()));
      starts[arrays.size()] = piece.position() + piece.length();
    }
    Arrays.setAll(marks, mark -> new BitSet(pieces.size()));
    comparesAtEachUse = bytes <= FEW_BYTES && pieces.size() <= FEW_ARRAYS;
    lookIsDue = !comparesAtEachUse && bytes <= FIRST_LOOK_BYTES;
  }

  public Baseline baseline() {
    return baseline;
  }

  /** Notes work on at least one element. If it fills them, it surely writes each. */
  public synchronized void add(int from, int to, boolean writes, boolean fills) {
    int first = indexOf(from);
    int end = indexOf(to - 1) + 1;
    if (comparesAtEachUse) {
      for (int i = first; i < end; i++) {
        if (nextHostWrite(i, Math.max(from, starts[i]), to) >= 0) {
          overtake(i, version);
        }
      }
    } else {
      marked(Mark.MISSED).set(first, end);
    }
    if (writes) {
      long thread = Thread.currentThread().getId();
      writer = writer == thread || marked(Mark.WRITTEN).isEmpty() ? thread : -1;
      marked(Mark.WRITTEN).set(first, end);
    }
    if (fills) {
      int whole = starts[first] == from ? first : first + 1;
      marked(Mark.FILLED).set(whole, Math.max(whole, starts[end] == to ? end : end - 1));
    }
    for (int i = 0; i < copies.size(); i++) {
      copies.get(i).clear(first, end);
    }
  }

  /**
   * Notes a user's push, which hides whether a host write came before earlier work or after it. To
   * tell, work must read the arrays, and so only that after the first, second, fourth push does.
   */
  public synchronized void pushed() {
    lookIsDue |= !comparesAtEachUse && Long.bitCount(++pushes) == 1;
  }

  /** Precedes {@link #add} on the same thread, without the scheduler's lock. */
  public void lookIfDue(int from, int to) {
    if (!lookIsDue || from == to) {
      return;
    }
    lookIsDue = false;
    long before;
    synchronized (this) {
      before = version;
    }
    var used = new ArrayList<Run.Piece>();
    for (int i = indexOf(from); starts[i] < to; i++) {
      Object array = arrays.get(i).get();
      if (array != null) {
        used.add(new Run.Piece(array, starts[i]));
      }
    }
    for (Run.Piece element : baseline.hostWrites(Run.join(used))) {
      if (from <= element.position() && element.position() < to) {
        overtake(indexOf(element.position()), before);
      }
    }
  }

  /** Those arrays on which this thread gave the device work while a host write was not pushed. */
  public synchronized List<Run.Piece> overtaken(List<Run.Piece> pieces) {
    return overtaker == Thread.currentThread().getId() ? having(pieces, Mark.OVERTAKEN) : List.of();
  }

  /** Takes that mark from some arrays, since it was reported or they have been copied. */
  public synchronized void forgive(List<Run.Piece> pieces) {
    marked(Mark.OVERTAKEN).andNot(indexesOf(pieces));
    version++;
  }

  private synchronized void overtake(int array, long seenAt) {
    marked(Mark.MISSED).set(array);
    // Another thread's copy looks like a host write while it is under way.
    if (copies.isEmpty() && version == seenAt) {
      marked(Mark.OVERTAKEN).set(array);
      overtaker = Thread.currentThread().getId();
    }
  }

  /** Whether the results that were not pulled may be of another thread's work. */
  public synchronized boolean hasOtherWriter() {
    return writer != Thread.currentThread().getId();
  }

  /** Whether a launch should look for host writes. Ever fewer do, since that reads the arrays. */
  public synchronized boolean isCheckDue() {
    checksAsked++;
    return comparesAtEachUse
        || checksAsked <= FIRST_CHECKS_BYTES / bytes
        || (checksAsked > 1 && Long.bitCount(checksAsked) == 1);
  }

  public synchronized void mark(List<Run.Piece> pieces, Mark mark) {
    marked(mark).or(indexesOf(pieces));
  }

  /** Those pieces whose arrays have a mark. */
  public synchronized List<Run.Piece> having(List<Run.Piece> pieces, Mark mark) {
    var found = new ArrayList<Run.Piece>(pieces);
    found.removeIf(piece -> !has(piece, mark));
    return found;
  }

  /** Whether the array that a piece is of has a mark. */
  public synchronized boolean has(Run.Piece piece, Mark mark) {
    return piece.length() > 0 && marked(mark).get(indexOf(piece.position()));
  }

  /**
   * Runs a push or a pull of whole arrays. If it succeeds they lose their marks, but for those that
   * another thread has begun to use meanwhile.
   */
  @SuppressWarnings("ReferenceEquality") // Two threads may copy the same arrays.
  public void clearAfter(List<Run.Piece> pieces, Runnable copy) {
    BitSet untouched = indexesOf(pieces);
    synchronized (this) {
      copies.add(untouched);
    }
    try {
      copy.run();
      synchronized (this) {
        Arrays.stream(marks).forEach(marked -> marked.andNot(untouched));
      }
    } finally {
      synchronized (this) {
        copies.removeIf(other -> other == untouched);
        forgive(pieces);
      }
    }
  }

  /**
   * Notes a copy through a view. Between an array and its own place, it is no write of the host's.
   */
  @SuppressWarnings("ReferenceEquality") // Arrays are kept by identity.
  public void copied(List<Run.Piece> pieces) {
    for (Run.Piece piece : pieces) {
      int i = Arrays.binarySearch(starts, 0, arrays.size(), piece.position() - piece.index());
      if (i >= 0 && piece.length() > 0 && arrays.get(i).refersTo(piece.array())) {
        baseline.adopt(piece);
        forgive(List.of(piece));
      }
    }
  }

  /** For the race checker: the values that the host has written and not pushed, by position. */
  public Map<Integer, Object> hostWrites(int from, int to) {
    var found = new HashMap<Integer, Object>();
    for (int i = indexOf(from); from < to && starts[i] < to; i++) {
      Object array = arrays.get(i).get();
      int at = Math.max(from, starts[i]);
      for (; array != null && (at = nextHostWrite(i, at, to)) >= 0; at++) {
        found.put(at, Array.get(array, at - starts[i]));
      }
    }
    return found;
  }

  /** The position of an array's first changed element between two positions, or -1. */
  private int nextHostWrite(int i, int from, int to) {
    @Nullable Object array = arrays.get(i).get();
    if (array == null) {
      return -1;
    }
    var part = new Run.Piece(array, from - starts[i], Math.min(to, starts[i + 1]) - from, from);
    int first = ((HeapBaseline) baseline).firstHostWrite(part);
    return first < 0 ? -1 : from + first;
  }

  @SuppressWarnings("EnumOrdinal")
  private BitSet marked(Mark mark) {
    return marks[mark.ordinal()];
  }

  private BitSet indexesOf(List<Run.Piece> pieces) {
    var indexes = new BitSet();
    for (Run.Piece piece : pieces) {
      if (piece.length() > 0) {
        indexes.set(indexOf(piece.position()));
      }
    }
    return indexes;
  }

  private int indexOf(int position) {
    int found = Arrays.binarySearch(starts, position);
    return found >= 0 ? found : -found - 2;
  }
}
