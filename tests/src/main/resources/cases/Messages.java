package cases;

import dev.kiln.*;
import dev.kiln.math.Float4;
import dev.kiln.tests.differential.Case;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.*;
import java.util.function.Supplier;

/** Exceptions that the host builds from the values of the work-item that it names. */
class Messages {
  enum Side { BUY, SELL { @Override public String toString() { return "sell!"; } } }

  record Quote(Side side, long size, double price) {}

  record Pair<T>(T first, String second) {}

  record Counted<T>(T item, int count) {
    Counted { count++; }
  }

  static final class Point {
    float x;
    final int id;

    Point(float x, int id) { this.x = x; this.id = id; }

    @Override public String toString() { return String.format(Locale.ROOT, "#%d at %.2f", id, x); }
  }

  private static final class OutOfRange extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final transient Number[] values;

    private OutOfRange(Number... values) { this.values = values; }

    @Override public String getMessage() { return Arrays.toString(values) + values[0].getClass(); }
  }

  static class Prefixed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Prefixed(String message) { super("bad: " + message); }
  }

  @Case(message = true)
  @Kernel static void everyPrimitive(@Index int i, long[] a, double[] d, float[] f) {
    throw new IllegalStateException(i + " " + a[i] + " " + d[i] + " " + f[i] + (char) ('a' + i % 26) + (byte) a[i] + (short) a[i] + (i % 2 == 0) + null);
  }

  @Case(message = true)
  @Kernel static void ownConstructor(@Index int i, float[] x) { if (i > 700) throw new OutOfRange(x[i], 0, 1L, 2.5); }

  @Case(message = true)
  @Kernel static void constructorChangesTheMessage(@Index int i) { if (i == 7) throw new Prefixed("item " + i); }

  private static RuntimeException badIndex(int index) {
    var words = new TreeMap<String, Integer>(Map.of("index", index));
    return index % 2 == 0 ? new IndexOutOfBoundsException(words.toString()) : new NoSuchElementException(words.toString());
  }

  @Case(message = true)
  @Kernel static void factory(@Index int i) { if (i > 500) throw badIndex(i); }

  private static String lenient(String template, Object... values) {
    String text = template;
    for (Object value : values) text = text.replaceFirst("%s", String.valueOf(value));
    synchronized (Messages.class) { return text; }
  }

  private static void check(boolean ok, String template, Object... values) {
    if (!ok) throw new IllegalArgumentException(lenient(template, values));
  }

  private static void check(boolean ok, Object message) { if (!ok) throw new IllegalArgumentException(String.valueOf(message)); }

  private static void lazily(boolean ok, Supplier<String> message) { if (!ok) throw new IllegalStateException(message.get()); }

  @Case(message = true)
  @Kernel static void template(@Index int i, double[] x) { check(x[i] > 0, "x[%s] is %s", i, x[i]); }

  @Case(message = true)
  @Kernel static void eager(@Index int i, int[] x) { check(x[i] > 0, "x is " + x[i]); }

  @Case(message = true)
  @Kernel static void supplier(@Index int i, int[] x) { lazily(x[i] > 0, () -> lenient("%s at %s", x[i], i)); }

  @Kernel static void guardsThatHold(@Index int i, int n, int[] out) {
    for (int k = 0; k < 3; k++) check(i < n, "k is " + k + " and " + out[i]++);
    check(i >= 0, "%s %s", i, new Quote(Side.BUY, i, 1));
    lazily(i < n, () -> "never " + out[-1]);
  }

  @Case(faults = true)
  @Kernel static void faultInTheMessage(@Index int i, int[] blank) { if (i == 5) throw new IllegalStateException("" + 1 / blank[i]); }

  @Case(message = true)
  @Kernel static void badFormat(@Index int i) { if (i == 5) throw new IllegalStateException(String.format("%d", i * 0.5)); }

  @Case(message = true)
  @Kernel static void format(@Index int i, double[] x) {
    if (i > 900) throw new ArithmeticException("%5d|%e|".formatted(i, x[i]) + Integer.toHexString(i).toUpperCase() + BigInteger.valueOf(i).pow(20));
  }

  @Case(message = true)
  @Kernel static void chain(@Index int i, long[] a) {
    if (i > 900) throw new IllegalStateException(new StringBuilder("a[").append(i).append(']').append(a[i]).toString());
  }

  @Case(message = true)
  @Kernel static void builderInALoop(@Index int i, int[] small) {
    if (i > 900) {
      var text = new StringBuilder();
      for (int k = 0; k < i % 7; k++) {
        if (k > 0) text.append(", ");
        text.append(small[k]);
      }
      String early = text.toString();
      text.insert(0, i);
      throw new IllegalStateException(early + "/" + text);
    }
  }

  private static StringBuilder same(StringBuilder text) { return text; }

  @Case(message = true)
  @Kernel static void builderUnderOtherNames(@Index int i) {
    var text = new StringBuilder("a");
    String first = same(text).append(i).toString();
    if (i > 900) {
      var other = new StringBuilder();
      new Formatter(other).format("%x", i);
      throw new IllegalStateException(first + text + other);
    }
  }

  @Case(message = true)
  @Kernel static void severalStatements(@Index int i, int[] small) {
    if (i > 900) {
      String message = i % 2 == 0 ? "even" : lenient("odd %s", i);
      if (small[i] > 3) message += " and large";
      for (int k = 0; k < i % 4; k++) message = message + k;
      throw new IllegalStateException(message);
    }
  }

  @Case(message = true)
  @Kernel static void values(@Index int i, double[] x) {
    Side side = i % 2 == 0 ? Side.BUY : Side.SELL;
    var point = new Point(i, -i);
    String before = "" + point;
    point.x += 0.5f;
    Integer boxed = i % 3 == 0 ? null : i;
    throw new IllegalStateException(side + side.name() + new Quote(side, i, x[i]) + before + point + boxed + new Pair<>(i, "s") + new Counted<>("c", i) + new Float4(i, 1, 2, 3));
  }

  @Case(message = true)
  @Kernel static void arrays(@Index int i, int[][] jagged) {
    double[] own = {i, -i};
    if (i > 900) throw new IllegalStateException(Arrays.toString(own) + Arrays.toString(jagged[i]));
  }

  @Case(message = true)
  @Kernel static void asserts(@Index int i, float[] x) { assert i < 900 : "x=" + x[i]; }

  @Case(message = true)
  @Kernel static void assertsANumber(@Index int i) { assert i < 900 : i * 2L; }

  @Case(message = true)
  @Kernel static void checked(@Index int i) throws IOException { if (i > 900) throw new IOException("at " + i); }

  @Case(message = true)
  @Kernel static void cause(@Index int i) { if (i > 900) throw new UncheckedIOException("outer " + i, new IOException("inner " + -i)); }

  @Case(message = true)
  @Kernel static void laterCause(@Index int i) {
    if (i > 900) {
      var failure = new NumberFormatException("outer " + i);
      failure.initCause(new IOException("inner " + -i));
      throw failure;
    }
  }

  @Case(message = true)
  @Kernel static void secondCause(@Index int i) {
    var failure = new IllegalArgumentException("outer");
    for (int k = 0; k < i / 400; k++) failure.initCause(null);
  }

  @Kernel static void linkedExceptions(@Index int i, int[] out) {
    var failure = new NumberFormatException("outer");
    try {
      var other = new ArithmeticException();
      other.initCause(failure);
      failure.addSuppressed(i % 3 == 0 ? null : i % 3 == 1 ? failure : other);
    } catch (RuntimeException e) {
      out[i] = e instanceof NullPointerException ? 1 : e instanceof IllegalArgumentException ? 2 : 3;
    }
  }

  static final class Parts extends RuntimeException {
    final Object[] parts;

    Parts(Throwable cause, Object... parts) {
      initCause(cause);
      this.parts = parts;
    }

    @Override public String getMessage() { return Arrays.toString(parts); }
  }

  @Case(message = true)
  @Kernel static void keepsItsArguments(@Index int i, int[] out) {
    try {
      if (i == 9) throw new Parts(new ArithmeticException(), i, "s");
    } finally {
      out[i] = 1;
    }
  }

  static String share(int parts) { return "each gets " + 12 / parts; }

  @Case(message = true)
  @Kernel static void unusedBeforeAThrow(@Index int i) {
    share(i + 1);
    if (i == 9) {
      share(i - 9);
      throw new IllegalStateException();
    }
  }

  @Case(message = true)
  @Kernel static void failedStepBeforeAThrow(@Index int i) {
    if (i == 9) {
      var text = new StringBuilder("short");
      text.deleteCharAt(i);
      throw new IllegalStateException(text.toString());
    }
  }

  @Case(message = true, group = 64)
  @Kernel static void betweenBarriers(WorkItem item, @Local(64) long[] shared, long[] a) {
    int local = item.localId(0);
    shared[local] = a[item.globalId(0)];
    item.barrier();
    if (item.globalId(0) > 200) throw new IllegalStateException(local + " sees " + shared[63 - local] + " " + local * 0.5);
    item.barrier();
  }

  @Case(message = true)
  @Kernel static void privateConstructorInAJar(@Index int i, double[] x) { x[i] = library.Guards.root(x[i]); }

  @Case(message = true)
  @Kernel static void privateMethodInAJar(@Index int i, int[] x) { x[i] = library.Guards.index(i, 900); }

  @Kernel static void tryInAJar(@Index int i, double[] x, int[] blank) { x[i] = library.Guards.rootOr(x[i], blank, i); }

  @Case(message = true)
  @Kernel static void overflow(@Index int i, int[] x) { x[i] = Math.addExact(x[i], i); }

  @Case(message = true)
  @Kernel static void date(@Index int i) { if (i > 900) throw new IllegalStateException("on " + java.time.LocalDate.of(2020, 1, 1).plusDays(i)); }

  @Case(message = true)
  @Kernel static void objectThatALaterPartChanges(@Index int i) {
    var point = new Point(i, i);
    var text = new StringBuilder("at ");
    if (i > 900) throw new IllegalStateException(text + "" + point + " moves by " + (point.x += 2) + text.append("last ") + point);
  }

  private static final RuntimeException SHARED = new IllegalStateException("shared");

  @Case(message = true)
  @Kernel static void ofTheHost(@Index int i) { if (i > 900) throw SHARED; }

  private int limit = 900;

  @Override public String toString() { return "limit " + limit; }

  @Case(message = true)
  @Kernel void receiver(@Index int i) { if (i > limit) throw new IllegalStateException(i + " is past " + this); }
}
