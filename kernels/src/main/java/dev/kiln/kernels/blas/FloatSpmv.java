package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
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
  /** The products of a tile fill 16 KiB. */
  private static final int SHIFT = Float.BYTES == 4 ? 12 : 11;

  private static final int TILE = 1 << SHIFT;
  private static final int GROUP = TILE / 16;

  /** The width of a subgroup. */
  private static final int LANES = 32;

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
    int tiles = SparseTiles.count(SHIFT, rows, entries);
    return context.enqueue(
        scratch -> {
          DeviceArray<int[]> firstRows = scratch.take(Element.INT, tiles + 1);
          DeviceArray<float[]> carries = scratch.take(Element.FLOAT, tiles);
          DeviceArray<float[]> heads = scratch.take(Element.FLOAT, tiles);
          Event cut =
              new SparseTilesLauncher(context.device())
                  .on(context.queue())
                  .cutAsync(Range.of(rows + 1), SHIFT, starts, entries, firstRows, after);
          if (context.gpu()) {
            // An item without an entry reads element 0 of x, and drops the product.
            kernels.groupsAsync(
                Sizes.groups(tiles, GROUP),
                alpha,
                starts,
                a.columns(),
                a.values(),
                x.length() > 0 ? x : scratch.take(Element.FLOAT, 1),
                x.length(),
                beta,
                y,
                firstRows,
                heads,
                carries);
            Range teams = Sizes.groups(Sizes.divideUp(tiles, GROUP), GROUP);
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
      @Local(TILE) float[] products,
      @Local(GROUP / LANES) float[] shared,
      float alpha,
      int[] rowStarts,
      int[] columns,
      float[] values,
      float[] x,
      int width,
      float beta,
      float[] y,
      int[] firstRows,
      float[] heads,
      float[] carries) {
    int self = item.localId(0);
    int tile = item.groupId(0);
    // The bounds change nothing, but let Kiln drop its checks. This kernel is bound by its
    // instructions.
    int firstRow = Math.max(0, Math.min(firstRows[tile], y.length));
    int openRow = Math.max(0, Math.min(firstRows[tile + 1], y.length));
    int from =
        Math.max(
            0,
            Math.min(SparseTiles.firstEntry(SHIFT, tile, firstRow, values.length), values.length));
    int to =
        Math.min(SparseTiles.firstEntry(SHIFT, tile + 1, openRow, values.length), values.length);
    int count = Math.min(openRow - firstRow, TILE) + 1;
    // Each row gets the same power of two of the items.
    int laneShift =
        Math.max(
            0, Integer.numberOfLeadingZeros(count - 1) - Integer.numberOfLeadingZeros(GROUP - 1));
    int lanes = 1 << laneShift;
    int lane = self & (lanes - 1);
    // A row's bounds are loaded a round early, so that the wait for them overlaps other work.
    int nextRow = firstRow + (self >> laneShift);
    int start = startOf(rowStarts, nextRow);
    int end = startOf(rowStarts, nextRow + 1);
    // Each step is taken for all of an item's entries before the next, to overlap their loads.
    int[] at = new int[TILE / GROUP];
    float[] factors = new float[TILE / GROUP];
    for (int i = 0; i < TILE / GROUP; i++) {
      int entry = from + self + i * GROUP;
      if (entry < to) {
        at[i] = columns[entry];
        factors[i] = values[entry];
      }
    }
    int least = 0;
    int most = 0;
    for (int i = 0; i < TILE / GROUP; i++) {
      least = Math.min(least, at[i]);
      most = Math.max(most, at[i]);
      factors[i] *= x[Math.max(0, Math.min(at[i], x.length - 1))];
    }
    for (int i = 0; i < TILE / GROUP; i++) {
      // With these places, items that start a power of two apart read different banks.
      int step = i * GROUP;
      products[((self ^ (self >> 5)) ^ (step ^ (step >> 5))) & (TILE - 1)] = factors[i];
    }
    if (least < 0 || (most >= width && from < to)) {
      throw new ArrayIndexOutOfBoundsException("A column is outside x");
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
        sum += products[(i ^ (i >> 5)) & (TILE - 1)];
      }
      sum = ofTeam(item, shared, sum, lanes);
      if (lane == 0 && row >= 0 && row < openRow) {
        float result = FloatSums.update(y, row, alpha * sum, beta);
        if (row == firstRow) {
          heads[tile] = result;
        }
      } else if (lane == 0 && row == openRow) {
        carries[tile] = sum;
      }
    }
  }

  /** Gives the first of each run of so many items the sum of their values. */
  private static float ofTeam(WorkItem item, float[] shared, float value, int items) {
    Subgroup lanes = item.subgroup();
    float sum = value;
    for (@Unroll(1) int half = Math.min(items, LANES) / 2; half > 0; half >>= 1) {
      sum += lanes.shuffle(sum, lanes.lane() ^ half);
    }
    if (items > LANES) {
      if (lanes.lane() == 0) {
        shared[lanes.id()] = sum;
      }
      item.barrier();
      for (@Unroll(1) int next = 1; next < items / LANES; next++) {
        sum += shared[(lanes.id() + next) & (GROUP / LANES - 1)];
      }
    }
    return sum;
  }

  private static int startOf(int[] rowStarts, int row) {
    return rowStarts[Math.max(0, Math.min(row, rowStarts.length - 1))];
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
    int from = SparseTiles.firstEntry(SHIFT, tile, firstRow, values.length);
    for (int row = firstRow; row < openRow; row++) {
      int to = rowStarts[row + 1];
      float result = FloatSums.update(y, row, alpha * sum(columns, values, x, from, to), beta);
      if (row == firstRow) {
        heads[tile] = result;
      }
      from = to;
    }
    int to = SparseTiles.firstEntry(SHIFT, tile + 1, openRow, values.length);
    carries[tile] = sum(columns, values, x, from, to);
  }

  private static float sum(int[] columns, float[] values, float[] x, int from, int to) {
    float sum = 0;
    for (int entry = from; entry < to; entry++) {
      sum += values[entry] * x[columns[entry]];
    }
    return sum;
  }

  /**
   * An item adds up the carries of its tile's first row, or has its subgroup do so if there are
   * many.
   */
  @Kernel(group = GROUP, math = MathMode.FAST)
  static void carryInTeams(
      WorkItem item,
      float alpha,
      int[] rowStarts,
      int[] firstRows,
      float[] heads,
      float[] carries,
      float[] y) {
    Subgroup lanes = item.subgroup();
    int tile = item.globalId(0);
    int from = tile < carries.length ? firstCarry(rowStarts, firstRows, tile) : tile;
    boolean many = tile - from > LANES;
    float sum =
        many ? 0 : FloatSums.spaced(from, Math.min(tile, carries.length), 1, i -> carries[i]);
    for (int asking = lanes.ballot(many); asking != 0; asking &= asking - 1) {
      int lane = Integer.numberOfTrailingZeros(asking);
      int first = lanes.shuffle(from, lane) + lanes.lane();
      int end = Math.min(tile - lanes.lane() + lane, carries.length);
      float total = lanes.sum(FloatSums.spaced(first, end, LANES, i -> carries[i]));
      sum = lane == lanes.lane() ? total : sum;
    }
    if (from < tile && tile < carries.length) {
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
    return row < firstRows[tile + 1] ? SparseTiles.of(SHIFT, row, rowStarts[row]) : tile;
  }
}
