package dev.kiln.runtime.order;

import dev.kiln.runtime.backend.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Device memory, with the count of its holders and the operations that may still matter to it. */
public final class Allocation {
  /** An entry spoils if its operation wrote elements that have not been discarded since. */
  private record Entry(int from, int to, boolean wrote, boolean spoils, Operation operation) {
    boolean overlaps(Use use) {
      return from < use.to() && use.from() < to;
    }

    boolean isObsolete() {
      return operation.isSettled() && !(spoils && operation.isDoubtful());
    }
  }

  private final Storage storage;
  private final AtomicInteger holders = new AtomicInteger(1);

  /** The scheduler's lock guards it. */
  private final List<Entry> entries = new ArrayList<>(2);

  /** What the host has mapped. The scheduler's lock guards it. */
  private List<Use> loans = List.of();

  /** The scheduler's lock guards it. */
  private boolean retired;

  /** Null unless it is the home of kept arrays. The scheduler's lock guards it. */
  @Nullable Changes changes;

  /** The caller is its first holder. */
  public Allocation(Storage storage) {
    this.storage = storage;
  }

  public Storage storage() {
    return storage;
  }

  /** Whether the memory has been given up. */
  public boolean isFreed() {
    return holders.get() == 0;
  }

  /** Adds a holder, unless the memory has been freed. */
  public void retain() {
    if (holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw new IllegalStateException("The device array is closed");
    }
  }

  /** Drops a holder. The last one frees the memory. */
  public void release() {
    if (holders.decrementAndGet() == 0) {
      storage.release();
    }
  }

  void retire() {
    retired = true;
  }

  void lend(Use use) {
    checkAvailable(use);
    loans = Stream.concat(loans.stream(), Stream.of(use)).toList();
  }

  @SuppressWarnings("ReferenceEquality") // Two readers can have equal loans.
  void takeBack(Use use) {
    loans = loans.stream().filter(loan -> loan != use).toList();
  }

  boolean isLent(Use use) {
    return loans.stream().anyMatch(use::overlaps);
  }

  @SuppressWarnings("ReferenceEquality") // The borrower shows the very object.
  void checkAvailable(Use use) {
    // An empty row may stay behind, kept by another scope, but nothing can be written to it.
    if (retired && use.mode().writes() && use.from() < use.to()) {
      throw new IllegalStateException("Another thread has closed the scope that kept the array");
    }
    for (int i = 0; i < loans.size(); i++) {
      Use loan = loans.get(i);
      if (loan != use && loan.overlaps(use) && (loan.mode().writes() || use.mode().writes())) {
        throw new IllegalStateException("The device array is mapped. Close its Mapping first.");
      }
    }
  }

  /** Makes an operation wait for those that conflict with one of its uses. */
  void order(Operation operation, Use use) {
    int kept = 0;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      if (entry.isObsolete()) {
        continue;
      }
      entries.set(kept++, entry);
      if (entry.overlaps(use) && entry.spoils() && use.mode().reads()) {
        operation.derivesFrom(entry.operation());
      } else if (entry.overlaps(use) && (entry.wrote() || use.mode().writes())) {
        operation.follows(entry.operation());
      }
    }
    while (entries.size() > kept) {
      entries.remove(entries.size() - 1);
    }
  }

  /** Records a use, and drops the entries for which it can stand. */
  void record(Operation operation, Use use) {
    if (use.from() == use.to()) {
      return;
    }
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      if (entry.overlaps(use) && use.mode().writes()) {
        entries.remove(i);
        keep(entry, entry.from(), use.from());
        keep(entry, use.to(), entry.to());
      } else if (!entry.wrote()
          && use.from() <= entry.from()
          && entry.to() <= use.to()
          && entry.operation().isAheadOnLineOf(operation)) {
        // The line orders these two anyway, so a long chain of readers needs only its last.
        operation.follows(entry.operation());
        entries.remove(i);
      }
    }
    boolean writes = use.mode().writes();
    entries.add(new Entry(use.from(), use.to(), writes, writes, operation));
    if (changes != null && writes && use.mode() != Use.Mode.REFRESH) {
      changes.add(use.from(), use.to());
    }
  }

  /** Leaves the writers of some elements only their place in the order. */
  void discard(int from, int to) {
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      int first = Math.max(from, entry.from());
      int end = Math.min(to, entry.to());
      if (entry.spoils() && first < end) {
        entries.set(i, new Entry(first, end, true, false, entry.operation()));
        keep(entry, entry.from(), first);
        keep(entry, end, entry.to());
      }
    }
  }

  /**
   * The operations that wrote it and may still matter. With {@code doubtful}, those that have
   * failed or may.
   */
  List<Operation> writers(boolean doubtful) {
    return entries.stream()
        .filter(
            entry -> doubtful ? entry.spoils() && entry.operation().isDoubtful() : entry.wrote())
        .map(Entry::operation)
        .toList();
  }

  private void keep(Entry entry, int from, int to) {
    if (from < to) {
      entries.add(new Entry(from, to, entry.wrote(), entry.spoils(), entry.operation()));
    }
  }
}
