package dev.kiln.kernels;

import dev.kiln.kernels.base.Checks;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The sizes of a Fourier transform, in complex values. The data is row-major without gaps, and the
 * transforms of a batch follow each other. Its data must fit an array.
 */
public final class FftShape {
  private final List<Integer> lengths;
  private final int batch;

  private FftShape(List<Integer> lengths, int batch) {
    Checks.require(!lengths.isEmpty(), "A transform needs at least one dimension");
    lengths.forEach(length -> Checks.notNegative(length, "A length"));
    Checks.notNegative(batch, "batch");
    Checks.require(
        extent(lengths, batch) <= Integer.MAX_VALUE,
        "%s transforms of lengths %s have more elements than an array can hold",
        batch,
        lengths);
    this.lengths = lengths;
    this.batch = batch;
  }

  /** One transform: {@code of(n)}, {@code of(rows, columns)}, and so on for more dimensions. */
  public static FftShape of(int... lengths) {
    return new FftShape(Arrays.stream(lengths).boxed().toList(), 1);
  }

  /** This many transforms of the same lengths. */
  public FftShape withBatch(int count) {
    return new FftShape(lengths, count);
  }

  /** The length of each dimension; the last is that of a row. */
  public List<Integer> lengths() {
    return lengths;
  }

  /** The number of separate transforms. */
  public int batch() {
    return batch;
  }

  /** The length of an array that holds the data: two elements for each complex value. */
  public int extent() {
    return (int) extent(lengths, batch);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof FftShape that && lengths.equals(that.lengths) && batch == that.batch;
  }

  @Override
  public int hashCode() {
    return Objects.hash(lengths, batch);
  }

  @Override
  public String toString() {
    return lengths.stream()
            .map(String::valueOf)
            .collect(Collectors.joining(", ", "FftShape.of(", ")"))
        + (batch == 1 ? "" : ".withBatch(" + batch + ")");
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
