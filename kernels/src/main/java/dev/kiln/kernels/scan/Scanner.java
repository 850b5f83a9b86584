package dev.kiln.kernels.scan;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;

/**
 * Scans and compacts arrays of one element type. Its arguments have been checked.
 *
 * @param <A> the array type
 */
public interface Scanner<A> {
  Element<A> element();

  /** The output is the input itself, or shares nothing with it. */
  Event scan(
      Context context, boolean inclusive, DeviceArray<A> in, DeviceArray<A> out, Event... after);

  /** Writes the number of kept elements to element 0 of the count. */
  Event compact(
      Context context,
      DeviceArray<A> in,
      DeviceArray<boolean[]> keep,
      DeviceArray<A> out,
      DeviceArray<int[]> count,
      Event... after);
}
