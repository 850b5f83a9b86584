package dev.kiln.kernels.fft;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Sizes;
import java.util.Optional;

/**
 * Transforms an axis of any length. Since {@code 2jk = j^2 + k^2 - (k - j)^2}, a transform is a
 * product with a chirp, a convolution with its conjugate, and the product again. The convolution is
 * cyclic in any length from {@code 2n - 1} up, so it can have one with small factors.
 */
record Bluestein<A>(Passes<A> passes) {
  /** The longest line whose padded form fits an array. */
  private static final int LONGEST = 7 << 26;

  /** A piece may have this many values however small the input is, to save launches. */
  private static final int SMALL_PIECE = 1 << 17;

  static void check(int length) {
    Checks.require(
        length <= LONGEST || Radices.isSmooth(length),
        "A length with a prime factor above %s can be at most %s, but it is %s",
        Radices.LARGEST_ODD,
        LONGEST,
        length);
  }

  /** Up to seven times a power of two: few lengths, so few builds, and at most a quarter wasted. */
  static int padded(int length) {
    int least = 2 * length - 1;
    int unit = Math.max(Integer.highestOneBit(least) / 4, 1);
    return Sizes.divideUp(least, unit) * unit;
  }

  Event start(Axis axis, Scaling scaling, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    int padded = padded(axis.length());
    Optional<GpuForm.Choice> tile =
        axis.stride() == 1
                && padded <= Form.LONGEST
                && passes.planner().form() instanceof GpuForm form
            ? form.roundTrip(padded)
            : Optional.empty();
    if (tile.isEmpty()) {
      return inPieces(axis, scaling, in, out, after);
    }
    return passes
        .context()
        .enqueue(
            scratch -> {
              DeviceArray<A> filter = scratch.take(passes.element(), 2 * padded);
              DeviceArray<A> spectrum = scratch.take(passes.element(), 2 * padded);
              passes.launches().filter(axis.length(), padded, filter);
              passes.start(new Axis(padded, 1, 1), Scaling.FORWARD, filter, spectrum);
              return passes
                  .launches()
                  .bluestein(axis, tile.get(), scaling, filter, spectrum, in, out, after);
            });
  }

  /**
   * Takes the lines in pieces, so that a piece and its spare array are no larger than the input.
   */
  private Event inPieces(
      Axis axis, Scaling scaling, DeviceArray<A> in, DeviceArray<A> out, Event... after) {
    int padded = padded(axis.length());
    int room = Math.max(axis.values() / 2, SMALL_PIECE) / padded;
    int most = Math.min(Math.max(room, 1), axis.lines());
    return passes
        .context()
        .enqueue(
            scratch -> {
              DeviceArray<A> work = scratch.take(passes.element(), 2 * padded * most);
              DeviceArray<A> spectrum = scratch.take(passes.element(), 2 * padded);
              Launches<A> launches = passes.launches();
              launches.filter(axis.length(), padded, spectrum);
              Event last =
                  passes.start(new Axis(padded, 1, 1), Scaling.FORWARD, spectrum, spectrum);
              for (int first = 0; first < axis.lines(); first += most) {
                int lines = Math.min(most, axis.lines() - first);
                // Columns stay columns, so that neighbouring items copy neighbouring values.
                var piece = new Axis(padded, lines, axis.stride() > 1 ? lines : 1);
                launches.gather(axis, first, piece, scaling, in, work, after);
                passes.start(piece, Scaling.FORWARD, work, work);
                launches.multiply(piece, spectrum, work);
                passes.start(piece, Scaling.inverse(padded), work, work);
                last = launches.scatter(axis, first, piece, scaling, work, out);
              }
              return last;
            });
  }
}
