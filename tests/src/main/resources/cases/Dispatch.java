package cases;

import dev.kiln.*;
import java.util.function.IntBinaryOperator;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;

/** Interfaces of records and enums, and generic helpers. */
class Dispatch {
  interface Weighed {
    default float weight() { return 1; }

    default float total(float x) { return x * weight() + bonus(); }

    private float bonus() { return weight() / 4; }

    int sides();
  }

  record Box(float a) implements Weighed {
    public float weight() { return a; }

    public float total(float x) { return Weighed.super.total(x) + 1; }

    public int sides() { return 4; }
  }

  record Dot(int sides) implements Weighed, Comparable<Dot> {
    public int compareTo(Dot other) { return other.sides - sides; }
  }

  record Crate(Dot inner) implements Weighed {
    public float weight() { return inner.total(3); }

    public int sides() { return 6; }
  }

  enum Op implements IntBinaryOperator, Weighed {
    ADD {
      final int extra = Integer.parseInt("3");

      public int applyAsInt(int a, int b) { return a + b + extra; }

      public float weight() { return super.weight() + 5; }

      @Override int twice(int x) { return super.twice(x) + sides(); }
    },
    SUBTRACT {
      public int applyAsInt(int a, int b) { return a - b; }

      public int sides() { return super.twice(super.sides()); }
    };

    int twice(int x) { return 2 * x; }

    public int sides() { return 7; }
  }

  record Early(int a, int b) {
    Early(int a, int b) {
      IntSupplier sum = this::sum;
      this.a = 2 * a;
      this.b = sum.getAsInt() + b;
    }

    int sum() { return a + b; }
  }

  static <T extends Weighed> float ratio(T shape) { return shape.total(2) / (1 + shape.sides() % 8 * shape.sides() % 8); }

  static <T extends Weighed> int sidesOf(T a, T b) { return best(a, b, T::sides).sides(); }

  static int fold(IntBinaryOperator op, int a, int b) { return op.applyAsInt(op.applyAsInt(a, b), 1); }

  interface Boxed { default int plain() { return 1; } int boxed(); }
  interface Unboxed extends Boxed { int plain(); default int boxed() { return plain() + 10; } }

  @Kernel static void aLambdaMayReplaceADefault(@Index int i, int[] out) {
    Boxed f = (Unboxed) () -> i;
    out[i] = f.plain() * 100 + f.boxed();
  }

  @Kernel static void interfaces(@Index int i, Op[] ops, int[] small, float[] many) {
    Op op = ops[i];
    int o = 10 * i;
    many[o++] = new Box(7).total(i);
    many[o++] = new Dot(i).total(i);
    many[o++] = new Crate(new Dot(2)).total(i);
    many[o++] = ratio(new Box(small[i])) + ratio(new Dot(3)) + ratio(op);
    many[o++] = op.applyAsInt(small[i], i);
    many[o++] = fold(op, small[i], i) + fold(i % 2 == 0 ? Op.ADD : Op.SUBTRACT, 1, 2);
    many[o++] = op.twice(i);
    many[o++] = ((Weighed) op).sides();
    many[o++] = new Early(small[i], i).b();
  }

  static <T> T pick(boolean first, T a, T b) { return first ? a : b; }

  static <T> T best(T a, T b, ToIntFunction<T> key) {
    if (key.applyAsInt(a) > key.applyAsInt(b)) return a;
    return b;
  }

  static <T extends Comparable<T>> T greatest(T[] all) {
    T most = all[0];
    for (T each : all) if (each.compareTo(most) > 0) most = each;
    return most;
  }

  static <T> void swap(T[] all, int i, int j) { T old = all[i]; all[i] = all[j]; all[j] = old; }

  static <T extends Enum<T>> int same(T a, T b) { return (a == b ? 10 : 0) + a.ordinal(); }

  static int sum(int n, IntUnaryOperator f) { int s = 0; for (int j = 0; j < n; j++) s += f.applyAsInt(j); return s; }

  static int squares(int n, IntUnaryOperator f) { return sum(n, j -> f.applyAsInt(j) * f.applyAsInt(j)); }

  @Kernel static void generics(@Index int i, Op[] ops, Dot[] wide, int[] many) {
    swap(wide, 2 * i, 2 * i + 1);
    Dot[] own = {wide[2 * i], new Dot(i), wide[2 * i + 1]};
    int o = 10 * i;
    many[o++] = pick(i % 3 == 0, own[0], own[1]).sides();
    many[o++] = best(own[1], own[2], Dot::sides).sides();
    many[o++] = greatest(own).sides();
    many[o++] = sidesOf(own[0], own[1]);
    many[o++] = same(pick(i % 2 == 0, ops[i], Op.ADD), Op.SUBTRACT) + greatest(Op.values()).ordinal();
    many[o++] = squares(3, y -> squares(2, x -> x + y + i));
  }
}
