package dev.kiln.kernels.topk;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Scratch;
import dev.kiln.kernels.base.Sizes;
import java.util.function.Consumer;

/**
 * Chooses the steps of one selection.
 *
 * <p>A GPU first finds the winner of each block of a long row, in one pass at the speed of memory.
 * The best k of the row all lie in the k blocks with the best winners, so two far smaller
 * selections remain. A short list is sorted in tiles, and a CPU passes chunks through a heap; both
 * leave sorted runs, which are merged. On a GPU no step's work depends on the values.
 */
public final class Selection<A> {
  private static final int TILE = Selector.TILE;

  /** The most elements of a block. One item reads them all. */
  private static final int BLOCK = 128;

  /** The same for a list of winners, whose values are scattered and so slower to read. */
  private static final int LIST_BLOCK = 16;

  /** With fewer than this many elements for each that is kept, blocks would save too little. */
  private static final int SPARSE = 16;

  /** A list of no more than this is sorted faster than it is cut into blocks. */
  private static final int SHORT = 256;

  private static final int LEAST_CHUNK = 1 << 14;

  private final Scratch scratch;
  private final Selector.Steps<A> steps;
  private final int rows;
  private final int k;
  private final DeviceArray<int[]> none;

  private Selection(Scratch scratch, Selector.Steps<A> steps, Rows shape) {
    this.scratch = scratch;
    this.steps = steps;
    rows = shape.rows();
    k = shape.k();
    none = scratch.take(Element.INT, 0);
  }

  /** Starts a selection whose arguments have been checked. */
  public static <A> Event start(
      Context context,
      Selector<A> selector,
      Rows shape,
      DeviceArray<A> x,
      DeviceArray<A> values,
      DeviceArray<int[]> indexes,
      Event[] after) {
    Selector.Steps<A> steps = selector.steps(context, shape, x, after);
    return context.enqueue(
        scratch -> {
          var selection = new Selection<>(scratch, steps, shape);
          if (indexes.length() > 0 && context.gpu()) {
            selection.byBlocks(selection.none, shape.columns(), indexes);
          } else if (indexes.length() > 0) {
            selection.byChunks(shape.columns(), context.device().computeUnits(), indexes);
          }
          return steps.gather(indexes, values);
        });
  }

  private void byBlocks(DeviceArray<int[]> list, int length, DeviceArray<int[]> best) {
    // Where rows are few, the number of launches matters more than the work.
    boolean small = length <= SHORT || (length <= TILE && (long) rows * length <= 512 * TILE);
    if (small || length / SPARSE < k) {
      inRuns(length, TILE, best, runs -> steps.sortTiles(list, length, none, 0, length, runs));
      return;
    }
    // The square root makes the two selections that remain equally long. Blocks are a power of two,
    // so that at every level the low bits of an index give its block.
    int even = (int) Math.sqrt((double) length * k);
    int fewest = length / (list.length() == 0 ? BLOCK : LIST_BLOCK);
    int blocks = Sizes.powerOfTwo(Math.max(even * 3 / 4, fewest));
    DeviceArray<int[]> winners = scratch.take(Element.INT, rows * blocks);
    DeviceArray<int[]> chosen = scratch.take(Element.INT, rows * k);
    steps.winners(list, length, blocks, winners);
    byBlocks(winners, blocks, chosen);
    int candidates = k * Sizes.divideUp(length, blocks);
    inRuns(
        candidates,
        TILE,
        best,
        runs -> steps.sortTiles(list, length, chosen, blocks, candidates, runs));
  }

  private void byChunks(int columns, int cores, DeviceArray<int[]> best) {
    int chunk =
        Math.min(
            columns, Math.max(LEAST_CHUNK, Sizes.divideUp(columns, Sizes.divideUp(cores, rows))));
    inRuns(columns, chunk, best, runs -> steps.sortChunks(chunk, runs));
  }

  /** Lets a step turn each piece of the candidates into a run, and merges the runs into one. */
  private void inRuns(
      int candidates, int piece, DeviceArray<int[]> best, Consumer<DeviceArray<int[]>> sort) {
    if (candidates <= piece) {
      sort.accept(best);
      return;
    }
    int run = Math.min(piece, k);
    int length = kept(candidates, piece);
    DeviceArray<int[]> runs = scratch.take(Element.INT, rows * length);
    sort.accept(runs);
    DeviceArray<int[]> spare = none;
    for (; length - run > run; run = Math.min(2 * run, k)) {
      length = kept(length, 2 * run);
      if (spare.length() == 0) {
        spare = scratch.take(Element.INT, rows * length);
      }
      DeviceArray<int[]> merged = spare.slice(0, rows * length);
      steps.merge(runs, run, merged);
      spare = runs;
      runs = merged;
    }
    steps.merge(runs, run, best);
  }

  /** What is left of a list when each piece is cut to k. */
  private int kept(int length, int piece) {
    return length / piece * Math.min(piece, k) + Math.min(length % piece, k);
  }
}
