package dev.kiln.kernels.fft;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import java.util.List;

/** Transforms an axis whose length has only small prime factors. */
record Passes<A>(Context context, Element<A> element, Launches<A> launches, Planner planner) {
  /**
   * Only the last pass writes where it reads, so the others go to and fro between {@code out} and a
   * spare array. Up to two passes between different arrays need none.
   */
  Event start(Axis axis, Scaling scaling, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    return context.enqueue(
        scratch -> {
          List<Integer> lengths = planner.lengths(axis.length(), axis.stride() > 1);
          int last = lengths.size() - 1;
          boolean spareFirst = last > 0 && (last % 2 == 0 || in.equals(out));
          DeviceArray<A> spare =
              spareFirst || last > 1 ? scratch.take(element, 2 * axis.values()) : out;
          DeviceArray<A> from = in;
          Event[] waits = after;
          int done = 1;
          for (int i = 0; i < last; i++) {
            DeviceArray<A> to = (i % 2 == 0) == spareFirst ? spare : out;
            Pass pass = axis.pass(done, lengths.get(i));
            planner.form().start(launches, pass, scaling.unscaled(), from, to, waits);
            done *= pass.length();
            from = to;
            waits = new Event[0];
          }
          Pass pass = axis.pass(done, lengths.get(last));
          return planner.form().start(launches, pass, scaling, from, out, waits);
        });
  }
}
