package library;

import java.text.MessageFormat;
import java.util.Locale;

/** A jar whose exceptions are made by code that is private, and that no device could run. */
public final class Guards {
  static final class Negative extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private Negative(Object... values) { super(new MessageFormat("{0} is below {1}", Locale.ROOT).format(values)); }
  }

  private Guards() {}

  public static double root(double x) {
    if (x < 0) throw new Negative(x, 0);
    return Math.sqrt(x);
  }

  public static int index(int index, int size) {
    if (index >= size) throw new IndexOutOfBoundsException(describe(index, size));
    return index;
  }

  private static String describe(int index, int size) { return (index + " of " + size).replaceAll("\\d+", "<$0>"); }

  public static double rootOr(double x, int[] calls, int at) {
    try {
      return root(x) + index(at, 900);
    } catch (Negative | IndexOutOfBoundsException e) {
      return -1;
    } finally {
      calls[at]++;
    }
  }
}
