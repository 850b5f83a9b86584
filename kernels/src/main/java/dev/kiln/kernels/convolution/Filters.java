package dev.kiln.kernels.convolution;

import dev.kiln.CommandQueue;
import dev.kiln.Event;

/**
 * The kernels for one element type.
 *
 * @param <A> the array type
 */
public interface Filters<A> {
  /** The form for a GPU. */
  Event tiles(CommandQueue queue, Filtering<A> job, Event... after);

  /** The form for a CPU. */
  Event strips(CommandQueue queue, Filtering<A> job, Event... after);
}
