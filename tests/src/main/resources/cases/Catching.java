package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.io.IOException;

/** try, catch and finally, round throws and round Java's own checks. */
class Catching {
  record Cell(int value) {}

  static final class Coded extends Exception {
    private static final long serialVersionUID = 1;

    Coded(String message) { super(message); }
  }

  @Kernel static void indexAndDivisor(@Index int i, int[] small, int[] a, int[] out) {
    int step = 0;
    try {
      step = 1;
      int value = a[small[i] * 200 - 100];
      step = 2;
      out[i] = value / (small[i] - 3);
      step = 3;
    } catch (ArrayIndexOutOfBoundsException e) {
      out[i] = -1;
    } catch (ArithmeticException e) {
      out[i] = -2;
    }
    out[i] += 10 * step;
  }

  @Kernel static void onlyWhereEvaluated(@Index int i, int[] small, int[] a, int[] out) {
    try {
      out[i] = i % 2 == 0 && a[i - 500] > 0 ? 7 / small[i] : i % 3 == 0 ? a[i + 500] : 1;
    } catch (IndexOutOfBoundsException | ArithmeticException e) {
      out[i] = e instanceof ArithmeticException ? -1 : -2;
    }
  }

  @Case(faults = true)
  @Kernel static void uncaughtComesFirst(@Index int i, int[] blank, int[] out) {
    try { out[i] = blank[-1] + 1 / blank[i]; } catch (ArithmeticException e) { out[i] = 0; }
  }

  @Kernel static void caughtComesFirst(@Index int i, int[] blank, int[] out) {
    try { out[i] = 1 / blank[i] + blank[-1]; } catch (ArithmeticException e) { out[i] = 5; }
  }

  @Kernel static void overflow(@Index int i, long[] a, long[] b, long[] out) {
    try { out[i] = Math.multiplyExact(a[i], b[i]); } catch (ArithmeticException e) { out[i] = Long.MAX_VALUE; }
  }

  @Kernel static void nullAndCast(@Index int i, int[] a, int[] out) {
    Object any = i % 4 == 0 ? null : i % 4 == 1 ? new Cell(i) : (Object) i;
    int[] some = i % 5 == 0 ? null : a;
    try {
      out[i] = some[i] + ((Cell) any).value();
    } catch (NullPointerException e) {
      out[i] = -1;
    } catch (ClassCastException e) {
      out[i] = -2;
    }
  }

  static final class Holder<T> { T value; }

  interface Tally { Integer next(); }

  static class Last<T> { T value; public T next() { return value; } }

  static final class LastTally extends Last<Integer> implements Tally {}

  @SafeVarargs @SuppressWarnings("varargs") static <T> T[] all(T... items) { return items; }

  static <T> T[] twice(T item) { return all(item, item); }

  @SuppressWarnings("unchecked")
  @Kernel static void castsAreJavacs(@Index int i, int[] small, int[] out) {
    java.util.function.Supplier<Object> any = () -> small[i] > 7 ? (Object) 2.5 : (Object) i;
    var ints = (java.util.function.Supplier<Integer>) (java.util.function.Supplier<?>) any;
    Object object = ints.get();
    Object[] objects = twice(i);
    java.util.function.Function<Integer, Integer[]> one = Catching::all;
    Integer[] boxes = all(i, one.apply(2)[0]);
    out[i] = object.hashCode() + objects.length + boxes[0] + ((Number) ints.get()).intValue() + (ints.get() == null ? 1 : 0);
    var last = new LastTally();
    ((Last<Object>) (Last<?>) last).value = object;
    Tally tally = i % 2 == 0 ? ints::get : last;
    try { tally.next(); } catch (ClassCastException e) { out[i] ^= 1; }
    try { Object[] same = boxes; same[1] = any.get(); } catch (ArrayStoreException e) { out[i] ^= 2; }
    try { boxes = twice(i); } catch (ClassCastException e) { out[i] ^= 4; }
  }

  @SuppressWarnings("unchecked")
  @Kernel static void castsOutOfGenericCode(@Index int i, int[] small, int[] out) {
    var any = new Holder<Object>();
    any.value = small[i] > 9 ? "text" : small[i] > 5 ? (Object) 2.5 : (Object) (byte) i;
    var bytes = (Holder<Byte>) (Holder<?>) any;
    try { bytes.value++; out[i] = 3 * bytes.value; } catch (ClassCastException e) { out[i] -= 7; }
    try { ((java.util.function.Consumer<Object>) (Object) (java.util.function.Consumer<Byte>) b -> out[i] += b).accept(any.value); } catch (ClassCastException e) { out[i] *= 2; }
  }

  private static int parse(int value) throws Coded, IOException {
    if (value == 1) throw new Coded("one " + value);
    if (value == 2) throw new IOException();
    if (value == 3) throw unknown(value);
    return 100 / (value - 4);
  }

  private static RuntimeException unknown(int value) { return new IllegalStateException("unknown " + value); }

  @Kernel static void acrossCalls(@Index int i, int[] small, int[] out) {
    try {
      try {
        out[i] = parse(small[i]);
      } catch (Coded e) {
        out[i] = parse(i % 6);
      } catch (IllegalStateException e) {
        out[i] = -3;
      }
    } catch (Exception e) {
      out[i] = e instanceof IOException ? -4 : e instanceof Coded ? -5 : -6;
    }
  }

  @Kernel static void inALoop(@Index int i, int[] small, int[] out) {
    int sum = 0;
    for (int k = 0; k < 8; k++) {
      try {
        if (k == small[i]) continue;
        sum += 60 / (k - 2);
        if (sum > 30 + i % 50) break;
      } catch (ArithmeticException e) {
        sum += 1000;
        if (i % 2 == 0) continue;
      } finally {
        sum++;
      }
      sum *= 2;
    }
    out[i] = sum;
  }

  @Kernel static void endsALoop(@Index int i, int[] a, int[] out) {
    int k = i;
    try { while (a[k] != 12345) k += 100; } catch (ArrayIndexOutOfBoundsException e) { k = -k; }
    out[i] = k;
  }

  @SuppressWarnings("finally")
  private static int returns(int value, int[] out, int i) {
    int result = value;
    try {
      if (value == 1) return result;
      if (value == 2) throw new IllegalStateException();
      result = 10 / (value - 3);
    } finally {
      result = -50;
      out[i]++;
      if (value == 2 || value == 3) return 77;
    }
    return result;
  }

  @Kernel static void returnsThroughFinally(@Index int i, int[] small, int[] blank, int[] out) { out[i] = returns(small[i], blank, i); }

  @Reduce(Reduce.Op.SUM)
  @Kernel static long reduces(@Index int i, int[] small, int[] out) {
    try { return 100 / small[i]; } catch (ArithmeticException e) { return -1; } finally { out[i] = i; }
  }

  @Case(message = true)
  @Kernel static void rethrows(@Index int i, int[] a, int[] out) {
    try { out[i] = a[i + 5]; } catch (RuntimeException e) { if (i > 1005) throw e; }
  }

  @Case(message = true)
  @Kernel static void wraps(@Index int i, int[] small) {
    try { parse(small[i]); } catch (Coded | IOException e) { throw new IllegalArgumentException(i + ": " + e.getMessage(), e); } catch (RuntimeException e) { return; }
  }

  @Case(message = true)
  @Kernel static void finallyReplaces(@Index int i, int[] out) {
    try { if (i > 900) throw new IllegalStateException("first"); } finally { if (i > 900) throw new ArithmeticException("second " + i); }
  }

  @Case(message = true)
  @Kernel static void throughFinally(@Index int i, int[] out) {
    int step = i;
    try { if (i > 900) throw new IllegalStateException("at " + step); } finally { out[i] = ++step; }
  }

  static class Ticket { int n; String next() { return "#" + n++; } }

  @Case(faults = true, message = true)
  @Kernel static void aMessageSeesItsOwnChanges(@Index int i) {
    Ticket ticket = new Ticket();
    if (i == 5) throw new IllegalStateException(ticket.next() + ticket.next() + ticket.n);
  }

  static class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int position;
    private final double excess;

    Rejected(int position, double value) {
      super("rejected " + value);
      this.position = position;
      excess = value - 1;
    }

    double excess() { return excess; }
  }

  @Kernel static void readsFields(@Index int i, int[] small, double[] out) {
    try {
      for (int k = 0; k < 4; k++) if (small[i] == k) throw new Rejected(k, i * 0.25);
    } catch (Rejected e) {
      out[i] = e.position + e.excess();
    }
  }

  @Case(message = true)
  @Kernel static void rethrowsByAField(@Index int i) {
    try { throw new Rejected(i, i); } catch (Rejected e) { if (e.position > 900) throw new IllegalStateException(e.excess() + " " + e.position, e); }
  }

  private static int descend(int n, int bad, int[] left, int i) {
    if (n == bad) throw new IllegalStateException("at " + n);
    int own = 60 / n;
    try {
      return own + descend(n - 1, bad, left, i);
    } catch (ArithmeticException e) {
      return -own;
    } finally {
      left[i] = left[i] * 3 + n;
    }
  }

  @Kernel static void unwindsCalls(@Index int i, int[] blank, int[] out) {
    try { out[i] = descend(i % 9, i % 13, blank, i); } catch (RuntimeException e) { out[i] = 1000; }
  }

  @Case(message = true)
  @Kernel static void unwindsToTheHost(@Index int i, int[] blank, int[] out) { out[i] = descend(i % 9 + 1, i % 13 + 1, blank, i); }

  static final class Resource implements AutoCloseable {
    final int[] log;
    final int at;
    final int mark;

    Resource(int[] log, int at, int mark) { this.log = log; this.at = at; this.mark = mark; }

    @Override public void close() {
      log[at] = log[at] * 10 + mark;
      if (at % 5 == mark) throw new IllegalStateException("closing " + mark);
    }
  }

  @Kernel static void resources(@Index int i, int[] blank, int[] out) {
    Resource maybe = i % 2 == 0 ? null : new Resource(blank, i, 3);
    try (var first = new Resource(blank, i, 1); maybe; var second = new Resource(blank, i, 2)) {
      out[i] = first.mark + second.mark / (i % 3);
      if (i % 7 == 0) return;
    } catch (ArithmeticException e) {
      out[i] = -1;
    } catch (IllegalStateException e) {
      out[i] = -2;
    } finally {
      blank[i] += 5000;
    }
  }

  @Kernel static void updatesCollide(@Index int i, int[] small, int[] blank) {
    try { blank[small[i] - 2]++; } catch (ArrayIndexOutOfBoundsException e) { blank[1000]++; }
  }

  @Case(group = 64)
  @Kernel static void roundBarriers(WorkItem item, @Local(64) int[] shared, int[] small, int[] out) {
    int local = item.localId(0);
    try {
      try { shared[local] = 50 / small[item.globalId(0)]; } catch (ArithmeticException e) { shared[local] = -1; }
      item.barrier();
    } finally {
      out[item.globalId(0)] = shared[63 - local];
    }
  }

  @Kernel static void fieldsPastAResource(@Index int i, int[] blank, int[] out) {
    try (var resource = new Resource(blank, i, 2)) {
      if (i % 3 == 0) throw new Rejected(i, resource.mark);
    } catch (Rejected e) {
      out[i] = e.position;
    } catch (IllegalStateException e) {
      out[i] = -1;
    }
  }

  static final class Counter {
    int count;

    @Override public String toString() { return "#" + count++; }
  }

  static final class Counted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Counted(Counter counter, int divisor) {
      super("ratio " + 100 / divisor);
      counter.count += 10;
    }
  }

  private static String describe(Counter counter) { return "call " + (counter.count += 100); }

  private static String ratio(int divisor) { return "ratio " + 100 / divisor; }

  @Kernel static void whatMakingAnExceptionDoes(@Index int i, int[] small, int[] out) {
    var counter = new Counter();
    try {
      if (i % 3 == 0) throw new Counted(counter, small[i]);
      throw new IllegalStateException(i % 3 == 1 ? describe(counter) + counter : ratio(small[i]));
    } catch (ArithmeticException e) {
      out[i] = -1;
    } catch (Counted | IllegalStateException e) {
      out[i] = counter.count;
    }
  }

  @Kernel static void whatUnusedTextDoes(@Index int i, int[] small, int[] out) {
    Counter counter = new Counter(), maybe = i % 2 == 0 ? null : counter;
    String unused = counter + " " + maybe + String.valueOf(counter) + new StringBuilder().append(maybe);
    try {
      unused = "hello".substring(small[i] - 1, i % 8) + "-".repeat(i % 5 - 1) + String.format("%d %.1f", i, i * 0.5);
      unused = String.valueOf(i % 7 == 0 ? null : new char[] {'a'});
      out[i] = counter.count;
    } catch (IndexOutOfBoundsException e) {
      out[i] = -1;
    } catch (IllegalArgumentException e) {
      out[i] = -2;
    } catch (NullPointerException e) {
      out[i] = -3;
    }
  }

  @Case(message = true)
  @Kernel static void textThatFailsHasTheJdksMessage(@Index int i) {
    try { String unused = "hello".substring(i / 100); } catch (IndexOutOfBoundsException e) { throw new IllegalStateException(e.getMessage()); }
  }

  @Case(message = true)
  @Kernel static void unusedTextEndsTheLaunch(@Index int i) {
    if (i > 1000) new StringBuilder().append(i).deleteCharAt(i - 1001);
  }

  @Case(message = true)
  @Kernel static void aConstructorRunsOnceForEachSide(@Index int i) {
    var counter = new Counter();
    try { throw new Counted(counter, i + 1); } catch (Counted e) { if (i == 9) throw new IllegalStateException(e.getMessage() + counter + counter); }
  }

  static final int[][] NO_ROWS = {null};

  @Kernel static void anIndexFailsBeforeItsNullArray(@Index int i, int[] out) {
    try { out[i] = NO_ROWS[0][1 / (i & 1)]; } catch (ArithmeticException e) { out[i] = -1; } catch (NullPointerException e) { out[i] = -2; }
  }
}
