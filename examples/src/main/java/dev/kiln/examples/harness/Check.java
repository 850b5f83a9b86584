package dev.kiln.examples.harness;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;

/** Compares Kiln's results with expected ones. Each method reports, or throws {@link Mismatch}. */
public final class Check {
  private final Consumer<String> report;
  private int passed;

  Check(Consumer<String> report) {
    this.report = report;
  }

  /** Values, arrays or lists of them must be equal; floats, bit for bit. */
  public void same(String what, Object actual, Object expected) {
    requireSame(what, actual, expected);
    pass(what + ": identical");
  }

  /** No element may be further than {@code tolerance} from its expected value. */
  public void close(String what, double[] actual, double[] expected, double tolerance) {
    requireSame(what + ".length", actual.length, expected.length);
    close(what, actual.length, i -> actual[i], i -> expected[i], tolerance);
  }

  /** No element may be further than {@code tolerance} from its expected value. */
  public void close(String what, float[] actual, float[] expected, double tolerance) {
    requireSame(what + ".length", actual.length, expected.length);
    close(what, actual.length, i -> actual[i], i -> expected[i], tolerance);
  }

  private void close(
      String what,
      int n,
      IntToDoubleFunction actual,
      IntToDoubleFunction expected,
      double tolerance) {
    double worst = 0;
    for (int i = 0; i < n; i++) {
      double a = actual.applyAsDouble(i);
      double e = expected.applyAsDouble(i);
      worst = Math.max(worst, Math.abs(a - e));
      if (Double.isNaN(worst) || worst > tolerance) {
        throw new Mismatch(what + "[" + i + "] is " + a + ", not within " + tolerance + " of " + e);
      }
    }
    atMost(what + ", largest difference", worst, tolerance);
  }

  /** A measure of error must not pass its limit. */
  public void atMost(String what, double error, double limit) {
    String text = String.format(Locale.ROOT, "%s: %.3g (limit %.3g)", what, error, limit);
    if (Double.isNaN(error) || error > limit) {
      throw new Mismatch(text);
    }
    pass(text);
  }

  /** The number of checks so far. */
  public int passed() {
    return passed;
  }

  private void pass(String text) {
    passed++;
    report.accept("Checked " + text);
  }

  private static void requireSame(String what, Object actual, Object expected) {
    if (Objects.deepEquals(actual, expected)) {
      return;
    }
    if (actual instanceof List<?> a && expected instanceof List<?> e) {
      requireSame(what, a.toArray(), e.toArray());
      return;
    }
    if (actual.getClass().isArray() && expected.getClass().isArray()) {
      requireSame(what + ".length", Array.getLength(actual), Array.getLength(expected));
      for (int i = 0; i < Array.getLength(actual); i++) {
        if (!Objects.deepEquals(Array.get(actual, i), Array.get(expected, i))) {
          requireSame(what + "[" + i + "]", Array.get(actual, i), Array.get(expected, i));
        }
      }
      return;
    }
    throw new Mismatch(what + " is " + actual + ", not " + expected);
  }
}
