package dev.kiln.kernels.histogram;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;

/** The histogram for one element type. */
public interface Counter<A> {
  /** Checks the bounds, whose rules depend on the type, and starts to count. */
  Event count(
      Context context,
      DeviceArray<A> x,
      double low,
      double high,
      DeviceArray<int[]> counts,
      Event[] after);
}
