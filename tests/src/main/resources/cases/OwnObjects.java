package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.util.Iterator;
import java.util.function.*;

/** Objects that a work-item makes behave as Java's do. */
class OwnObjects {
  static final class Vec {
    final float x, y;
    Vec(float x, float y) { this.x = x; this.y = y; }
    Vec plus(Vec o) { return new Vec(x + o.x, y + o.y); }
    Vec times(Vec o) { return new Vec(x * o.x - y * o.y, x * o.y + y * o.x); }
  }
  static class Counter implements Cloneable {
    int count = 3;
    Counter next;
    { count *= 2; }
    Counter() {}
    Counter(int first) { this(); count += first; }
    Counter add(int n) { count += n; return this; }
    int weight() { return 1; }
    int plus(int n) { return count + n; }
    int total() { return count * weight() + (next == null ? 0 : next.count); }
    class Step { int by = count; void take() { count += by++; } }
  }
  static class Heavy extends Counter {
    int weight = 7;
    int early;
    Heavy(int first) { super(first); early = weight(); }
    @Override int weight() { return weight + super.weight(); }
  }
  static final class Random {
    private long state;
    Random(long seed) { state = seed; }
    int next() { return (int) ((state = state * 6364136223846793005L + 1) >>> 33); }
  }
  static final class Stack {
    private final int[] items;
    private int size;
    Stack(int capacity) { items = new int[capacity]; }
    void push(int v) { items[size++] = v; }
    int pop() { return items[--size]; }
    int[] copy() { return items.clone(); }
  }
  record Span(int from, int to) implements Iterable<Integer> {
    public Iterator<Integer> iterator() {
      return new Iterator<>() {
        int at = from;
        public boolean hasNext() { return at < to; }
        public Integer next() { return at++; }
      };
    }
  }
  record Pair<A, B>(A first, B second) {}
  record Cell(int x, float y) {}
  record Link(Cell cell, int n) {}
  record Polynomial(int[] terms) {
    int at(int x) { int y = 0; for (int term : terms) y = y * x + term; return y; }
  }
  interface Ordered<T> { int order(T other); }
  sealed interface Shape extends Ordered<Shape> permits Square, Disc, Dot {
    int size();
    default int order(Shape other) { return size() - other.size(); }
  }
  record Square(int side) implements Shape { public int size() { return side * side; } }
  record Disc(int radius) implements Shape { public int size() { return 3 * radius * radius; } }
  enum Dot implements Shape { SMALL, LARGE { public int size() { return 2; } }; public int size() { return 1; } }

  static Shape shape(int n) { return n % 4 == 0 ? new Square(n) : n % 4 == 1 ? new Disc(n) : n % 4 == 2 ? Dot.values()[n / 4 % 2] : null; }
  static <T extends Ordered<T>> T larger(T a, T b) { return a.order(b) >= 0 ? a : b; }
  static Cell find(int n) { return n % 3 == 0 ? null : new Cell(n, n / 2f); }
  static int[] step(int[] v) { return new int[] {v[1], v[0] + v[1]}; }
  @SafeVarargs static <T> T pick(int n, T... all) { return all[n % all.length]; }

  @Kernel static void unchanging(@Index int i, int[] small, float[] unit, float[] out) {
    Vec c = new Vec(unit[i], 0.25f), z = c, before = null;
    for (int k = 0; k < small[i] % 5; k++) { before = z; z = z.times(z).plus(c); }
    out[i] = z.x + (before == null ? -1 : before.y);
  }

  @Kernel static void aliases(@Index int i, int[] small, int[] out) {
    Counter a = new Counter(i), b = new Heavy(2), c = small[i] > 7 ? a : b;
    c.add(5).add(small[i]);
    if (i % 3 == 0) a.next = c;
    b.count++;
    out[i] = a.total() * 1000 + b.total() + (a == c ? 1 << 24 : 0) + ((Heavy) b).early;
  }

  @Kernel static void keptFromEarlierIterations(@Index int i, int[] small, int[] out) {
    Counter previous = new Counter(), current = previous, best = null;
    for (int k = 0; k < small[i]; k++) {
      Counter made = new Counter(k + previous.count);
      if ((i >> k & 1) != 0) { previous = current; current = made; }
      if (k % 5 == i % 5) best = made;
      previous.add(1);
      made.add(current.count & 15);
    }
    out[i] = previous.count * 31 + current.count * 7 + (best == null ? 0 : best.count) + (best == previous ? 1 << 30 : 0);
  }

  @Kernel static void keptThroughTwoLoops(@Index int i, int[] small, int[] out) {
    Stack kept = new Stack(4);
    for (int a = 0; a < 3; a++) {
      Stack inner = kept;
      int b = 0;
      do {
        Stack made = new Stack(4);
        made.push(inner.items[0] + a * b + i);
        if ((small[i] >> b & 1) != 0) inner = made;
        inner.items[1] += kept.items[0] + made.pop();
      } while (++b < 3);
      if (a != i % 4) kept = inner;
    }
    out[i] = kept.copy()[0] * 31 + kept.items[1] + kept.size;
  }

  @Kernel static void arraysFromAHelperInALoop(@Index int i, int[] small, int[] out) {
    int[] v = {i, 1}, old = v;
    for (int k = 0; k < small[i]; k++) { old = v; v = step(v); old[0]++; }
    out[i] = v[0] * 31 + v[1] + old[0] * 7 + (old == v ? 1 : 0);
  }

  @Kernel static void generator(@Index int i, int[] out) {
    var random = new Random(i);
    for (int k = 0; k < 5; k++) out[i] ^= random.next() + random.next();
  }

  @Kernel static void innerAndLocalClasses(@Index int i, int[] small, int[] out) {
    Counter counter = new Counter(i);
    Counter.Step step = counter.new Step();
    int scale = small[i];
    class Scaled { int sum; void add(int v) { sum += v * scale; } }
    Scaled scaled = new Scaled() { @Override void add(int v) { super.add(v + i); step.take(); } };
    for (int v : new Span(2, scale)) scaled.add(v);
    out[i] = scaled.sum + counter.count;
  }

  @Kernel static void genericsAndBoxes(@Index int i, int[] small, double[] unit, double[] out) {
    Pair<Integer, Pair<Double, Byte>> pair = new Pair<>(small[i], new Pair<>(unit[i], (byte) i));
    Integer maybe = i % 2 == 0 ? null : pair.first();
    Byte wraps = 127;
    wraps++;
    Object any = i % 3 == 0 ? (Object) maybe : pair.second().first();
    out[i] = pair.second().second() + wraps + (maybe != null ? maybe : -1) + (any instanceof Double d ? d : any instanceof Integer n ? n * 2 : 9)
        + (pair.equals(new Pair<>(3, new Pair<>(unit[i], (byte) i))) ? 100 : 0) + (any instanceof Number n ? n.intValue() : 0);
  }

  @Kernel static void sealedTypes(@Index int i, int[] small, int[] out) {
    Shape a = shape(small[i]), b = shape(i);
    if (a == null || !(b instanceof Shape)) { out[i] = a == null ? -1 : -2; return; }
    Shape larger = larger(a, b);
    out[i] = larger instanceof Disc disc && disc.radius() > 4 ? disc.radius() : larger.size() + (larger == Dot.LARGE ? 50 : 0) + (a.equals(b) ? 9 : 0);
  }

  @Kernel static void nullRecords(@Index int i, int[] small, Cell[] cells, int[] out) {
    Link link = new Link(find(small[i]), i);
    out[i] = link.n() + (link.cell() == null ? 0 : link.cell().x()) + (link.equals(new Link(find(4), i)) ? 1 << 20 : 0);
    cells[i] = i % 5 == 0 ? null : link.cell();
  }

  @Kernel static void recordEquality(@Index int i, float[] x, float[] y, boolean[] out) {
    out[i] = new Cell(1, x[i]).equals(new Cell(1, y[i]));
  }

  @Kernel static void arraysInObjects(@Index int i, int[] small, int[][] jagged, int[] out) {
    int[] none = i % 2 == 0 ? null : jagged[i];
    out[i] = new Polynomial(none == null ? new int[] {1, 2} : none).at(small[i]);
  }

  @Kernel static void arraysOfObjects(@Index int i, int[] small, int[] out) {
    Counter[] counters = new Counter[3];
    for (int k = 0; k < counters.length; k++) counters[k] = k == small[i] && k > 0 ? counters[k - 1] : new Counter(k * i);
    counters[i % 3].add(100);
    int[][] ragged = {{1}, {2, 3}, new int[4]};
    int[] first = ragged[0];
    ragged[0] = ragged[i % 3];
    ragged[0][0] += 5;
    for (Counter counter : counters) out[i] = out[i] * 31 + counter.count + first[0] + ragged[0].length + ragged[1][0];
    out[i] += pick(i, new Square(2), new Disc(i), Dot.LARGE).size();
  }

  @Kernel static void lambdasAsValues(@Index int i, int[] small, int[] out) {
    IntUnaryOperator f = v -> v + 1;
    for (int k = 0; k < small[i]; k++) {
      int now = k;
      if (k % 3 == i % 3) f = k % 2 == 0 ? v -> v * now : new Counter(k).add(i)::plus;
    }
    out[i] = f.applyAsInt(i);
  }

  @Kernel static void constantStrings(@Index int i, int[] small, int[] out) {
    String word = i % 3 == 0 ? "kiln" : i % 3 == 1 ? "0123456789abcdef€" : "";
    int kind = switch (word) { case "kiln" -> 1; case "" -> 2; default -> 3; };
    out[i] = kind + (word.isEmpty() ? 0 : word.charAt(small[i] % word.length()) * 8) + "0189".indexOf('0' + small[i]) * 1000;
  }

  @Kernel static void behindAConstant(@Index int i, long[] out) {
    final boolean timed = false;
    if (timed) out[i] = System.nanoTime();
    out[i] += timed && System.nanoTime() > 0 ? System.nanoTime() : i;
  }

  @Kernel static void wrapsWhatItHeld(@Index int i, int[] out) {
    java.util.function.IntUnaryOperator f = z -> z + 1;
    f = f.andThen(z -> z * 2);
    if (i > 7) f = f.compose(z -> -z);
    out[i] = f.applyAsInt(i);
  }

  static class Heading { int x, y; Heading(int x, int y) { this.x = x; this.y = y; } Heading turn() { x -= y; y += x >> 1; return this; } }
  @Kernel static void keepsEachTurnsObject(@Index int i, int[] small, int[] out) {
    Heading first = new Heading(i, 1), now = first;
    for (int turn = 0, turns = small[i]; turn < turns; turn++) now = new Heading(now.y + first.x++, now.x).turn();
    out[i] = now.x * 31 + now.y + first.x;
  }

  static class Options { static final boolean FUSED = Boolean.parseBoolean("true"); }
  @Kernel static void behindAFlag(@Index int i, int n, int[] out) { out[i] = n < 0 && Options.FUSED ? 1 : 2; }

  @Kernel @Case(faults = true) static void nullField(@Index int i, int[] out) { out[i] = new Counter(i).next.count; }
  @Kernel @Case(faults = true) static void nullResult(@Index int i, int[] out) { out[i] = find(i).x(); }
  @Kernel @Case(faults = true) static void nullBox(@Index int i, int[] out) { Integer n = i == 77 ? null : i; out[i] = n; }
  @Kernel @Case(faults = true) static void nullArray(@Index int i, int[] out) { int[] a = i == 77 ? null : out; a[i] = 1; }
  @Kernel @Case(faults = true) static void wrongCast(@Index int i, int[] out) { out[i] = ((Square) shape(i & 5)).side(); }
  @Kernel @Case(faults = true) static void pastAString(@Index int i, int[] out) { out[i] = "abc".charAt(i); }
  @Kernel @Case(faults = true) static void pastAChosenString(@Index int i, int[] out) { out[i] = (i % 3 == 0 ? "abc" : i % 3 == 1 ? "de" : "fghi").charAt(i == 7 ? 2 : i & 1); }
  @Kernel @Case(faults = true) static void wrongElement(@Index int i, int[] out) { Object[] all = new Square[1]; all[0] = shape(i & 5); }

  @Kernel static void aLoopsTestReadsTheOldValueOfAField(@Index int i, int[] out) {
    Counter c = new Counter();
    int digits = 0;
    while (c.count++ < 6 + i % 4) digits = 10 * digits + c.count;
    out[i] = digits + c.count;
  }

  static final class State implements Cloneable {
    int score;
    State copy() { try { return (State) clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } }
  }

  @Kernel static void clonesOfClones(@Index int i, int[] out) {
    State now = new State(), before = new State();
    State[] pair = {now, before};
    for (int k = 0; k < i % 5; k++) {
      State next = now.copy();
      next.score += k + 1;
      now = before;
      before = next;
      pair = pair.clone();
    }
    out[i] = 100 * now.score + before.score + pair[0].score;
  }

  static final class Half {
    final int[] early;
    int[] late;
    int step;
    Half(Half[] seen, int n) {
      seen[0] = this;
      if (n % 2 == 0) early = new int[1];
      else { late = hasEarly() ? new int[3] : null; early = new int[2]; }
      step = 1;
      if (n % 3 == 0) throw new IllegalStateException();
      step = 2;
      late = late == null ? new int[1] : new int[2];
    }
    boolean hasEarly() { return early != null; }
  }

  @Kernel static void halfMadeObjects(@Index int i, int[] out) {
    for (int k = 0; k < 3; k++) {
      Half[] seen = new Half[1];
      try { new Half(seen, i + k); } catch (IllegalStateException e) { out[i]++; }
      out[i] = 31 * out[i] + seen[0].step + (seen[0].late == null ? 10 : 4 * seen[0].late.length);
    }
  }
}
