package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.math.BigDecimal;
import java.nio.*;
import java.time.*;
import java.util.*;

/** Objects that the host made, read through fields. */
class HostObjects {
  record Point(int x, double y) {}
  record Pair<A, B>(A first, B second) {}
  record Series(String name, int[] values) {}
  enum Dice {
    COIN(new int[] {0, 1}, new Curve()), DIE(new int[] {1, 2, 3, 4, 5, 6}, null);
    final int[] faces;
    final Curve curve;
    Dice(int[] faces, Curve curve) { this.faces = faces; this.curve = curve; }
  }
  static class Curve {
    final double[] rates = {0.5, 0.25, 0.125};
    final int[][] rows = {{1}, {2, 3}};
    double at(int k) { return rates[k % rates.length]; }
  }
  static class Settings {
    private int years = 3;
    Curve curve = new Curve(), none;
    Point origin = new Point(4, 0.5), nowhere;
    Dice dice = Dice.DIE;
    Integer boxed = 7, empty;
    String name = "kiln";
    int getYears() { return years; }
  }
  static class Node {
    final int key;
    Node left, right;
    Node(int key) { this.key = key; }
    static Node of(int from, int to) {
      if (from >= to) return null;
      Node node = new Node((from + to) / 2 * 3);
      node.left = of(from, (from + to) / 2);
      node.right = of((from + to) / 2 + 1, to);
      return node;
    }
  }
  sealed interface Shape permits Square, Strip, Nothing, Blob { int area(); }
  record Square(int side) implements Shape { public int area() { return side * side; } }
  record Strip(int[] widths) implements Shape { public int area() { return widths[0] + widths[widths.length - 1]; } }
  enum Nothing implements Shape { AT_ALL; public int area() { return 0; } }
  static non-sealed class Blob implements Shape {
    int size = 5;
    public int area() { return size + extra(); }
    int extra() { return 1; }
  }
  static class BigBlob extends Blob { @Override int extra() { return 100; } }
  static final class Vec {
    final int x, y;
    Vec(int x, int y) { this.x = x; this.y = y; }
    Vec plus(Vec other) { return new Vec(x + other.x, y + other.y); }
  }
  static class Lazy {
    final int seed;
    private boolean known;
    private long cube;
    private int hash;
    Lazy(int seed) { this.seed = seed; }
    long cube() {
      if (!known) { known = true; cube = (long) seed * seed * seed; }
      return cube;
    }
    int hash() {
      int h = hash;
      if (h == 0) { h = 31 * seed + 1; hash = h; }
      return h;
    }
  }

  interface Ranked extends Comparable<Ranked> {
    int rank();
    default int compareTo(Ranked other) { return rank() - other.rank(); }
  }
  abstract static class Base implements Ranked {
    private int hidden = 1;
    public int rank() { return hidden; }
  }
  static class Plain extends Base {}
  static class Higher extends Plain {
    int hidden = 10;
    @Override public int rank() { return super.rank() + hidden; }
  }

  static final List<Comparable<Ranked>> RANKED = List.of(new Plain(), new Higher(), new Higher() { @Override public int compareTo(Ranked other) { return 99; } });
  static Settings settings = new Settings(), absent;
  static final Node ROOT = Node.of(0, 100), RING = new Node(1);
  static { RING.left = new Node(2); RING.left.left = RING; }
  static final Shape[] SHAPES = {new Square(3), new Strip(new int[] {1, 2, 3}), Nothing.AT_ALL, new Blob(), new BigBlob(), null};
  static final Shape ONE = new BigBlob();
  static final List<Point> POINTS = List.of(new Point(1, 2), new Point(3, 4));
  static final List<Integer> NUMBERS = Arrays.asList(5, 6, null);
  static final Set<Character> LETTERS = new TreeSet<>(List.of('a', 'b'));
  static final List<List<Vec>> NESTED = List.of(List.of(), new LinkedList<>(List.of(new Vec(1, 2), new Vec(3, 4))));
  static final List<float[]> ROWS = List.of(new float[] {1}, new float[] {2, 3});
  static final Vec[][] GRID = {{new Vec(1, 2)}, {null, new Vec(5, 6)}};
  static final Pair<Point, Pair<Float, int[]>> PAIR = new Pair<>(new Point(8, 9), new Pair<>(1.5f, new int[] {4, 5}));
  static final Series[] SERIES = {new Series("up", new int[] {1, 2}), new Series(new String("kiln"), new int[] {3})};
  static final Object[] MIXED = {1, 2.5, "text", new int[] {7}, Dice.COIN, new Point(1, 1), new Vec(2, 2), null};
  static final Vec UNIT = new Vec(1, 1);
  static final Lazy LAZY = new Lazy(7);
  static final Lazy[] LAZIES = {new Lazy(2), new Lazy(3), LAZY};
  static final LocalDate DATE = LocalDate.of(2024, 2, 29);
  static final BigDecimal PRICE = new BigDecimal("1.25");
  static final FloatBuffer HEAP = FloatBuffer.wrap(new float[] {9, 1, 2, 3, 4, 9}).slice(1, 4), READ_ONLY = HEAP.asReadOnlyBuffer();
  static final ByteBuffer BIG = bytes(ByteBuffer.allocate(64)), LITTLE = bytes(ByteBuffer.allocateDirect(64).order(ByteOrder.LITTLE_ENDIAN));
  static final List<IntBuffer> BUFFERS = List.of(BIG.asIntBuffer(), LITTLE.asIntBuffer(), IntBuffer.wrap(new int[] {1, 2, 3}, 1, 2).slice());

  // The receiver's fields are compared after each launch.
  final Curve own = settings.curve;
  class Inner {
    int twice() { return 2 * own.rows[1][0]; }
    @Override public boolean equals(Object other) { return other instanceof Inner; }
    @Override public int hashCode() { return 0; }
  }
  final Inner inner = new Inner();

  static ByteBuffer bytes(ByteBuffer buffer) {
    for (int k = 0; k < buffer.limit(); k++) buffer.put(k, (byte) (37 * k % 101 - 60));
    return buffer;
  }

  @Kernel static void fields(@Index int i, double[] out) {
    for (int y = 0; y < settings.getYears(); y++) out[i] += settings.curve.at(i + y) + settings.curve.rows[1][y & 1];
    out[i] += settings.origin.y() + settings.dice.ordinal() + settings.boxed;
  }

  @Kernel void ownFields(@Index int i, double[] out) { out[i] = own.at(i) + inner.twice(); }

  @Kernel static void nullsNotUsed(@Index int i, int[] out) {
    if (absent != null) out[i] = absent.curve.rows[0][0];
    if (settings.none != null || i < 0) out[i] = (int) settings.none.at(i) + settings.nowhere.x() + settings.empty;
    out[i] += (settings.empty == null ? 1 : 2) + (settings.nowhere == null ? 10 : 20);
  }

  @Case(faults = true) @Kernel static void nullOnTheWay(@Index int i, double[] out) { if (i == 5) out[i] = settings.none.rates[0]; }
  @Case(faults = true) @Kernel static void nullForAll(@Index int i, int[] out) { out[i] = absent.getYears(); }
  @Case(faults = true) @Kernel static void nullElement(@Index int i, int[] out) { out[i] = SHAPES[i == 9 ? 5 : 0].area(); }
  @Case(faults = true) @Kernel static void nullBox(@Index int i, int[] out) { out[i] = NUMBERS.get(i == 9 ? 2 : 0); }
  @Case(faults = true) @Kernel static void wrongClass(@Index int i, int[] out) { out[i] = ((Square) SHAPES[i == 9 ? 1 : 0]).side(); }
  @Case(faults = true) @Kernel static void pastArray(@Index int i, int[] out) { out[i] = SERIES[i == 9 ? 2 : 0].values()[0]; }
  @Case(faults = true) @Kernel static void pastList(@Index int i, int[] out) { out[i] = NESTED.get(1).get(i == 9 ? 2 : 0).x; }
  @Case(faults = true) @Kernel static void pastString(@Index int i, int[] out) { out[i] = settings.name.charAt(i == 9 ? 4 : 0); }
  @Case(faults = true) @Kernel static void pastBuffer(@Index int i, float[] out) { out[i] = HEAP.get(i == 9 ? 4 : 0); }
  @Case(faults = true) @Kernel static void pastBytes(@Index int i, int[] out) { out[i] = BIG.getInt(i == 9 ? 61 : 0); }
  @Case(faults = true) @Kernel static void readOnly(@Index int i, float[] x) { if (i == 9) READ_ONLY.put(0, x[i]); }

  @Kernel static void searchesTree(@Index int i, int[] out) {
    Node node = ROOT;
    int depth = 0;
    while (node != null && node.key != i) { node = i < node.key ? node.left : node.right; depth++; }
    out[i] = node == null ? -depth : depth;
  }

  @Kernel static void goesRound(@Index int i, int[] out) {
    Node node = RING;
    for (int k = 0; k < i % 7; k++) node = node.left;
    out[i] = node.key + (node == RING ? 10 : 0);
  }

  @Kernel static void dispatches(@Index int i, int[] out) { out[i] = SHAPES[i % 5].area() + ONE.area(); }

  @Kernel static void inherits(@Index int i, int[] out) {
    out[i] = RANKED.get(i % 3).compareTo((Ranked) RANKED.get(i % 2)) + (RANKED.get(i % 3).equals(RANKED.get(0)) ? 1000 : 0);
  }

  @Kernel static void comparesClasses(@Index int i, int[] out) {
    Object o = SHAPES[i % 5];
    out[i] = (o.getClass() == ONE.getClass() ? 1 : 0) + (o.getClass() == Blob.class ? 2 : 0) + (o.getClass() == new Square(i).getClass() ? 4 : 0);
  }

  static final int[][] SOME_ROWS = {{1}, null};
  static final Nothing[] SOME_ENUMS = {null, Nothing.AT_ALL, null};
  static final Object[] KEYS = {Nothing.AT_ALL, "key", 3};

  @Kernel static void nullArraysAndEnumsAsObjects(@Index int i, int[] out) {
    Object any = i % 3 == 0 ? SHAPES[i % 5] : SOME_ROWS[i % 2];
    out[i] = (SHAPES[i % 6] == SOME_ENUMS[i % 3] ? 1 : 0) + (KEYS[i % 3].equals(SOME_ENUMS[i % 2]) ? 2 : 0);
    try { out[i] += (Shape) any == null ? 10 : 20; } catch (ClassCastException e) { out[i] += 30; }
    try { out[i] += any.getClass() == int[].class ? 100 : 200; } catch (NullPointerException e) { out[i] += 300; }
  }

  @Kernel static void catches(@Index int i, int[] out) {
    try { out[i] = absent.getYears(); } catch (NullPointerException e) { out[i] = 1; }
    try { out[i] += ((Square) SHAPES[i % 6]).side(); } catch (NullPointerException e) { out[i] += 10; } catch (ClassCastException e) { out[i] += 100; }
    try { out[i] += BIG.getInt(i) + settings.name.charAt(i); } catch (IndexOutOfBoundsException e) { out[i] += 1000; }
  }

  @Kernel static void matches(@Index int i, int[] out) {
    Object o = MIXED[i % MIXED.length];
    out[i] = o instanceof Integer n ? n : o instanceof Double d ? (int) (d * 4) : o instanceof String s ? s.length()
        : o instanceof int[] a ? a[0] : o instanceof Dice dice ? 20 + dice.ordinal() : o instanceof Point p ? 30 + p.x()
        : o instanceof Vec v ? 40 + v.y : o == null ? -1 : -2;
  }

  @Kernel static void walksCollections(@Index int i, double[] out) {
    double sum = POINTS.size() + NUMBERS.get(i & 1) + ROWS.get(1)[i & 1];
    for (Point p : POINTS) sum += p.x() * p.y();
    for (int letter : LETTERS) sum += letter;
    for (List<Vec> list : NESTED) for (Vec v : list) sum += list.isEmpty() ? 0 : v.x * i;
    for (Vec[] row : GRID) for (Vec v : row) sum += v == null ? 0.5 : v.y;
    out[i] = sum;
  }

  @Kernel static void readsRecords(@Index int i, double[] out) {
    Series series = SERIES[i & 1];
    out[i] = PAIR.first().y() + PAIR.second().first() + PAIR.second().second()[i & 1] + series.values()[series.values().length - 1];
  }

  @Kernel static void readsEnums(@Index int i, double[] out) {
    Dice dice = Dice.values()[i & 1];
    out[i] = dice.faces[i % dice.faces.length] + Dice.COIN.curve.at(i) + (dice.curve == null ? 9 : dice.curve.at(1));
  }

  @Kernel static void readsStrings(@Index int i, int[] out) {
    String name = SERIES[i & 1].name();
    out[i] = name.charAt(i % name.length()) + settings.name.hashCode() + (name.equals(settings.name) ? 1000 : 0)
        + ("up".equals(name) ? 2000 : 0) + (name == settings.name ? 4000 : 0) + (name.equals("kiln") ? 8000 : 0);
    switch (name) { case "kiln" -> out[i]++; case "down" -> out[i]--; default -> out[i] *= 2; }
  }

  static final String[] WORDS = {"", "kiln", "kilns", "ln", "a\uD83D\uDE00k", "\uD83D", "lnkiln"};
  static final int[] POINTS_OF_TEXT = {'k', 'n', 0x1F600, 0xD83D, 0xDE00, -1, 0x1006B};
  static final CharSequence LETTERS_AS_TEXT = "oven";
  static final Iterable<Character> ANY_LETTERS = LETTERS;
  static final List<Object> VALUES = Arrays.asList("kiln", new String("kiln"), 1000, 1000, 1000L, new Point(1, 2), new Point(1, 2), UNIT, null);

  @Kernel static void searchesStrings(@Index int i, int[] many) {
    String a = WORDS[i % 7], b = WORDS[i / 7 % 7];
    int point = POINTS_OF_TEXT[i / 7 % 7], from = i % 9 - 1;
    many[100 * i] = a.compareTo(b);
    many[100 * i + 1] = (a.startsWith(b) ? 1 : 0) + (a.endsWith(b) ? 2 : 0) + (a.contains(b) ? 4 : 0) + (a.startsWith(b, from) ? 8 : 0) + ("kilns".startsWith(a) ? 16 : 0) + (a.contains("il") ? 32 : 0);
    many[100 * i + 2] = a.indexOf(b) + 10 * a.indexOf(b, from);
    many[100 * i + 3] = a.indexOf(point) + 10 * a.indexOf(point, from) + 100 * a.lastIndexOf(point);
    many[100 * i + 4] = a.isEmpty() ? 0 : a.codePointAt(i / 7 % a.length());
  }

  @Kernel static void callsThroughWiderTypes(@Index int i, int[] out) {
    for (char letter : ANY_LETTERS) out[i] += letter;
    out[i] += LETTERS_AS_TEXT.charAt(i % LETTERS_AS_TEXT.length()) + (Objects.equals(VALUES.get(i % 9), VALUES.get(i / 9 % 9)) ? 1000 : 0);
  }

  static class Limits {
    Optional<Vec> corner = Optional.of(UNIT);
    Optional<Double> cap = Optional.empty();
    OptionalInt most = OptionalInt.of(7);
    Instant until = Instant.MAX;
    Duration lasting = Duration.ofSeconds(Long.MAX_VALUE);
  }
  static final Limits[] LIMITS = {new Limits(), new Limits()};
  static final Limits LAST = LIMITS[1];
  static { LAST.corner = Optional.empty(); LAST.cap = Optional.of(2.5); LAST.most = OptionalInt.empty(); LAST.until = Instant.ofEpochMilli(-5); LAST.lasting = Duration.ofMillis(-1500); }

  @Kernel static void opensOptionals(@Index int i, double[] out) {
    Limits own = LIMITS[i & 1];
    out[i] = own.corner.map(v -> v.x).orElse(10) + own.cap.orElse(100.0) + own.most.orElse(1000) + LAST.cap.get();
  }

  @Kernel static void overflowsOnlyWhereItAsks(@Index int i, long[] out) {
    if (i % 2 == 1) out[i] = LIMITS[i & 1].until.toEpochMilli() + LIMITS[i & 1].lasting.toNanos();
  }

  static final List<Object> GAUGES = new ArrayList<>();
  static { GAUGES.add(new library.Gauge.Linear()); }

  @Kernel static void findsAClassThatItsFileMakes(@Index int i, int[] out) { out[i] = ((library.Gauge) GAUGES.get(0)).read(i); }

  @Kernel static void asksTheJdk(@Index int i, double[] out) { out[i] = DATE.toEpochDay() + DATE.getDayOfYear() + PRICE.doubleValue() * i + DATE.plusDays(i).getMonthValue(); }

  @Kernel static void meetsItsOwn(@Index int i, int[] out) {
    Vec v = i % 3 == 0 ? UNIT : i % 3 == 1 ? GRID[0][0] : new Vec(i, -i);
    for (int k = 0; k < i % 4; k++) v = v.plus(UNIT);
    out[i] = 100 * v.x + v.y + (v == UNIT ? 7 : 0);
  }

  @Kernel static void fillsCaches(@Index int i, long[] out) { out[i] = LAZY.cube() + LAZIES[i % 3].cube() + LAZIES[i % 2].hash(); }

  @Kernel static void fillsCachesOfALibrary(@Index int i, long[] out) {
    out[i] = library.Series.SQUARES.total() * i + library.Series.SQUARES.hash() + library.Series.SQUARES.last();
  }

  static int sumBelow(Node node, int limit) { return node == null ? 0 : (node.key < limit ? node.key : 0) + sumBelow(node.left, limit) + sumBelow(node.right, limit); }

  @Kernel @Case(size = 131) static void recurses(@Index int i, int[] out) { out[i] = sumBelow(ROOT, i); }

  sealed interface Term { int value(int x); }
  record Number(int n) implements Term { public int value(int x) { return n; } }
  record Unknown() implements Term { public int value(int x) { return x; } }
  record Sum(List<Term> terms) implements Term {
    public int value(int x) { int sum = 0; for (Term term : terms) sum += term.value(x); return sum; }
  }
  record Product(Term left, Term right) implements Term { public int value(int x) { return left.value(x) * right.value(x); } }
  static final Term FORMULA = new Product(new Sum(List.of(new Unknown(), new Number(2), new Sum(List.of(new Unknown())))), new Product(new Unknown(), new Number(3)));

  @Kernel static void interprets(@Index int i, int[] out) { out[i] = FORMULA.value(i); }

  static class Failing { static final Curve CURVE = new Curve(); static { if (true) throw new IllegalStateException(); } }

  @Kernel static void leavesAClassAlone(@Index int i, double[] out) { out[i] = absent == null ? i : Failing.CURVE.at(i); }

  @Kernel static void readsBuffers(@Index int i, double[] out) {
    out[i] = HEAP.get(i % HEAP.limit()) + READ_ONLY.get(i & 3) + BUFFERS.get(i % 3).get(i & 1) + LITTLE.getShort(2 * (i % 32));
  }

  @Kernel static void readsBytes(@Index int i, long[] out) {
    int at = i % 57;
    out[i] = BIG.getLong(at) ^ LITTLE.getLong(at) + BIG.getInt(at) + LITTLE.getChar(at) + BIG.getShort(at) + BIG.get(at) + (long) LITTLE.getFloat(at);
  }

  @Case(group = 16) @Kernel(group = 16) static void withBarrier(WorkItem item, @Local(16) int[] shared, int[] out) {
    int l = item.localId(0);
    shared[l] = SHAPES[l % 5].area() + SERIES[l & 1].values()[0] + settings.name.charAt(l & 3) + BIG.getInt(4 * l);
    for (int y = 0; y < settings.getYears(); y++) item.barrier();
    out[item.globalId(0)] = shared[15 - l] + POINTS.get(l & 1).x();
  }

  static final List<Integer> BOXED = List.of(3, -4, 5);
  static <T> void withOne(List<T> all, int at, java.util.function.Consumer<T> use) { use.accept(all.get(at)); }
  @Kernel static void boxesThroughGenerics(@Index int i, long[] blank) {
    withOne(BOXED, i % 3, v -> blank[i] += v * 2);
    java.util.function.IntToLongFunction widening = BOXED::get;
    blank[i] += widening.applyAsLong((i + 1) % 3);
  }

  static final List<List<Integer>> KINDS = List.of(BOXED, List.of(1), new ArrayList<>(BOXED), Arrays.asList(1, 2), Collections.unmodifiableList(BOXED), Collections.unmodifiableList(new LinkedList<>(BOXED)));
  @Kernel static void eachListThrowsItsOwnClass(@Index int i, int[] out) {
    try { out[i] = (i % 7 == 6 ? BOXED : KINDS.get(i % 7)).get(i % 5 - 1); } catch (ArrayIndexOutOfBoundsException e) { out[i] = -10; } catch (IndexOutOfBoundsException e) { out[i] = -20; }
  }

  static final List<String> LABELS = Arrays.asList("a", null, "bc");
  static final Set<Point> CORNERS = new LinkedHashSet<>(POINTS);
  @Kernel static void loopsOverCollections(@Index int i, double[] out) {
    out[i] = BOXED.indexOf(i % 9 - 4) + (LABELS.contains(i % 2 == 0 ? "bc" : "b") ? 10 : 0) + 100 * POINTS.indexOf(new Point(i % 3, 0.5));
    BOXED.forEach(v -> out[i] = out[i] * 3 + v);
    CORNERS.forEach(p -> out[i] += p.x());
  }

  static final java.lang.Number[] MIXED_BOXES = {1, 1L, 2.5, 2};
  @Kernel static void comparesWithABox(@Index int i, int[] out) { out[i] = MIXED_BOXES[i % 4].equals(i % 5 == 0 ? "1" : (Object) (i % 3)) ? 1 : 0; }

  record Titled(String title, int rank) {}
  static final Titled[] TITLED = {new Titled("a", 1), new Titled("a", 1), new Titled("b", 1)};
  @Kernel static void comparesRecordsOfObjects(@Index int i, int[] out) { out[i] = TITLED[i % 3].equals(TITLED[i / 3 % 3]) ? 1 : 0; }

  static final List<List<String>> TEXTS = List.of(LABELS, List.of("bc"));
  static final List<Boolean> SWITCHES = List.of(true, false);
  static <T extends Comparable<T>> T least(List<T> all) { T best = all.get(0); for (T one : all) if (one.compareTo(best) < 0) best = one; return best; }
  @Kernel static void searchesLists(@Index int i, int[] out) {
    try { out[i] = TEXTS.get(i % 2).indexOf(LABELS.get(i % 3)); } catch (NullPointerException e) { out[i] = 9; }
    if (!SWITCHES.get(i % 2)) out[i] += -least(BOXED) * least(TEXTS.get(1)).length();
  }
}
