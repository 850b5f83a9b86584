package dev.kiln.benchmarks.measure;

import java.util.Locale;
import java.util.OptionalDouble;

/**
 * Kiln against one rival: a line of a Markdown table.
 *
 * @param job what was computed
 * @param variant the variant of the kernel that Kiln ran
 * @param kiln Kiln's time
 * @param rival who it is compared with
 * @param time the rival's time
 * @param target the greatest ratio of the two that Kiln aims for, if any
 */
public record Row(
    String job, String variant, Timing kiln, String rival, Timing time, OptionalDouble target) {
  /** The first two lines of a table. */
  public static final String HEADER =
      """
      | Job | Variant | Kiln | Against | Its time | Ratio | Target |
      |---|---|--:|---|--:|--:|---|""";

  /** A comparison without a target. */
  public Row(String job, String variant, Timing kiln, String rival, Timing time) {
    this(job, variant, kiln, rival, time, OptionalDouble.empty());
  }

  /** Returns this row with a target for the ratio. */
  public Row atMost(double ratio) {
    return new Row(job, variant, kiln, rival, time, OptionalDouble.of(ratio));
  }

  /** Returns this row with a target of so many seconds over the rival's time. */
  public Row atMostOver(double seconds) {
    return atMost(1 + seconds / time.median());
  }

  /** Returns the line. */
  public String markdown() {
    double ratio = kiln.median() / time.median();
    String verdict = "";
    if (target.isPresent()) {
      double most = target.getAsDouble();
      verdict = number(most) + (ratio <= most ? " met" : " MISSED");
    }
    return "| %s | %s | %s | %s | %s | %s | %s |"
        .formatted(job, variant, kiln, rival, time, number(ratio), verdict);
  }

  private static String number(double ratio) {
    return String.format(Locale.ROOT, ratio < 0.1 ? "%.5f" : "%.3f", ratio);
  }
}
