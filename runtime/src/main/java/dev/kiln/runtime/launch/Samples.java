package dev.kiln.runtime.launch;

/**
 * Picks the launches of a kernel that check whether items meet, among those for which that is in
 * doubt. A dependence that follows from the indexes shows in nearly every launch, and a check is
 * slow, so the first few are picked, and later ones ever more rarely.
 */
final class Samples {
  /** All launches are picked until they have had this many items. */
  private static final long FIRST_ITEMS = 1 << 20;

  /** What a small launch counts as. */
  private static final long LEAST_ITEMS = FIRST_ITEMS / 16;

  /** After those, the launches whose numbers are powers of this. */
  private static final int GROWTH = 8;

  private long launches;
  private long items;
  private long next = 1;

  synchronized boolean pick(long count) {
    boolean early = items < FIRST_ITEMS;
    items += early ? Math.max(count, LEAST_ITEMS) : 0;
    boolean due = ++launches == next;
    next *= due ? GROWTH : 1;
    return early || due;
  }

  /** A launch that is tried again after a fault must meet that fault again. */
  synchronized void restart() {
    items = 0;
  }
}
