package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;
import java.util.Arrays;
import java.util.List;

/**
 * The sizes of a Fourier transform, in complex values. The data is row-major without gaps, and the
 * transforms of a batch follow each other.
 *
 * @param lengths the length of each dimension; the last is that of a row
 * @param batch the number of separate transforms
 */
public record FftShape(List<Integer> lengths, int batch) {
  /** Checks that an array can hold the data. */
  public FftShape {
    lengths = List.copyOf(lengths);
    Checks.require(!lengths.isEmpty(), "A transform needs at least one dimension");
    lengths.forEach(length -> Checks.notNegative(length, "A length"));
    Checks.notNegative(batch, "batch");
    Checks.require(
        extent(lengths, batch) <= Integer.MAX_VALUE,
        "%s transforms of lengths %s have more elements than an array can hold",
        batch,
        lengths);
  }

  /** One transform: {@code of(n)}, {@code of(rows, columns)}, and so on for more dimensions. */
  public static FftShape of(int... lengths) {
    return new FftShape(Arrays.stream(lengths).boxed().toList(), 1);
  }

  /** This many transforms of the same lengths. */
  public FftShape withBatch(int count) {
    return new FftShape(lengths, count);
  }

  /** The length of an array that holds the data: two elements for each complex value. */
  public int extent() {
    return (int) extent(lengths, batch);
  }

  /** Any result past the range of an int is only a lower bound. */
  private static long extent(List<Integer> lengths, int batch) {
    long extent = 2L * batch;
    for (int length : lengths) {
      extent = Math.min(extent, 1L << 31) * length;
    }
    return extent;
  }
}
