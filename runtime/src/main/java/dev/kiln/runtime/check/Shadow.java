package dev.kiln.runtime.check;

import org.jspecify.annotations.Nullable;

/**
 * The accesses that one launch has made of each element of a block of memory. An access is its turn
 * and its instruction in one number, and 0 is none.
 *
 * <p>The last write stands for all writes, since they are ordered or else a finding. Two reads are
 * enough to stand for all reads, and two atomic updates for all of those: see {@link #share}.
 */
final class Shadow {
  private static final int INSTRUCTION_BITS = 22;
  static final int MOST_INSTRUCTIONS = 1 << INSTRUCTION_BITS;

  private static final int PAGE_BITS = 10;
  private static final int PAGE = 1 << PAGE_BITS;

  /** One access for each element. A page is made when it is first needed. */
  private static final class Slots {
    private final long[] @Nullable [] pages;

    Slots(int count) {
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

  private final Slots write;
  private final Slots read;
  private final Slots otherRead;
  private final Slots update;
  private final Slots otherUpdate;

  Shadow(Clock clock, int count, boolean local) {
    this.clock = clock;
    this.local = local;
    write = new Slots(count);
    read = new Slots(count);
    otherRead = new Slots(count);
    update = new Slots(count);
    otherUpdate = new Slots(count);
  }

  static long turn(long access) {
    return access >>> INSTRUCTION_BITS;
  }

  static int instruction(long access) {
    return (int) access & (MOST_INSTRUCTIONS - 1);
  }

  /** An access by the item that runs. */
  long access(int instruction) {
    return clock.now() << INSTRUCTION_BITS | instruction;
  }

  /** Notes a read. Like the next two, it returns an earlier access that races with it, or 0. */
  long read(int position, int instruction) {
    share(read, otherRead, position, instruction);
    return unordered(position, update, otherUpdate);
  }

  long update(int position, int instruction) {
    share(update, otherUpdate, position, instruction);
    return unordered(position, read, otherRead);
  }

  long write(int position, int instruction) {
    long other = unordered(position, read, otherRead);
    other = other != 0 ? other : unordered(position, update, otherUpdate);
    write.set(position, access(instruction));
    return other;
  }

  /** The last write or one of two other accesses, if it is not ordered before the running item. */
  private long unordered(int position, Slots first, Slots second) {
    long found = unordered(write, position);
    found = found != 0 ? found : unordered(first, position);
    return found != 0 ? found : unordered(second, position);
  }

  private long unordered(Slots slots, int position) {
    long access = get(slots, position);
    return access == 0 || clock.isOrdered(turn(access)) ? 0 : access;
  }

  /**
   * Notes an access of a kind that does not race with itself. An access that is ordered before this
   * one can go, as whatever races with it races with this one too. One from an earlier group races
   * with everything. Otherwise, whatever races with any access races with one of two from different
   * subgroups, or failing that with one of two from different items.
   */
  private void share(Slots first, Slots second, int position, int instruction) {
    long one = unordered(first, position);
    if (one == 0) {
      first.set(position, access(instruction));
    } else if (clock.isInGroup(turn(one))) {
      long two = unordered(second, position);
      if (two == 0 || !clock.isInSubgroup(turn(one))) {
        second.set(position, access(instruction));
      }
    }
  }

  private long get(Slots slots, int position) {
    long access = slots.get(position);
    return local && !clock.isInGroup(turn(access)) ? 0 : access;
  }
}
