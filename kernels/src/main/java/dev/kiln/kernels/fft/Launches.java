package dev.kiln.kernels.fft;

import dev.kiln.CommandQueue;
import dev.kiln.DeviceArray;
import dev.kiln.Event;

/** The kernels for one element type. A pass works in place if its two arrays are one object. */
interface Launches<A> {
  Launches<A> on(CommandQueue queue);

  Event tiles(
      Pass pass,
      Tile tile,
      TileMemory memory,
      Scaling scaling,
      DeviceArray<A> in,
      DeviceArray<A> out,
      Event... after);

  /** Gives each work-item {@code width} lines. */
  Event chunks(
      Pass pass, int width, Scaling scaling, DeviceArray<A> in, DeviceArray<A> out, Event... after);

  /** Transforms the rows of an axis with a tile of their padded length. */
  Event bluestein(
      Axis rows,
      GpuForm.Choice choice,
      Scaling scaling,
      DeviceArray<A> filter,
      DeviceArray<A> spectrum,
      DeviceArray<A> in,
      DeviceArray<A> out,
      Event... after);

  Event filter(int length, int padded, DeviceArray<A> filter);

  /** Fills the padded lines of a piece from those of an axis, from line {@code first} on. */
  Event gather(
      Axis axis,
      int first,
      Axis piece,
      Scaling scaling,
      DeviceArray<A> in,
      DeviceArray<A> work,
      Event... after);

  Event multiply(Axis piece, DeviceArray<A> spectrum, DeviceArray<A> work);

  /** The way back from {@link #gather}. */
  Event scatter(
      Axis axis, int first, Axis piece, Scaling scaling, DeviceArray<A> work, DeviceArray<A> out);
}
