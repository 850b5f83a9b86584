package library;

/** An interface that does not say who implements it. */
public interface Gauge {
  int read(int x);

  class Linear implements Gauge {
    private int slope = 3;

    @Override public int read(int x) { return slope * x; }
  }
}
