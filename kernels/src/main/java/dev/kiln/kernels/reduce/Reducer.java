package dev.kiln.kernels.reduce;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;

/** The reductions for one element type. Each result is an array of one element. */
public interface Reducer<A> {
  Event sum(Context context, DeviceArray<A> x, DeviceArray<A> result, Event[] after);

  Event extreme(
      Context context, boolean least, DeviceArray<A> x, DeviceArray<A> result, Event[] after);

  Event indexOfExtreme(
      Context context, boolean least, DeviceArray<A> x, DeviceArray<int[]> result, Event[] after);
}
