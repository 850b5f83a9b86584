package cases;

import dev.kiln.*;
import dev.kiln.tests.differential.Case;

/** Records as values. */
class Records {
  record Complex(float re, float im) {
    static final Complex ONE = new Complex(1, 0);

    Complex(float re) { this(re, -re); }

    static Complex square(Complex z) { return z.times(z); }

    Complex times(Complex o) { return new Complex(re * o.re - im * o.im, re * o.im + im * o.re); }

    Complex larger(Complex o) { return norm() >= o.norm() ? this : o; }

    private float norm() { return re * re + im * im; }
  }

  record Padded(byte a, long b, boolean c, short d, double e, char f) {}

  record Span(int from, int to) {
    Span {
      if (from > to) { int t = from; from = to; to = t; }
    }

    @Override public int to() { return to + 1; }

    int length() { return to() - this.from; }
  }

  record Scaled(int v) {
    Scaled(int v) { this.v = v * 2; }
  }

  record Positive(int v) {
    Positive { if (v <= 0) throw new IllegalArgumentException("not positive"); }
  }

  enum Color { RED, GREEN }

  record Tree(Span left, Color color, Padded right) {}

  private static final Complex[] ROOTS = {new Complex(1, 0), new Complex(0, 1), new Complex(-1, 0)};

  @Kernel static void methods(@Index int i, Complex c, Complex[] unit, Complex[] out) {
    Complex z = Complex.ONE, before = z;
    for (int k = 0; k < 3; k++) { before = z; z = Complex.square(z).times(unit[i]).times(ROOTS[(i + k) % 3]); }
    z = new Complex(z.im(), z.re());
    out[i] = (i % 4 == 0 ? new Complex(before.re) : z).larger(i % 9 == 0 ? c : before);
  }

  @Kernel static void layout(@Index int i, Padded one, Padded[] all, Tree tree, Tree[] trees) {
    Padded p = all[i];
    all[i] = new Padded((byte) (p.a() + one.a()), p.b() ^ one.b(), p.c() != one.c(), one.d(), p.e() * one.e(), (char) (p.f() + one.f()));
    if (i % 3 != 0) trees[i] = new Tree(tree.left(), trees[i].color() == Color.RED ? tree.color() : Color.RED, i % 2 == 0 ? p : tree.right());
  }

  @Kernel static void constructors(@Index int i, int[] small, Scaled[] scaled, int[] many) {
    int o = 100 * i, v = small[i];
    Span s = new Span(v++, 16 - v++);
    many[o++] = s.from() * 100 + s.to() + s.to;
    many[o++] = s.length() + new Scaled(v).v() + scaled[i].v();
    many[o++] = s.from() + (s = new Span(50, 60)).from() + s.from();
    record Near(int a, long b) { long sum() { return a + b; } }
    many[o++] = (int) new Near(i, 7).sum();
  }

  @Kernel static void inPrivateArrays(@Index int i, Complex[] unit, Complex[] out) {
    Complex[] t = {unit[i], new Complex(2, 3)}, later = new Complex[2];
    Complex kept = t[0];
    t[0] = t[1];
    later[0] = kept;
    later[1] = t[0].times(kept);
    for (Complex z : later) kept = kept.times(z);
    out[i] = kept;
  }

  @Kernel static void fillsNulls(@Index int i, Span[] blank) { if (i % 2 == 0) blank[i] = new Span(i, 5); }

  @Case(faults = true)
  @Kernel static void readsNull(@Index int i, Span[] blank, int[] out) { out[i] = blank[i].from(); }

  @Case(faults = true)
  @Kernel static void readsPrivateNull(@Index int i, int[] small, int[] out) {
    Span[] t = new Span[2];
    t[0] = new Span(1, 2);
    out[i] = t[small[i] & 1].from();
  }

  @Case(faults = true)
  @Kernel static void refusedByItsConstructor(@Index int i, int[] small, int[] out) { out[i] = new Positive(small[i]).v(); }
}
