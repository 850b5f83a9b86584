package dev.kiln.kernels.sort;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Sizes;
import dev.kiln.kernels.scan.IntScanner;
import org.jspecify.annotations.Nullable;

/**
 * Sorts keys of one type. Its arguments have been checked.
 *
 * @param <A> the array type
 */
public abstract class Sorter<A> {
  /** Enough shares for each compute unit that the last ones leave few of them idle. */
  private static final int GPU_SHARES = 16;

  private static final int CPU_SHARES = 4;

  /** The keys of an item, in bytes. A tile of them fills 16 KiB. */
  private static final int OWN_BYTES = 64;

  private static final int ROOMY_BYTES = 44 << 10;

  /** One pass's arguments. A share is a number of tiles. Without values, their arrays are empty. */
  record Pass<A>(
      int shift,
      int each,
      int tiles,
      int share,
      DeviceArray<int[]> counts,
      DeviceArray<int[]> earlier,
      DeviceArray<int[]> totals,
      DeviceArray<A> from,
      DeviceArray<A> to,
      DeviceArray<int[]> fromValues,
      DeviceArray<int[]> toValues) {
    int tile() {
      return each * Places.GROUP;
    }

    int shares() {
      return Sizes.divideUp(tiles, share);
    }

    boolean paired() {
      return fromValues.length() > 0;
    }
  }

  Sorter() {}

  /** The type of the keys. */
  public abstract Element<A> element();

  /**
   * Whether local memory has room to order the values too, or else twice as many keys. Both make
   * the stores of a group coalesce better.
   */
  static boolean isRoomy(Context context) {
    return context.gpu() && context.device().localMemory() >= ROOMY_BYTES;
  }

  abstract void count(Context context, Pass<A> pass, Event... after);

  abstract Event move(Context context, Pass<A> pass, Event... after);

  /** Sorts the keys in place, and moves the values, if there are any, as it moves them. */
  public Event sort(
      Context context, DeviceArray<A> keys, @Nullable DeviceArray<int[]> values, Event... after) {
    int each = OWN_BYTES / element().bytes() * (values == null && isRoomy(context) ? 2 : 1);
    int tiles = Sizes.divideUp(keys.length(), each * Places.GROUP);
    int wanted = context.device().computeUnits() * (context.gpu() ? GPU_SHARES : CPU_SHARES);
    int share = Math.max(1, Sizes.divideUp(tiles, wanted));
    int shares = Sizes.divideUp(tiles, share);
    return context.enqueue(
        scratch -> {
          DeviceArray<A> spare = scratch.take(element(), keys.length());
          DeviceArray<int[]> counts = scratch.take(Element.INT, Keys.DIGITS * shares);
          DeviceArray<int[]> earlier =
              scratch.take(Element.INT, context.gpu() ? Keys.DIGITS * tiles : 0);
          DeviceArray<int[]> allTotals = scratch.take(Element.INT, Keys.DIGITS * element().bytes());
          DeviceArray<int[]> spareValues =
              scratch.take(Element.INT, values == null ? 0 : values.length());
          DeviceArray<int[]> ownValues = values == null ? scratch.take(Element.INT, 0) : values;
          var places = new PlacesLauncher(context.device()).on(context.queue());
          Event last = context.queue().fillAsync(allTotals, 0, after);
          // The number of passes is even, so the last one writes the caller's arrays.
          for (int n = 0; n < element().bytes(); n++) {
            boolean out = n % 2 == 0;
            DeviceArray<int[]> totals = allTotals.slice(n * Keys.DIGITS, Keys.DIGITS);
            Pass<A> pass =
                new Pass<>(
                    n * Keys.BITS,
                    each,
                    tiles,
                    share,
                    counts,
                    earlier,
                    totals,
                    out ? keys : spare,
                    out ? spare : keys,
                    out ? ownValues : spareValues,
                    out ? spareValues : ownValues);
            count(context, pass, last);
            if (context.gpu()) {
              places.startAsync(
                  Sizes.groups(Keys.DIGITS, Places.GROUP),
                  shares,
                  Sizes.divideUp(shares, Places.GROUP),
                  totals,
                  counts);
            } else {
              new IntScanner().scan(context, false, counts, counts);
            }
            last = move(context, pass, last);
          }
          return last;
        });
  }
}
