package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/**
 * A sparse matrix times a vector, by {@link SparseTiles}. A tile writes the rows that end in it,
 * and leaves the sum of the row that goes on as its carry. A last launch adds the carries to their
 * rows. It starts from each tile's head, a copy of its first row's result, because {@code +=} at an
 * index from data would be atomic, which not every device can do with doubles.
 */
final class FloatSpmv {
  private static final int GROUP = 256;
  private static final int TILE = SparseTiles.TILE;

  /** The items that add up the carries of one row on a GPU. */
  private static final int CARRY_LANES = 32;

  private FloatSpmv() {}

  static Event start(
      Context context,
      float alpha,
      Routines.Sparse<float[]> a,
      DeviceArray<float[]> x,
      float beta,
      DeviceArray<float[]> y,
      Event[] after) {
    int rows = y.length();
    if (alpha == 0) {
      var dense = new FloatGemvLauncher(context.device()).on(context.queue());
      return dense.scaleAsync(Range.of(rows), beta, y, 1, after);
    }
    var kernels = new FloatSpmvLauncher(context.device()).on(context.queue());
    DeviceArray<int[]> starts = a.rowStarts();
    int entries = a.values().length();
    int tiles = SparseTiles.count(rows, entries);
    return context.enqueue(
        scratch -> {
          DeviceArray<int[]> firstRows = scratch.take(Element.INT, tiles + 1);
          DeviceArray<float[]> carries = scratch.take(Element.FLOAT, tiles);
          DeviceArray<float[]> heads = scratch.take(Element.FLOAT, tiles);
          Event cut =
              new SparseTilesLauncher(context.device())
                  .on(context.queue())
                  .cutAsync(Range.of(rows + 1), starts, entries, firstRows, after);
          if (context.gpu()) {
            kernels.groupsAsync(
                Sizes.groups(tiles, GROUP),
                alpha,
                starts,
                a.columns(),
                a.values(),
                x,
                beta,
                y,
                firstRows,
                heads,
                carries);
            Range teams = Sizes.groups(Sizes.divideUp(tiles, GROUP / CARRY_LANES), GROUP);
            return kernels.carryInTeamsAsync(
                teams, alpha, starts, firstRows, heads, carries, y, cut);
          }
          kernels.itemsAsync(
              Sizes.chunks(tiles),
              alpha,
              starts,
              a.columns(),
              a.values(),
              x,
              beta,
              y,
              firstRows,
              heads,
              carries);
          return kernels.carryAsync(
              Range.of(tiles), alpha, starts, firstRows, heads, carries, y, cut);
        });
  }

  /** Multiplies the tile's entries side by side, then sums each row with a team that suits them. */
  @Kernel(group = GROUP, math = MathMode.FAST)
  static void groups(
      WorkItem item,
      @Local(TILE + TILE / 32) float[] products,
      @Local(GROUP) float[] shared,
      float alpha,
      int[] rowStarts,
      int[] columns,
      float[] values,
      float[] x,
      float beta,
      float[] y,
      int[] firstRows,
      float[] heads,
      float[] carries) {
    int self = item.localId(0);
    int tile = item.groupId(0);
    int firstRow = firstRows[tile];
    int openRow = firstRows[tile + 1];
    int from = SparseTiles.firstEntry(tile, firstRow, values.length);
    int to = SparseTiles.firstEntry(tile + 1, openRow, values.length);
    int count = Math.min(openRow - firstRow, TILE) + 1;
    int lanes = Integer.highestOneBit(Math.max(1, GROUP / Math.max(1, count)));
    int laneShift = Integer.numberOfTrailingZeros(lanes);
    int lane = self & (lanes - 1);
    // A row's bounds are loaded a round early, so that the wait for them overlaps other work.
    int nextRow = firstRow + (self >> laneShift);
    int start = startOf(rowStarts, nextRow);
    int end = startOf(rowStarts, nextRow + 1);
    if (from < to) {
      // Each step is taken for all of an item's entries before the next, to overlap their loads.
      int[] at = new int[TILE / GROUP];
      float[] factors = new float[TILE / GROUP];
      for (int i = 0; i < TILE / GROUP; i++) {
        int entry =
            Math.max(0, Math.min(Math.min(from + self + i * GROUP, to - 1), values.length - 1));
        at[i] = columns[entry];
        factors[i] = values[entry];
      }
      for (int i = 0; i < TILE / GROUP; i++) {
        products[padded(self + i * GROUP)] = factors[i] * x[at[i]];
      }
    }
    item.barrier();
    // Teams of several items take all the rows in one round, so they never reuse the shared memory.
    for (int round = 0; round < count; round += GROUP) {
      int first = Math.max(start, from) - from;
      int last = Math.min(Math.min(end, to) - from, TILE);
      int share = (last - first + lanes - 1) >> laneShift;
      int row = nextRow;
      nextRow += GROUP;
      start = startOf(rowStarts, nextRow);
      end = startOf(rowStarts, nextRow + 1);
      float sum = 0;
      for (int i = first + lane * share; i < Math.min(first + (lane + 1) * share, last); i++) {
        sum += products[padded(i)];
      }
      sum = FloatSums.ofTeam(item, shared, sum, lanes, 1);
      if (lane == 0 && row < openRow) {
        float result = FloatSums.update(y, row, alpha * sum, beta);
        if (row == firstRow) {
          heads[tile] = result;
        }
      } else if (lane == 0 && row == openRow) {
        carries[tile] = sum;
      }
    }
  }

  private static int startOf(int[] rowStarts, int row) {
    return rowStarts[Math.max(0, Math.min(row, rowStarts.length - 1))];
  }

  /** A gap after every 32 products keeps items that start a power of two apart out of one bank. */
  private static int padded(int index) {
    int place = index & (TILE - 1);
    return place + place / 32;
  }

  @Kernel(math = MathMode.FAST)
  static void items(
      @Index int tile,
      float alpha,
      int[] rowStarts,
      int[] columns,
      float[] values,
      float[] x,
      float beta,
      float[] y,
      int[] firstRows,
      float[] heads,
      float[] carries) {
    int openRow = firstRows[tile + 1];
    int firstRow = firstRows[tile];
    int from = SparseTiles.firstEntry(tile, firstRow, values.length);
    for (int row = firstRow; row < openRow; row++) {
      int to = rowStarts[row + 1];
      float result = FloatSums.update(y, row, alpha * sum(columns, values, x, from, to), beta);
      if (row == firstRow) {
        heads[tile] = result;
      }
      from = to;
    }
    int to = SparseTiles.firstEntry(tile + 1, openRow, values.length);
    carries[tile] = sum(columns, values, x, from, to);
  }

  private static float sum(int[] columns, float[] values, float[] x, int from, int to) {
    float sum = 0;
    for (int entry = from; entry < to; entry++) {
      sum += values[entry] * x[columns[entry]];
    }
    return sum;
  }

  @Kernel(group = GROUP, math = MathMode.FAST)
  static void carryInTeams(
      WorkItem item,
      @Local(GROUP) float[] shared,
      float alpha,
      int[] rowStarts,
      int[] firstRows,
      float[] heads,
      float[] carries,
      float[] y) {
    int tile = item.globalId(0) / CARRY_LANES;
    int lane = item.localId(0) % CARRY_LANES;
    int from = tile < carries.length ? firstCarry(rowStarts, firstRows, tile) : tile;
    float sum =
        FloatSums.spaced(from + lane, Math.min(tile, carries.length), CARRY_LANES, i -> carries[i]);
    sum = FloatSums.ofTeam(item, shared, sum, CARRY_LANES, 1);
    if (lane == 0 && from < tile && tile < carries.length) {
      y[firstRows[tile]] = heads[tile] + alpha * sum;
    }
  }

  @Kernel(math = MathMode.FAST)
  static void carry(
      @Index int tile,
      float alpha,
      int[] rowStarts,
      int[] firstRows,
      float[] heads,
      float[] carries,
      float[] y) {
    int from = firstCarry(rowStarts, firstRows, tile);
    if (from < tile) {
      y[firstRows[tile]] = heads[tile] + alpha * FloatSums.contiguous(from, tile, i -> carries[i]);
    }
  }

  /** The tile in which a tile's first row began, if that row ends here; else the tile itself. */
  private static int firstCarry(int[] rowStarts, int[] firstRows, int tile) {
    int row = firstRows[tile];
    return row < firstRows[tile + 1] ? SparseTiles.of(row, rowStarts[row]) : tile;
  }
}
