package dev.kiln.kernels.topk;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;

/**
 * The steps of a selection, for one element type. A list holds the same number of column indexes
 * for each row; an empty one stands for all the columns in order.
 */
public interface Selector<A> {
  /** The most candidates that one group sorts. */
  int TILE = 2048;

  /** Binds the steps to an input. The first that is started waits for the events. */
  Steps<A> steps(Context context, Rows rows, DeviceArray<A> x, Event[] after);

  /** The launches on one input. */
  interface Steps<A> {
    /** Finds the best of each block. Place {@code p} of a list is in block {@code p % blocks}. */
    void winners(DeviceArray<int[]> list, int length, int blocks, DeviceArray<int[]> winners);

    /**
     * Sorts each {@link #TILE} candidates, and keeps a run of their best k. The candidates are the
     * list, or if {@code chosen} is not empty, the blocks of the list that those k indexes won.
     */
    void sortTiles(
        DeviceArray<int[]> list,
        int length,
        DeviceArray<int[]> chosen,
        int blocks,
        int candidates,
        DeviceArray<int[]> runs);

    /** Keeps a sorted run of the best k of each chunk of columns. */
    void sortChunks(int chunk, DeviceArray<int[]> runs);

    /** Merges pairs of runs of some length, and keeps the best k of each pair. */
    void merge(DeviceArray<int[]> runs, int run, DeviceArray<int[]> merged);

    /** Looks up the values of the result. */
    Event gather(DeviceArray<int[]> indexes, DeviceArray<A> values);
  }
}
