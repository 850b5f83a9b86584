package plain;

import java.util.function.*;

/** Ordinary Java, which knows nothing of Kiln. Each method has a form that compilers hide in jumps. */
public class Forms {
  private static final long[] SQUARES = new long[16];
  private static final double[][] WEIGHTS = {{1, 0.5}, {0.25, 0, 8}};
  static { for (int i = 0; i < 16; i++) SQUARES[i] = (long) i * i; }

  public enum Turn { LEFT, RIGHT { @Override int sign() { return -1; } }, BACK; int sign() { return 1; } }
  public sealed interface Shape permits Disc, Box { default double twice() { return 2 * area(); } double area(); }
  public record Disc(double radius) implements Shape { public double area() { return 3 * radius * radius; } }
  public record Box(int width, int height) implements Shape {
    public Box { if (width < 0) throw new IllegalArgumentException("width " + width); }
    public double area() { return width * height; }
  }

  public static class Counter implements Comparable<Counter> {
    private long count;
    private boolean odd;
    public long next() { odd ^= true; return odd ? count++ : (count += 2); }
    @Override public int compareTo(Counter other) { return Long.compare(count, other.count); }
    public class Step { public long twice() { return next() + next(); } }
  }

  public static int conditions(double a, float b, long c, boolean d) {
    boolean low = a < b, high = !(a <= c), same = low == high;
    int bits = (a >= b ? 1 : 0) | (!(b > a) ? 2 : 0) | (a != a ? 4 : 0) | (same ^ d ? 8 : 0);
    if ((low || d) && !(high && c > 3) || (d ? a > 0 : b < 0)) bits |= 16;
    if (c < 0 && (bits += 32) > 40) d = !d;
    return d & low | c == 1 ? -bits : bits;
  }

  public static int loops(int[] values, int limit) {
    int sum = 0;
    outer:
    for (int i = 0, j = values.length - 1; i < j; i++, j--) {
      if (values[i] == limit) break;
      for (int value : values) {
        if (value < 0) continue outer;
        if (value % 7 == 3) break outer;
        if (value > 1000) return -sum;
        sum += value;
      }
    }
    int k = 0;
    do { if (++k == 2) continue; sum ^= k; } while (k < limit);
    while (true) { if ((k >>= 1) == 0) break; sum++; }
    while ((k += 3) < limit) sum = sum * 3 + k;
    return sum;
  }

  public static long stack(int i, byte small) {
    int[] own = {i, 0, i++ + i, i > 3 ? i : -i, 0};
    long[] wide = new long[2];
    char letter = 'a';
    own[i & 3] += own[own[1]++] = ++i;
    long copy = wide[1] = wide[0]++ + (small >>>= 1);
    letter += small;
    return copy + letter + own[0] + own[1] * 3 + own[2] + own[3] + ~wide[0] + SQUARES[i & 15] + (long) WEIGHTS[i & 1][i & 1];
  }

  public static int switches(int key, Turn turn) {
    int result = 0;
    switch (key) { case 0: result++; case 1: case 2: result += 2; break; case 1000: return 7; default: result = 9; case 5: result *= 2; }
    switch (turn) { case BACK: result += 100; break; case RIGHT: result += 200; break; default: }
    switch (key > 3 ? "Aa" : "BB") { case "Aa": result += 1000; break; case "BB": result += 2000; break; default: }
    return turn.sign() * result + switch (Turn.values()[key % 3]) { case LEFT -> 1; case RIGHT -> { int twice = 2 * key; yield twice; } case BACK -> 3; };
  }

  @SuppressWarnings("finally")
  public static int tries(int a, int b) {
    int steps = 0;
    for (int i = 0; i < 3; i++) {
      try {
        steps++;
        steps += (int) SQUARES[a + i] / (b - i);
        if (steps > 40) return steps;
      } catch (ArithmeticException | IllegalStateException e) {
        continue;
      } catch (IndexOutOfBoundsException e) {
        steps = -steps;
        break;
      } finally {
        steps += 100;
      }
    }
    return steps;
  }

  private static int sum(int... values) { int sum = 0; for (int value : values) sum += value; return sum; }

  public static IntUnaryOperator scaled(int by) { return value -> sum(value * by, by) + sum(); }

  public static long functions(int i, LongBinaryOperator given) {
    Counter counter = new Counter();
    LongSupplier next = counter::next;
    Supplier<Counter> make = Counter::new;
    Function<Integer, Long> widen = Long::valueOf;
    IntSupplier inner = new IntSupplier() { @Override public int getAsInt() { return i + (int) next.getAsLong(); } };
    Comparable<Counter> other = make.get();
    return given.applyAsLong(widen.apply(inner.getAsInt()), counter.new Step().twice()) + other.compareTo(counter);
  }

  public static Shape shape(int size) { return size % 3 == 0 ? new Disc(size) : size % 3 == 1 ? new Box(size, 2) : null; }

  public static double measure(Shape shape) { return shape instanceof Box box && box.width() > 4 ? box.height() : shape == null ? -1 : shape.twice(); }

  public static int checked(int value, char unit) {
    assert value != -5 : "never";
    if (value == 7) throw new IllegalStateException(value + " is " + (value > 5) + ", " + unit + 1.5f + (byte) value);
    return value;
  }

  private static double level(double x) {
    double sum = 0;
    for (int k = 0; k < 4; k++) sum += x > k ? SQUARES[k] * x + WEIGHTS[k & 1][1] - k * (x - 1) / (x + 9) : x < -k ? SQUARES[15 - k] - x / (k + 1) : WEIGHTS[1][k % 3] * (x + k) * (x - k);
    sum += sum > 100 ? sum / 7 - SQUARES[(int) Math.abs(x) % 16] + WEIGHTS[0][0] * x : sum < 10 ? sum * 3 + SQUARES[(int) Math.abs(sum) % 16] - WEIGHTS[1][2] / (x * x + 1) : sum - 1;
    sum -= sum > 50 ? sum / 3 - SQUARES[(int) Math.abs(x + 1) % 16] + WEIGHTS[0][1] * x : sum < 20 ? sum * 5 + SQUARES[(int) Math.abs(sum + 1) % 16] - WEIGHTS[1][0] / (x * x + 2) : sum - 2;
    return sum % 13 + x / 8;
  }

  private static double levels(double x, int depth) {
    double sum = level(x) + (x > 2 ? level(-x) * level(x / 2) : level(x + 1));
    for (int k = 0; k < 2 && level(sum) > -9; k++) sum += level(k + x) - level(sum) * level(depth) + level(k) + level(x * k) - level(x - k) + level(2 * x) - level(3 * x);
    return depth == 0 ? sum % 11 : level(levels(sum % 5, depth - 1)) - sum % 3;
  }

  /** In line, this would hold a hundred copies of one method. */
  public static double manyCalls(double x) {
    return levels(x, 0) + (x > 0.5 ? levels(-x, 2) : levels(x * 3, 1) * level(x)) + levels(x + 1, 0) + levels(x + 2, 1) - levels(x + 3, 0) + levels(x + 4, 0) + levels(x + 5, 0);
  }
}
