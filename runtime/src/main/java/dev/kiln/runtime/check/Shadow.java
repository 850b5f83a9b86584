package dev.kiln.runtime.check;

import org.jspecify.annotations.Nullable;

/**
 * The accesses that one launch has made of each element of a block of memory. An access is its turn
 * and the number of its {@link MemoryAccess} in one long, and 0 is none.
 *
 * <p>The last write stands for all writes, since they are ordered or else a finding. Two reads are
 * enough to stand for all reads, and two atomic updates for all of those: see {@link #share}.
 */
final class Shadow {
  private static final int NUMBER_BITS = 22;
  static final int MOST_ACCESSES = (1 << NUMBER_BITS) - 1;

  private static final int PAGE_BITS = 10;
  private static final int PAGE = 1 << PAGE_BITS;

  /** One access for each element. A page is made when it is first needed. */
  private static final class Pages {
    private final long[] @Nullable [] pages;

    Pages(int count) {
      pages = new long[(count >> PAGE_BITS) + 1][];
    }

    long get(int position) {
      long[] page = pages[position >> PAGE_BITS];
      return page == null ? 0 : page[position & (PAGE - 1)];
    }

    void set(int position, long access) {
      long[] page = pages[position >> PAGE_BITS];
      if (page == null) {
        page = new long[PAGE];
        pages[position >> PAGE_BITS] = page;
      }
      page[position & (PAGE - 1)] = access;
    }
  }

  private final Clock clock;

  /** Whether each group has its own, so that what earlier groups did is gone. */
  private final boolean local;

  private final Pages write;
  private final Pages read;
  private final Pages otherRead;
  private final Pages update;
  private final Pages otherUpdate;

  Shadow(Clock clock, int count, boolean local) {
    this.clock = clock;
    this.local = local;
    write = new Pages(count);
    read = new Pages(count);
    otherRead = new Pages(count);
    update = new Pages(count);
    otherUpdate = new Pages(count);
  }

  static long turn(long access) {
    return access >>> NUMBER_BITS;
  }

  static int number(long access) {
    return ((int) access & MOST_ACCESSES) - 1;
  }

  /** An access by the item that runs. Even the first of all must not be 0. */
  private long access(int number) {
    return clock.now() << NUMBER_BITS | (number + 1);
  }

  /** Notes a read. Like the next two, it returns an earlier access that races with it, or 0. */
  long read(int position, int number) {
    share(read, otherRead, position, number);
    return unordered(position, update, otherUpdate);
  }

  long update(int position, int number) {
    share(update, otherUpdate, position, number);
    return unordered(position, read, otherRead);
  }

  long write(int position, int number) {
    long other = unordered(position, read, otherRead);
    other = other != 0 ? other : unordered(position, update, otherUpdate);
    write.set(position, access(number));
    return other;
  }

  /** The last write or one of two other accesses, if it is not ordered before the running item. */
  private long unordered(int position, Pages first, Pages second) {
    long found = unordered(write, position);
    found = found != 0 ? found : unordered(first, position);
    return found != 0 ? found : unordered(second, position);
  }

  private long unordered(Pages pages, int position) {
    long access = get(pages, position);
    return access == 0 || clock.isOrdered(turn(access)) ? 0 : access;
  }

  /**
   * Notes an access of a kind that does not race with itself. An access that is ordered before this
   * one can go, as whatever races with it races with this one too. One from an earlier group races
   * with everything. Otherwise, whatever races with any access races with one of two from different
   * subgroups, or failing that with one of two from different items.
   */
  private void share(Pages first, Pages second, int position, int number) {
    long one = unordered(first, position);
    if (one == 0) {
      first.set(position, access(number));
    } else if (clock.isInGroup(turn(one))) {
      long two = unordered(second, position);
      if (two == 0 || !clock.isInSubgroup(turn(one))) {
        second.set(position, access(number));
      }
    }
  }

  private long get(Pages pages, int position) {
    long access = pages.get(position);
    return local && !clock.isInGroup(turn(access)) ? 0 : access;
  }
}
