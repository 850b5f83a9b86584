package dev.kiln.kernels.random;

import dev.kiln.CommandQueue;
import dev.kiln.DeviceArray;
import dev.kiln.Event;

/**
 * The fills of one element type. Each checks its two parameters as that type sees them.
 *
 * @param <A> the array type
 */
public interface Fills<A> {
  Event uniform(
      CommandQueue queue,
      long seed,
      long first,
      double low,
      double high,
      DeviceArray<A> out,
      Event... after);

  Event normal(
      CommandQueue queue,
      long seed,
      long first,
      double mean,
      double deviation,
      DeviceArray<A> out,
      Event... after);
}
