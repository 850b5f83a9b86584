package dev.kiln.benchmarks.measure;

import java.util.List;
import java.util.Locale;

/**
 * How long one run of a contender takes.
 *
 * @param median in seconds
 * @param spread half the distance between the quartiles, in seconds
 * @param samples how many measurements there were
 */
public record Timing(double median, double spread, int samples) {
  /** Sums up measurements in seconds. */
  public static Timing of(List<Double> seconds) {
    List<Double> sorted = seconds.stream().sorted().toList();
    return new Timing(
        quantile(sorted, 0.5),
        (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2,
        sorted.size());
  }

  /** Returns the time for a share or a multiple of the work. */
  public Timing times(double factor) {
    return new Timing(median * factor, spread * factor, samples);
  }

  /** Returns what this takes beyond another timing. */
  public Timing minus(Timing other) {
    return new Timing(
        median - other.median, spread + other.spread, Math.min(samples, other.samples));
  }

  @Override
  public String toString() {
    String time =
        median < 1e-4
            ? String.format(Locale.ROOT, "%.3g us", median * 1e6)
            : String.format(Locale.ROOT, median < 1 ? "%.4g ms" : "%.0f ms", median * 1e3);
    return samples < 3
        ? time + " (n=" + samples + ")"
        : String.format(Locale.ROOT, "%s +-%.1f%%", time, 100 * spread / median);
  }

  private static double quantile(List<Double> sorted, double share) {
    double position = share * (sorted.size() - 1);
    double below = sorted.get((int) position);
    double above = sorted.get((int) Math.ceil(position));
    return below + (above - below) * (position % 1);
  }
}
