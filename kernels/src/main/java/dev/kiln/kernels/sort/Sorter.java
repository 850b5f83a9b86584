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

  /** One pass's arguments. A share is a number of tiles. Without values, their arrays are empty. */
  record Pass<A>(
      int shift,
      int tiles,
      int share,
      DeviceArray<int[]> counts,
      DeviceArray<int[]> earlier,
      DeviceArray<A> from,
      DeviceArray<A> to,
      DeviceArray<int[]> fromValues,
      DeviceArray<int[]> toValues) {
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

  abstract int tile();

  abstract void count(Context context, Pass<A> pass, Event... after);

  abstract Event move(Context context, Pass<A> pass, Event... after);

  /** Sorts the keys in place, and moves the values, if there are any, as it moves them. */
  public Event sort(
      Context context, DeviceArray<A> keys, @Nullable DeviceArray<int[]> values, Event... after) {
    int tiles = Sizes.divideUp(keys.length(), tile());
    int wanted = context.device().computeUnits() * (context.gpu() ? GPU_SHARES : CPU_SHARES);
    int share = Math.max(1, Sizes.divideUp(tiles, wanted));
    return context.enqueue(
        scratch -> {
          DeviceArray<A> spare = scratch.take(element(), keys.length());
          DeviceArray<int[]> counts =
              scratch.take(Element.INT, Keys.DIGITS * Sizes.divideUp(tiles, share));
          DeviceArray<int[]> earlier =
              scratch.take(Element.INT, context.gpu() ? Keys.DIGITS * tiles : 0);
          DeviceArray<int[]> spareValues =
              scratch.take(Element.INT, values == null ? 0 : values.length());
          DeviceArray<int[]> ownValues = values == null ? scratch.take(Element.INT, 0) : values;
          Event[] last = after;
          // The number of passes is even, so the last one writes the caller's arrays.
          for (int shift = 0; shift < Byte.SIZE * element().bytes(); shift += Keys.BITS) {
            Pass<A> pass =
                shift / Keys.BITS % 2 == 0
                    ? new Pass<>(
                        shift, tiles, share, counts, earlier, keys, spare, ownValues, spareValues)
                    : new Pass<>(
                        shift, tiles, share, counts, earlier, spare, keys, spareValues, ownValues);
            count(context, pass, last);
            new IntScanner().scan(context, false, counts, counts);
            last = new Event[] {move(context, pass, last)};
          }
          return last[0];
        });
  }
}
