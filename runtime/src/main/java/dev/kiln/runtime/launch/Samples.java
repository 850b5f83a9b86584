package dev.kiln.runtime.launch;

/**
 * Picks the launches of a kernel that check whether items meet, among those for which that is in
 * doubt. A dependence that follows from the indexes shows in nearly every launch, and a check is
 * slow, so the first few are picked, and later ones ever more rarely.
 */
final class Samples {
  private static final int FIRST_LAUNCHES = 16;

  /** Fewer of the first launches are picked if they have more items than this together. */
  private static final long FIRST_ITEMS = 1 << 20;

  private long launches;
  private long items;
  private long shapes;

  /** A launch is new if no recent one had its device, its sizes and the scalars in its indexes. */
  synchronized boolean pick(long count, boolean isNew) {
    boolean early = items < FIRST_ITEMS;
    items += early ? Math.max(count, FIRST_ITEMS / FIRST_LAUNCHES) : 0;
    launches++;
    shapes += isNew ? 1 : 0;
    return early || isRound(launches) || (isNew && (shapes <= FIRST_LAUNCHES || isRound(shapes)));
  }

  /** Whether it is a power of 8. */
  private static boolean isRound(long number) {
    return Long.bitCount(number) == 1 && Long.numberOfTrailingZeros(number) % 3 == 0;
  }

  /** A launch that is tried again after a fault must meet that fault again. */
  synchronized void restart() {
    items = 0;
  }
}
