package dev.kiln.kernels.topk;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Sizes;

// Twins: double int long
/** Launches the steps of a selection among {@code float} values. */
public final class FloatSelector implements Selector<float[]> {
  /** Up to this k, the best of a row fit an item's registers. */
  private static final int FEW = 16;

  /** The rows for each compute unit from which one item a row keeps it busy. */
  private static final int MANY_ROWS = 128;

  @Override
  public Steps<float[]> steps(Context context, Rows rows, DeviceArray<float[]> x, Event[] after) {
    return new Launches(context, rows.rows(), rows.columns(), rows.k(), rows.flip(), x, after);
  }

  private static int log2(int count) {
    return Integer.numberOfTrailingZeros(Sizes.powerOfTwo(count));
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Launches(
      Context context,
      int rows,
      int columns,
      int k,
      int flip,
      DeviceArray<float[]> x,
      Event[] after)
      implements Steps<float[]> {
    @Override
    public void winners(
        DeviceArray<int[]> list, int length, int blocks, DeviceArray<int[]> winners) {
      Range range = Range.of(winners.length());
      if (list.length() == 0) {
        lists().firstWinnersAsync(range, columns, flip, blocks, x, winners, after);
      } else {
        lists().winnersAsync(range, columns, flip, length, blocks, x, list, winners);
      }
    }

    @Override
    public void sortTiles(
        DeviceArray<int[]> list,
        int length,
        DeviceArray<int[]> chosen,
        int blocks,
        int candidates,
        DeviceArray<int[]> runs) {
      int pieces = Sizes.divideUp(candidates, TILE);
      int pieceShift = log2(Math.min(candidates, TILE));
      var shape =
          new FloatTiles.Shape(
              rows,
              columns,
              k,
              flip,
              length,
              blocks,
              candidates,
              pieces,
              pieceShift,
              log2(Math.min(k, TILE)),
              runs.length() / rows);
      var kernels = new FloatTilesLauncher(context.device()).on(context.queue());
      if (k <= FEW && pieces == 1 && rows >= MANY_ROWS * context.device().computeUnits()) {
        kernels.insertAsync(Range.of(rows), k, shape, x, list, chosen, runs, after);
      } else {
        int groups = Sizes.divideUp(rows * pieces, TILE >> pieceShift);
        kernels.selectAsync(
            Sizes.groups(groups, FloatTiles.GROUP), shape, x, list, chosen, runs, after);
      }
    }

    @Override
    public void sortChunks(int chunk, DeviceArray<int[]> runs) {
      int chunks = Sizes.divideUp(columns, chunk);
      Range range = chunk < 1024 ? Range.of(rows * chunks) : Sizes.chunks(rows * chunks);
      new FloatHeapsLauncher(context.device())
          .on(context.queue())
          .selectAsync(
              range, columns, k, flip, chunk, chunks, runs.length() / rows, x, runs, after);
    }

    @Override
    public void merge(DeviceArray<int[]> runs, int run, DeviceArray<int[]> merged) {
      int length = runs.length() / rows;
      lists()
          .mergeAsync(
              Range.of(runs.length()),
              columns,
              k,
              flip,
              length,
              run,
              merged.length() / rows,
              x,
              runs,
              merged);
    }

    @Override
    public Event gather(DeviceArray<int[]> indexes, DeviceArray<float[]> values) {
      return lists().gatherAsync(Range.of(values.length()), columns, k, x, indexes, values, after);
    }

    private FloatListsLauncher lists() {
      return new FloatListsLauncher(context.device()).on(context.queue());
    }
  }
}
