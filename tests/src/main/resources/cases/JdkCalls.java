package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;
import java.math.RoundingMode;
import java.nio.*;
import java.time.*;
import java.time.temporal.ChronoUnit;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.function.*;
import java.util.random.RandomGenerator;
import java.util.stream.*;
import java.util.zip.CRC32;

/** The JDK's methods that are no built-ins. */
class JdkCalls {
  /** With NaN, it does not equal itself. */
  static final class Level {
    final double height;
    Level(double height) { this.height = height; }
    @Override public boolean equals(Object other) { return other instanceof Level level && level.height == height; }
    @Override public int hashCode() { return 0; }
  }

  record Marked(Level level) {}

  record Named(String name, double height) {
    @Override public boolean equals(Object other) { return other instanceof Named named && named.height == height; }
    @Override public int hashCode() { return 0; }
  }

  @Kernel static void oneRecordEqualsItself(@Index int i, double[] x, int[] out) {
    Named a = new Named("a", x[i]), b = i % 2 == 0 ? a : new Named("b", x[i]);
    String first = "a", joined = i % 3 == 0 ? first + "b" : "c";
    int[][][] rows = new int[2][2][3];
    out[i] = (Objects.equals(a, b) ? 1 : 0) + (List.of(a).equals(List.of(b)) ? 2 : 0) + ("ab".equals(joined) ? 4 : 0)
        + (joined.equals("ab") ? 8 : 0) + ("a" + "b" == "ab" ? 16 : 0) + (rows[0] == rows[i % 2] ? 32 : 0);
  }

  @Kernel static void streamsSkipAndCheckAsJavaDoes(@Index int i, int[] out) {
    int[] steps = {0};
    long sized = IntStream.rangeClosed(1, i % 4).mapToObj(v -> steps[0]++).count() + List.of(i, 2).stream().map(v -> steps[0]++).count();
    out[i] = (int) (sized + 10 * IntStream.range(0, i % 5).map(v -> steps[0]++).filter(v -> v > 0).count()) + 100 * steps[0];
    try {
      out[i] += IntStream.range(0, 0).map(i % 2 == 0 ? null : v -> v).sum();
    } catch (NullPointerException e) {
      out[i] += 1000;
    }
  }

  @Kernel static void sortsByAnOrderThatANanBreaks(@Index int i, double[] x, int[] out) {
    Double[] all = {3.0, x[i], 1.0, Double.NaN, 2.0, 0.5};
    Arrays.sort(all, (p, q) -> p < q ? -1 : p > q ? 1 : 0);
    out[i] = Arrays.hashCode(all);
  }

  @Kernel static void oneObjectEqualsItself(@Index int i, double[] x, int[] out) {
    Level a = new Level(x[i]), b = i % 2 == 0 ? a : new Level(x[i]);
    out[i] = (Objects.equals(a, b) ? 1 : 0) + (new Marked(a).equals(new Marked(b)) ? 2 : 0) + (List.of(a).contains(b) ? 4 : 0);
  }

  static final int[] SORTED = {-7, 0, 0, 1, 3, 3, 3, 9, 12};
  static final LocalDate START = LocalDate.of(2024, 2, 29);

  static final Instant OPENING = Instant.ofEpochMilli(1_700_000_000_123L);
  static final Duration GRACE = Duration.ofMillis(-1500);

  record Bid(int price, int size) {}

  @Kernel @Case(size = 131) static void sorts(@Index int i, float[] wide, double[][] jagged, int[] many) {
    Arrays.sort(wide, 16 * i, 16 * i + 16);
    Arrays.sort(jagged[i]);
    for (int k = 0; k < 100; k++) many[100 * i + k] = (i + k) * 0x9E3779B9 >> 27;
    Arrays.sort(many, 100 * i + 1, 100 * i + 1 + i % 100);
  }

  @Kernel static void sortsItsOwn(@Index int i, short[] a, char[] b, int[] out) {
    short[] shorts = {a[i], 5, (short) i, (short) -a[i]};
    char[] chars = {b[i], 'a', 40000};
    Bid[] bids = {new Bid(a[i] & 3, 1), new Bid(2, 2), new Bid(i & 3, 3)};
    Arrays.sort(shorts);
    Arrays.sort(chars);
    Arrays.sort(bids, Comparator.comparingInt(Bid::price));
    out[i] = Arrays.hashCode(shorts) + Arrays.hashCode(chars) + bids[0].size() * 10 + bids[1].size();
  }

  @Kernel static void searchesAndCompares(@Index int i, int[] small, float[][] rows, long[] x, int[] many) {
    float[] same = {rows[i][0], rows[i][1], rows[i][2], i % 2 == 0 ? rows[i][3] : -0f, rows[i][4]};
    many[100 * i] = Arrays.binarySearch(SORTED, small[i]);
    many[100 * i + 1] = Arrays.binarySearch(SORTED, 2, 6, small[i]);
    many[100 * i + 2] = Arrays.equals(rows[i], same) ? Arrays.hashCode(same) : Arrays.mismatch(rows[i], same);
    many[100 * i + 3] = Objects.hash(x[i], small[i], rows[i][0], i > 3, 'c', null);
  }

  @Kernel static void fillsAndCopies(@Index int i, int[] wide, int[] small, byte[] a, int[] many) {
    int[] longer = Arrays.copyOf(SORTED, 11);
    int[] part = Arrays.copyOfRange(longer, 6, 13);
    byte[] bytes = new byte[4];
    Arrays.fill(bytes, a[i]);
    Arrays.fill(many, 100 * i + 30, 100 * i + 30 + small[i], bytes[3]);
    System.arraycopy(longer, small[i] & 3, longer, 2, 7);
    System.arraycopy(longer, 0, many, 100 * i, 11);
    System.arraycopy(wide, 16 * i, part, 0, 3);
    Arrays.setAll(longer, k -> k * part[k % 7]);
    many[100 * i + 20] = Arrays.hashCode(longer);
  }

  @Kernel static void copiesItsSlice(@Index int i, int[] wide, int[] out) {
    int[] slice = Arrays.copyOfRange(wide, i * 16, i * 16 + 5);
    Arrays.sort(slice);
    out[i] = slice[2] + Arrays.copyOfRange(wide, 16 * i, 16 * (i + 1))[15];
  }

  @Case(faults = true) @Kernel static void copiesPastTheEnd(@Index int i, int[] small, int[] out) { int[] own = new int[8]; System.arraycopy(SORTED, 0, own, small[i], 2); out[i] = own[3]; }
  @Case(faults = true) @Kernel static void copiesAnotherType(@Index int i, long[] out) { System.arraycopy(SORTED, 0, out, i, 1); }
  @Case(faults = true, message = true) @Kernel static void sortsBackwards(@Index int i, int[][] rows) { Arrays.sort(rows[i], 3, i == 7 ? 2 : 4); }
  @Case(faults = true, message = true) @Kernel static void checksAnIndex(@Index int i, int[] small, int[] out) { out[i] = Objects.checkIndex(small[i], 15); }

  @Kernel static void characters(@Index int i, char[] c, int[] x, int[] many) {
    int[] points = {c[i], i, x[i], i * 61, 0x10400 + i};
    for (int k = 0; k < 5; k++) {
      int p = points[k];
      many[100 * i + k] = Character.getType(p) + (Character.isDigit(p) ? 32 : 0) + (Character.isLetter(p) ? 64 : 0) + (Character.isWhitespace(p) ? 128 : 0)
          + (Character.isUpperCase(p) ? 256 : 0) + (Character.isLowerCase(p) ? 512 : 0) + (Character.isAlphabetic(p) ? 1024 : 0) + (Character.isLetterOrDigit(p) ? 2048 : 0)
          + (Character.isSpaceChar(p) ? 4096 : 0) + (Character.isDefined(p) ? 8192 : 0) + (Character.isJavaIdentifierStart(p) ? 16384 : 0) + (Character.isTitleCase(p) ? 32768 : 0);
      many[100 * i + 10 + k] = Character.toUpperCase(p) * 31 + Character.toLowerCase(p);
      many[100 * i + 20 + k] = Character.digit(p, i % 40) * 1000 + Character.getNumericValue(p);
    }
    char own = (char) i;
    many[100 * i + 30] = Character.isDigit(own) ? Character.digit(own, 10) : Character.isLetter(own) ? Character.toUpperCase(own) : Character.toLowerCase(c[i]);
    many[100 * i + 31] = Character.forDigit(i % 20, 16) + (Character.isSurrogate(c[i]) ? Character.toCodePoint(c[i], own) : Character.charCount(x[i]));
  }

  @Kernel static void boxes(@Index int i, double[] x, short[] s, int[] out) {
    Double real = x[i];
    Short whole = s[i];
    Boolean odd = i % 2 == 1;
    out[i] = real.compareTo(0.0) + whole.hashCode() + odd.hashCode() + (real.isNaN() ? 9 : whole.compareTo((short) 3)) + Objects.requireNonNullElse(odd ? null : whole, (short) 4)
        + (Boolean.logicalXor(odd, Objects.equals(real, 1.0)) ? 100 : 0);
  }

  static final class Flipped extends CRC32 { @Override public void update(int value) { super.update(~value); } }

  static final class Dice extends Random {
    Dice(long seed) { super(seed); }
    @Override public long nextLong(long least, long most) { return least + nextLong(most - least + 1); }
  }

  @Kernel static void overridesOneOverload(@Index int i, byte[] wide, long[] out) {
    CRC32 crc = new Flipped();
    crc.update(i);
    crc.update(wide, 16 * i, 16);
    out[i] = crc.getValue() + new Dice(i).nextLong(1, 6);
  }

  @Kernel static void checksums(@Index int i, byte[] wide, byte[][] jagged, long[] out) {
    CRC32 crc = new CRC32();
    crc.update(wide, 16 * i, 16);
    long first = crc.getValue();
    crc.reset();
    crc.update(jagged[i]);
    crc.update(i);
    out[i] = first << 32 | crc.getValue();
  }

  static long uniform(RandomGenerator random, int bound) {
    long sum = random.nextInt() + random.nextLong() + random.nextInt(bound) + random.nextLong(bound * 1000L) + (random.nextBoolean() ? 1 : 0);
    sum = 31 * sum + random.nextInt(-bound, 9) + random.nextInt(-2_000_000_000, 2_000_000_000) + random.nextLong(Long.MIN_VALUE, bound);
    return 31 * sum + Float.hashCode(random.nextFloat() + random.nextFloat(bound)) + Double.hashCode(random.nextDouble() + random.nextDouble(bound) + random.nextDouble(-1, bound));
  }

  @Kernel static void seeded(@Index int i, long[] seeds, double[] out, long[] sums) {
    Random random = new Random(seeds[i]);
    byte[] bytes = new byte[6];
    random.nextBytes(bytes);
    out[i] = random.nextGaussian() + random.nextGaussian() * random.nextGaussian();
    sums[i] = uniform(random, i + 1) + Arrays.hashCode(bytes) + random.nextInt(1_500_000_000);
  }

  @Kernel static void splits(@Index int i, long[] seeds, long[] out) {
    SplittableRandom random = new SplittableRandom(seeds[i]);
    out[i] = uniform(random, i + 1) + random.split().split().nextLong() + random.nextInt(1_500_000_000);
  }

  @Kernel static void dates(@Index int i, int[] days, short[] steps, long[] many) {
    LocalDate date = LocalDate.ofEpochDay(days[i] + 7L * i);
    many[100 * i] = date.getYear() * 10_000L + date.getMonthValue() * 100 + date.getDayOfMonth();
    many[100 * i + 1] = date.getDayOfYear() * 100 + date.getDayOfWeek().minus(steps[i]).getValue() * 10 + date.getMonth().plus(i).length(date.isLeapYear());
    many[100 * i + 2] = date.plusMonths(steps[i]).minusYears(i).plusWeeks(3).toEpochDay();
    many[100 * i + 3] = date.withMonth(i % 12 + 1).withDayOfMonth(28).withYear(i).lengthOfMonth() + date.withDayOfYear(i % 365 + 1).toEpochDay();
    many[100 * i + 4] = ChronoUnit.DAYS.between(START, date) + date.until(START.plusDays(i), ChronoUnit.MONTHS);
    many[100 * i + 5] = date.isBefore(START) ? date.compareTo(START) : date.equals(LocalDate.of(1970, Month.JANUARY, 1)) ? 1 : DayOfWeek.of(i % 7 + 1).ordinal();
  }

  @Case(faults = true, message = true) @Kernel static void noSuchDate(@Index int i, long[] out) { out[i] = LocalDate.of(2023, i % 12 + 1, i == 3 ? 31 : 28).toEpochDay(); }

  @Kernel static void times(@Index int i, long[] millis, int[] steps, TimeUnit[] units, long[] many) {
    Instant time = Instant.ofEpochMilli(millis[i] >> 8).plusNanos(steps[i]).minusSeconds(i);
    Duration late = Duration.between(OPENING, time).minus(GRACE).plus(Duration.ofHours(i));
    LocalDateTime clock = LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC);
    many[100 * i] = time.toEpochMilli() + (time.isBefore(OPENING) ? late.toDays() : late.compareTo(GRACE));
    many[100 * i + 1] = late.toMillis() + Duration.ofMillis(steps[i]).toNanos();
    many[100 * i + 2] = clock.getHour() * 10_000 + clock.getMinute() * 100 + clock.getSecond() + clock.getDayOfWeek().getValue();
    many[100 * i + 3] = clock.toEpochSecond(ZoneOffset.MAX) + LocalDateTime.of(i, 2, 28, i % 24, 59).toEpochSecond(ZoneOffset.UTC);
    many[100 * i + 4] = TimeUnit.MILLISECONDS.toDays(millis[i]) + units[i].toMicros(millis[i]) + units[i].convert(steps[i], TimeUnit.MINUTES);
    many[100 * i + 5] = Duration.ofSeconds(0).minus(Duration.ofSeconds(Long.MIN_VALUE, i + 1)).getSeconds();
  }

  @Kernel static void periods(@Index int i, short[] days, int[] many) {
    Period age = Period.between(LocalDate.ofEpochDay(days[i]), START.plusDays(i));
    many[100 * i] = age.getYears() * 10_000 + age.getMonths() * 100 + age.getDays();
    many[100 * i + 1] = YearMonth.of(1890 + i, i % 12 + 1).plusMonths(days[i]).atEndOfMonth().getDayOfYear();
  }

  @Kernel static void byteBuffers(@Index int i, byte[] wide, float[] unit, long[] many) {
    ByteBuffer given = ByteBuffer.wrap(wide, 16 * i, 16);
    ByteBuffer own = ByteBuffer.allocate(20).order(i % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    own.putShort(given.getShort()).putLong(given.getLong()).putFloat(unit[i]).put(given.get(16 * i + 15)).flip();
    many[100 * i] = own.getChar() + own.getInt(3) + own.compact().position() + given.remaining();
    many[100 * i + 1] = Arrays.hashCode(own.array()) + Arrays.compare(own.array(), new byte[] {3, (byte) i}) + Arrays.mismatch(wide, 16 * i, 16 * i + 2, own.array(), 0, 3);
  }

  @Case(faults = true) @Kernel static void readsPastTheLimit(@Index int i, byte[][] rows, int[] out) { out[i] = ByteBuffer.wrap(rows[i]).position(i % 3).getInt(); }

  static Optional<Bid> best(int price) { return price % 3 == 0 ? Optional.empty() : Optional.of(new Bid(price, 2)); }

  @Kernel static void optionals(@Index int i, int[] x) {
    x[i] = best(x[i]).filter(bid -> bid.price() > 0).map(Bid::price).orElse(-1) + best(i).flatMap(bid -> best(bid.price() + 1)).orElseGet(() -> new Bid(0, 7)).size();
  }

  @SuppressWarnings("removal") @Kernel static void oldBoxes(@Index int i, double[] x, int[] out) { out[i] = new Double(x[i]).hashCode() + (new Double(x[i]).equals(new Double(0)) ? 1 : 0); }

  static int round(int tenths, RoundingMode mode) {
    return switch (mode) { case FLOOR -> Math.floorDiv(tenths, 10); case DOWN -> tenths / 10; default -> (tenths + 5) / 10; };
  }

  @Kernel static void rounds(@Index int i, int[] x, RoundingMode[] modes) { x[i] = round(x[i], modes[i]) + round(i, RoundingMode.FLOOR); }

  @Kernel static void composes(@Index int i, int[] x) {
    IntUnaryOperator twice = v -> 2 * v;
    IntPredicate even = v -> v % 2 == 0;
    x[i] = even.negate().or(v -> v > 9).test(x[i]) ? twice.andThen(v -> v + i).applyAsInt(x[i]) : Function.<Integer>identity().apply(i);
  }

  @Kernel static void streams(@Index int i, int[][] jagged, double[][] unitRows, long[] many) {
    int[] row = jagged[i];
    many[100 * i] = Arrays.stream(row).filter(v -> v > 0).map(v -> v * v).sum();
    many[100 * i + 1] = Arrays.stream(row).max().orElse(-1) + Arrays.stream(row).asLongStream().sum();
    many[100 * i + 2] = IntStream.rangeClosed(2, i % 20).mapToLong(v -> v).reduce(1, (a, b) -> a * b);
    many[100 * i + 3] = IntStream.range(2, i).noneMatch(d -> i % d == 0) ? 0 : IntStream.range(2, i).filter(d -> i % d == 0).findFirst().getAsInt();
    many[100 * i + 4] = Math.round(1e9 * Arrays.stream(unitRows[i]).map(Math::sqrt).sum()) + DoubleStream.of(1, i, 3).filter(v -> v > 2).count();
    many[100 * i + 5] = Double.doubleToLongBits(Arrays.stream(row).average().orElse(Double.NaN));
  }

  @Case(faults = true, message = true) @Kernel static void emptyStream(@Index int i, int[][] jagged, int[] out) { out[i] = Arrays.stream(jagged[i]).min().getAsInt(); }

  record Entry(int key, double weight) {}
  @Kernel static void ownLists(@Index int i, int[] small, long[] out) {
    out[i] = List.of(2, 3, 5, 7).indexOf(small[i]) + (List.of("a", "b").contains(i % 2 == 0 ? "b" : "c") ? 10 : 0) + List.of().size();
    for (int step : List.of(1, -1, small[i])) out[i] = out[i] * 7 + step;
    List.of(new Entry(i, 1), new Entry(3, 2)).forEach(entry -> out[i] += entry.key());
    List<Integer> some = i % 2 == 0 ? List.of(4) : List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    try { out[i] += some.get(small[i]); } catch (ArrayIndexOutOfBoundsException e) { out[i] += 100; } catch (IndexOutOfBoundsException e) { out[i] += 200; }
    try { out[i] += List.of(1, i % 3 == 0 ? null : (Integer) i).size(); } catch (NullPointerException e) { out[i]--; }
  }
  @Kernel @Case(faults = true, message = true, size = 1) static void showsAnOwnList(@Index int i) { List<Integer> all = List.of(i, 4); throw new IllegalStateException(all + " " + List.of("a", i) + Arrays.stream(new String[] {"b", "a"}).sorted().toList()); }
  @Kernel static void reversedOrders(@Index int i, int[] small, int[] out) {
    Comparator<Entry> order = Comparator.comparingInt(Entry::key).reversed().thenComparing(Entry::weight, Comparator.reverseOrder());
    out[i] = order.compare(new Entry(small[i] % 3, i % 4), new Entry(1, 2)) + 10 * Comparator.<Integer>naturalOrder().reversed().compare(small[i], 7);
  }
  static final List<Entry> ENTRIES = List.of(new Entry(1, 2), new Entry(5, 2), new Entry(3, -1));
  @Kernel static void streamsOfObjects(@Index int i, int[] small, Entry[] entries, double[] out) {
    out[i] = ENTRIES.stream().filter(e -> e.key() < small[i]).mapToDouble(Entry::weight).sum()
        + 10 * ENTRIES.stream().filter(e -> e.key() > i % 6).max(Comparator.comparingDouble(Entry::weight)).map(Entry::key).orElse(-1)
        + 100 * IntStream.range(0, small[i]).boxed().min(Comparator.comparingInt(k -> (k * 7 + i) % 5)).orElse(9)
        + 100000 * (Stream.of(i).count() + Stream.of(i, 4, 9).min(Comparator.naturalOrder()).orElseThrow())
        + 1000 * List.of(i, 4, 9).stream().map(v -> v % 5).filter(v -> v > 2).findFirst().orElseThrow()
        + (Arrays.stream(entries).anyMatch(e -> e.key() == i) ? 0.5 : 0) + OptionalInt.empty().orElseGet(() -> i);
  }
  @Kernel static void anOwnListAsAnObject(@Index int i, int[] out) {
    Object all = List.of(1, i % 3);
    out[i] = all.hashCode() * 8 + (all.equals(List.of(1, 2)) ? 4 : 0) + (all instanceof AbstractList ? 2 : 0) + (all instanceof java.io.Serializable ? 1 : 0);
  }
}
