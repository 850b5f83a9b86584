package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.baseline.Changes;
import dev.kiln.runtime.layout.ElementType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Device memory, with the count of its holders and the operations that may still matter to it. */
public final class Allocation {
  /** An entry spoils if its operation wrote elements that have not been discarded since. */
  private record Entry(int from, int to, boolean spoils, Source source)
      implements Intervals.Interval {
    Operation operation() {
      return source.whole();
    }

    /** Whether waiting for a later entry is waiting for this one too. */
    boolean isHeldAheadOf(Entry later) {
      Operation operation = operation();
      return operation.hold != null
          && operation.number < later.operation().number
          && operation.queue != null
          && operation.queue.ordered
          && operation.queue.equals(later.operation().queue)
          && later.from <= from
          && to <= later.to;
    }

    boolean isObsolete() {
      return operation().isSettled() && !(spoils && source.isDoubtful());
    }
  }

  /** With this many writers to wait for, a reader leaves a summary of them for the next. */
  private static final int MANY_WRITERS = 64;

  private final Storage storage;
  private final AtomicInteger holders;

  /** The bytes that this one shows as other numbers, and that keep its order; or null. */
  private final @Nullable Allocation bytes;

  /**
   * There is one for each type, so that arrays of a type share memory only through one allocation.
   */
  private @Nullable Map<ElementType, Allocation> views;

  /** The last writer of each element. The scheduler's lock guards it, and the next five. */
  private final Intervals<Entry> writes = new Intervals<>();

  /** The readers of each element since then, but for the latest. */
  private final Intervals<Entry> reads = new Intervals<>();

  /** It stays apart, because the next reader can usually take its place. */
  private @Nullable Entry latestRead;

  /** An operation that stands for the earlier writers of some elements, faults included. */
  private @Nullable Entry summary;

  /** The writers that came after the summary. */
  private List<Entry> unsummarised = List.of();

  /** With this many entries, the obsolete ones are looked for. */
  private int crowded;

  /** What the host has mapped. The scheduler's lock guards it. */
  private final Intervals<Use> loans = new Intervals<>();

  private volatile boolean retired;

  private volatile @Nullable Changes changes;

  /** The caller is its first holder. */
  public Allocation(Storage storage) {
    this(storage, new AtomicInteger(1), null);
  }

  private Allocation(Storage storage, AtomicInteger holders, @Nullable Allocation bytes) {
    this.storage = storage;
    this.holders = holders;
    this.bytes = bytes;
  }

  /** These bytes as other numbers. To hold the result is to hold this. */
  public synchronized Allocation as(ElementType numbers) {
    views = views == null ? new HashMap<>() : views;
    return views.computeIfAbsent(numbers, type -> new Allocation(storage.as(type), holders, this));
  }

  /** The allocation whose memory it is. */
  public Allocation owner() {
    return bytes == null ? this : bytes;
  }

  /** A position as one of its {@link #owner}. */
  public int inOwner(int position) {
    return bytes == null ? position : position * storage.type().size();
  }

  public Storage storage() {
    return storage;
  }

  /** Null unless it is a second home of kept arrays. */
  public @Nullable Changes changes() {
    return changes;
  }

  /** Starts to note all work on it. It takes over the baseline. */
  public void watch(Changes noted) {
    changes = noted;
  }

  /** Whether the memory has been given up. */
  public boolean isFreed() {
    return holders.get() == 0;
  }

  /** Whether the Java arrays that it stood for have left it. */
  public boolean isRetired() {
    return retired;
  }

  /** Adds a holder, unless the memory has been freed. */
  public void retain() {
    if (holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw new IllegalStateException("The device array is closed");
    }
  }

  /** Drops a holder. The last one frees the memory. */
  public void release() {
    if (bytes != null) {
      bytes.release();
    } else if (holders.decrementAndGet() == 0) {
      storage.release();
      Changes noted = changes;
      changes = null;
      if (noted != null) {
        noted.baseline().release();
      }
    }
  }

  void retire() {
    retired = true;
  }

  void lend(Use use) {
    checkAvailable(use);
    if (use.from() < use.to()) {
      loans.add(use);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Two readers can have equal loans.
  void takeBack(Use use) {
    loans.removeIf(use.from(), use.to(), loan -> loan == use);
  }

  boolean isLent(Use use) {
    return !loans.overlapping(use).isEmpty();
  }

  @SuppressWarnings("ReferenceEquality") // The borrower shows the very object.
  void checkAvailable(Use use) {
    // An empty row may stay behind, kept by another scope, but nothing can be written to it.
    if (retired && use.mode().writes() && use.from() < use.to()) {
      throw new RetiredException(this);
    }
    // The last copy back must not be refused, since the results would be lost.
    if (loans.size() == 0 || use.mode() == Use.Mode.SALVAGE) {
      return;
    }
    for (Use loan : loans.overlapping(use)) {
      if (loan != use && (loan.mode().writes() || use.mode().writes())) {
        throw new IllegalStateException("The device array is mapped. Close its Mapping first.");
      }
    }
  }

  boolean isAwaited(Use use) {
    Entry read = latestRead;
    return (read != null
            && read.from() <= use.from()
            && use.to() <= read.to()
            && read.operation().isHeld())
        || isBeingWritten(use);
  }

  boolean isBeingWritten(Use use) {
    return writes.overlapping(use).stream().anyMatch(write -> !write.operation().poll());
  }

  /** Makes an operation wait for the writers of what it uses. Says whether those were many. */
  boolean order(Operation operation, Use use) {
    int before = operation.before().size();
    Entry known = summary;
    if (known != null
        && use.mode() == Use.Mode.READ
        && known.from() == use.from()
        && known.to() == use.to()) {
      operation.derivesFrom(known.source());
      unsummarised.forEach(entry -> operation.derivesFrom(entry.source()));
    } else {
      orderByElement(operation, use);
    }
    return operation.before().size() - before >= MANY_WRITERS;
  }

  /** Lets an operation that has no work stand for the writers so far of what a reader uses. */
  void summarise(Operation operation, Use read) {
    order(operation, read);
    summary = new Entry(read.from(), read.to(), true, operation);
    unsummarised = new ArrayList<>();
  }

  private void orderByElement(Operation operation, Use use) {
    Entry only = writes.only();
    if (only == null) {
      writes.removeIf(use.from(), use.to(), entry -> !orderAfter(entry, operation, use));
    } else if (use.from() < use.to() && only.from() < use.to() && use.from() < only.to()) {
      orderAfter(only, operation, use);
    }
  }

  /** Says whether the writer still matters. */
  private static boolean orderAfter(Entry writer, Operation operation, Use use) {
    if (writer.isObsolete()) {
      return false;
    } else if (writer.spoils() && use.mode().inheritsFaults()) {
      operation.derivesFrom(writer.source());
    } else {
      operation.follows(writer.operation());
    }
    return true;
  }

  /** Records a use once all of its operation's are ordered, in place of those that it follows. */
  void record(Source source, Use use) {
    if (use.from() == use.to()) {
      return;
    }
    Operation operation = source.whole();
    var entry = new Entry(use.from(), use.to(), use.mode().writes(), source);
    Entry latest = latestRead;
    latestRead = use.mode().writes() ? null : entry;
    if (latest != null
        && use.from() <= latest.from()
        && latest.to() <= use.to()
        && latest.operation().isAheadInQueueOf(operation)) {
      // The queue orders these two anyway, so a long chain of readers needs only its last.
      operation.follows(latest.operation());
    } else if (latest != null) {
      reads.add(latest);
    }
    if (use.mode().writes()) {
      if (reads.size() > 0) {
        if (latest != null) {
          reads.removeIf(use.from(), use.to(), earlier -> earlier.isHeldAheadOf(latest));
        }
        cut(reads, use.from(), use.to()).forEach(reader -> operation.follows(reader.operation()));
      }
      List<Entry> replaced = replaceWriters(entry);
      if (summary != null && summary.from() < use.to() && use.from() < summary.to()) {
        unsummarised.add(entry);
        // An overwrite ends a fault that the summary would still pass on.
        if (unsummarised.size() > writes.size()
            || (!use.mode().inheritsFaults()
                && replaced.stream().anyMatch(old -> old.source().isDoubtful()))) {
          dropSummary();
        }
      }
    }
    Changes noted = changes;
    if (noted != null && use.mode().isWork()) {
      noted.add(use.from(), use.to(), use.mode().writes(), use.mode().fills());
    }
    if (reads.size() + writes.size() > crowded) {
      reads.removeIf(0, Integer.MAX_VALUE, Entry::isObsolete);
      writes.removeIf(0, Integer.MAX_VALUE, Entry::isObsolete);
      crowded = 2 * (reads.size() + writes.size());
    }
  }

  private List<Entry> replaceWriters(Entry entry) {
    Entry only = writes.only();
    if (only != null && entry.from() <= only.from() && only.to() <= entry.to()) {
      writes.replaceOnly(entry);
      return List.of(only);
    }
    List<Entry> replaced = cut(writes, entry.from(), entry.to());
    writes.add(entry);
    return replaced;
  }

  /** Leaves the writers of some elements only their place in the order. */
  void discard(int from, int to) {
    dropSummary();
    for (Entry entry : cut(writes, from, to)) {
      int first = Math.max(from, entry.from());
      writes.add(new Entry(first, Math.min(to, entry.to()), false, entry.source()));
    }
  }

  /**
   * The operations that wrote it and may still matter. With {@code doubtful}, those that have
   * failed or may.
   */
  List<Source> writers(boolean doubtful) {
    List<Source> found = new ArrayList<>();
    writes.forEach(
        entry -> {
          if (!doubtful || (entry.spoils() && entry.source().isDoubtful())) {
            found.add(entry.source());
          }
        });
    found.sort(Comparator.comparingLong(Source::number));
    return found;
  }

  private void dropSummary() {
    summary = null;
    unsummarised = List.of();
  }

  /** Takes some positions out of the entries, and gives those that had any, as they were. */
  private static List<Entry> cut(Intervals<Entry> entries, int from, int to) {
    if (entries.size() == 0) {
      return List.of();
    }
    List<Entry> found = new ArrayList<>(1);
    entries.removeIf(from, to, found::add);
    for (Entry entry : found) {
      if (entry.from() < from) {
        entries.add(new Entry(entry.from(), from, entry.spoils(), entry.source()));
      }
      if (to < entry.to()) {
        entries.add(new Entry(to, entry.to(), entry.spoils(), entry.source()));
      }
    }
    return found;
  }
}
