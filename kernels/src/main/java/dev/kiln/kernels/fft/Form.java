package dev.kiln.kernels.fft;

import dev.kiln.DeviceArray;
import dev.kiln.Event;

/** How a kind of device runs a pass. It is used only under the lock of its context. */
interface Form {
  /** No form takes a longer line in one pass. */
  int LONGEST = 8192;

  /** Local memory that is left to Kiln and the driver. */
  int RESERVED_BYTES = 256;

  /** The time of a pass over that of a copy, roughly; infinite if the form has no such pass. */
  double cost(int length, Access access);

  <A> Event start(
      Launches<A> launches,
      Pass pass,
      Scaling scaling,
      DeviceArray<A> in,
      DeviceArray<A> out,
      Event... after);
}
