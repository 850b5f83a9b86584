package library;

/** A library without Kiln's annotations, whose objects the host makes. */
public abstract class Series {
  public static final Series SQUARES = new Squares(4);

  private long total;
  private boolean summed;
  private int hash;
  private Long last;

  public abstract int length();

  public abstract long term(int k);

  public long total() {
    if (summed) return total;
    long sum = 0;
    for (int k = 0; k < length(); k++) sum += term(k);
    total = sum;
    summed = true;
    return total;
  }

  public int hash() {
    int h = hash;
    if (h == 0) hash = h = 31 * length() + 1;
    return h;
  }

  public long last() {
    if (last == null) last = term(length() - 1);
    return last;
  }

  private static final class Squares extends Series {
    private final int length;

    Squares(int length) { this.length = length; }

    @Override public int length() { return length; }

    @Override public long term(int k) { return (long) k * k; }
  }
}
