package cases;

import dev.kiln.*;
import dev.kiln.math.*;
import dev.kiln.tests.differential.Case;

/**
 * Tiles. Each array has 1,200 elements or a multiple, and products of halves have small integers for
 * factors, so that their sums are exact in any order.
 */
class Tiles {
  private static Tile.Source halves(int[] small, int rows, int columns) {
    return Tile.decoded(rows, columns, (r, c) -> small[(r * columns + c) % small.length] - 7);
  }

  @Case(size = {3, 4})
  @Kernel static void floats(@Index int x, @Index int y, float[] manyA, float[] manyB, float[] manyOut, float[] unit) {
    Tile.Source a = Tile.decoded(30, 37, (r, c) -> unit[(r + 5 * c) % 12] + manyA[r * 37 + c]);
    Tile.Source b = Tile.decoded(37, 31, (r, c) -> unit[(3 * r + c) % 12] - manyB[r * 31 + c]);
    Tile sum = Tile.filled(9, 12, 0.5f);
    for (int p = 0; p < 37; p += 20) {
      sum = sum.addProduct(a.load(9 * y, p, 9, 20), b.load(p, 12 * x, 20, 12));
    }
    Tile.floats(manyOut, 30, 31, 7, 33).store(9 * y, 12 * x, sum);
  }

  @Case(size = 12)
  @Kernel static void doubles(@Index int i, double[] wideA, double[] wideUnit, double[] manyOut) {
    DoubleTile a = DoubleTile.doubles(wideA, 12, 13, 3, 15).load(i - 3, -2, 9, 17);
    DoubleTile b = DoubleTile.doubles(wideUnit, 10, 17).load(0, 0, 11, 17);
    DoubleTile.doubles(manyOut, 9, 11, 100 * i, 11).store(0, 0, a.times(b.transpose()));
  }

  @Case(size = 12)
  @Kernel static void bytes(@Index int i, byte[] wideA, int[] wideB, int[] manyOut, byte[] manyLow) {
    IntTile a = IntTile.bytes(wideA, 5, 38).load(i % 3, 0, 7, 40);
    IntTile b = IntTile.ints(wideB, 38, 5).load(0, 0, 40, 6);
    IntTile narrow = a.times(b.toByte());
    IntTile.ints(manyOut, 7, 6, 100 * i, 6).store(0, 0, narrow.addProduct(a, b));
    IntTile.bytes(manyLow, 7, 6, 100 * i, 6).store(0, 0, narrow);
  }

  @Case(size = 12)
  @Kernel static void rounded(@Index int i, int[] small, float[] wide, short[] manyHalf, short[] manyBrain, float[] manyOut) {
    Tile a = halves(small, 10, 50).load(0, i, 10, 48), b = halves(small, 45, 10).load(i, 0, 48, 10);
    Tile sum = a.toHalf().times(b.toHalf()).addProduct(a.toBFloat16(), b.toBFloat16()).addProduct(a.toTf32(), b.toTf32());
    Tile any = Tile.floats(wide, 19, 10).load(i, 0, 10, 10).map(v -> v != v ? 0 : v);
    Tile.halves(manyHalf, 120, 10).store(10 * i, 0, any);
    Tile.bfloat16s(manyBrain, 120, 10).store(10 * i, 0, any.toHalf());
    Tile.floats(manyOut, 120, 10).store(10 * i, 0, sum.combine(any.toTf32(), (s, v) -> i % 2 == 0 ? s : v));
  }

  @Case(size = 12)
  @Kernel static void reductions(@Index int i, int[] wide, int[] manyOut) {
    IntTile t = IntTile.ints(wide, 12, 16).load(-i, -3, 45, 37).map((r, c, v) -> v + r * c - 900);
    IntTile rows = t.reduceRows(Math::max), columns = t.reduceColumns((a, b) -> a + b);
    IntTile.Matrix out = IntTile.ints(manyOut, 1, 100, 100 * i, 100);
    out.store(0, 0, t.combine(rows, (v, most) -> v - most).reduceRows((a, b) -> a ^ b).transpose());
    out.store(0, 45, rows.combine(columns, (a, b) -> a * b).reduceColumns(Math::min));
    manyOut[100 * i + 99] = t.get(i + 20, 36 - i) + columns.reduceRows(Math::min).get(0, 0);
  }

  /** Either of two elements of equal size may win, but all of a row must see the same winner. */
  @Case(size = 12)
  @Kernel static void oneWinner(@Index int i, int[] manyOut) {
    IntTile t = IntTile.filled(16, 24, 3).map((r, c, v) -> (c >> r % 4 & 1) == 0 ? v : -v);
    IntTile won = t.combine(t.reduceRows((a, b) -> Math.abs(a) > Math.abs(b) ? a : b), (v, most) -> most);
    IntTile.ints(manyOut, 16, 1, 100 * i, 1).store(0, 0, won.reduceRows(Integer::sum).map(Math::abs));
  }

  record Pair(Tile low, Tile high) {
    Pair swapped() { return new Pair(high.map(v -> v + 1), low); }
  }

  @Case(size = 12)
  @Kernel static void asValues(@Index int i, int k, float[] wideUnit, float[] manyOut) {
    Tile.Matrix in = Tile.floats(wideUnit, 12, 16);
    Pair pair = new Pair(in.load(i, 0, 6, 6), in.load(0, i, 6, 6));
    Tile before = null;
    for (int turn = 0; turn < k; turn++) {
      Tile square = pair.low().times(pair.low());
      if (before != null) pair = new Pair(pair.low().combine(before, (a, b) -> a - b), pair.high());
      before = square;
      if ((turn + i) % 3 == 0) continue;
      pair = pair.swapped();
    }
    Tile last = i % 2 == 0 ? pair.low() : pair.high().toHalf();
    last = last.transpose();
    last = last.toDouble().map(v -> v / 3).toFloat().addProduct(last, before);
    Tile.floats(manyOut, 6, 6, 100 * i, 6).store(0, 0, last);
  }

  @Case(size = 12)
  @Kernel static void inPlace(@Index int i, int[] wide, int[] small, int[] total) {
    IntTile.Matrix own = IntTile.ints(wide, 4, 4, 16 * i, 4);
    own.store(0, 0, own.load(1, 1, 4, 4).transpose());
    wide[16 * i] += wide[16 * i + 1];
    if (wide[16 * i] > 0) own.store(1, 0, own.load(0, 0, 4, 4).map(v -> v * 3));
    total[small[i] % 12] += own.load(0, 0, 4, 4).reduceRows((a, b) -> a + b).get(2, 0);
  }

  /** On PoCL, a test of the thread that is the same in each turn comes straight after a barrier. */
  @Case(size = 12)
  @Kernel static void aProductAsAFactor(@Index int i, int k, int[] wide, int[] manyOut) {
    IntTile.Matrix in = IntTile.ints(wide, 8, 12), own = IntTile.ints(manyOut, 9, 10, 100 * i, 10);
    IntTile start = IntTile.filled(1, 4, i - 2), row = start;
    for (int p = 0; p < k - 2; p++) {
      IntTile square = own.load(k, k, 4, 4).addProduct(in.load(0, -1, 4, 4), IntTile.filled(4, 4, p));
      row = start.addProduct(IntTile.filled(1, 4, 0), square);
    }
    own.store(0, 0, row);
  }

  @Case(size = 12, message = true)
  @Kernel static void shortArray(@Index int i, float[] wide, float[] manyOut) {
    Tile.floats(manyOut, 4, 4, 100 * i, 4).store(0, 0, Tile.floats(wide, 4, 4, 17 * i, 4).load(0, 0, 4, 4));
  }

  @Case(size = 12, faults = true)
  @Kernel static void inALambda(@Index int i, int[] wide, int[] manyOut) {
    IntTile t = IntTile.decoded(9, 9, (r, c) -> wide[r * c * i]).load(0, 0, 9, 9).toByte();
    IntTile.ints(manyOut, 9, 9, 100 * i, 9).store(0, 0, t.times(t).reduceRows((a, b) -> a + b));
  }
}
