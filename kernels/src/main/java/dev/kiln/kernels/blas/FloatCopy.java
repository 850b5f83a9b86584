package dev.kiln.kernels.blas;

import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/** Copies a matrix to another layout. */
final class FloatCopy {
  private static final int GROUP = 256;

  /** The side of the square that a group, or an item of a CPU, moves: 256 bytes. */
  private static final int TILE = 256 / Float.BYTES;

  /** Up to this side, tiles would be mostly empty, and the cache joins the scattered accesses. */
  private static final int NARROW = 8;

  private FloatCopy() {}

  static Event start(Context context, Matrix<float[]> from, Matrix<float[]> to, Event[] after) {
    if (to.layout().transposed()) {
      return start(context, from.transpose(), to.transpose(), after);
    }
    var kernels = new FloatCopyLauncher(context.device()).on(context.queue());
    int rows = to.rows();
    int columns = to.columns();
    boolean turns = from.layout().transposed();
    int height = TILE;
    int width = TILE;
    if (context.gpu() && turns && Math.min(rows, columns) > NARROW) {
      int across = Sizes.divideUp(columns, TILE);
      Range range = Sizes.groups(across * Sizes.divideUp(rows, TILE), GROUP);
      return kernels.tilesAsync(
          range,
          rows,
          columns,
          across,
          from.array(),
          from.leading(),
          to.array(),
          to.leading(),
          after);
    } else if (context.gpu()) {
      height = turns && rows > NARROW ? 1 : NARROW;
      width = 1;
    }
    int across = Math.max(1, Sizes.divideUp(columns, width));
    int blocks = columns == 0 ? 0 : across * Sizes.divideUp(rows, height);
    return kernels.blocksAsync(
        context.gpu() ? Range.of(blocks) : Sizes.chunks(blocks),
        rows,
        columns,
        height,
        width,
        across,
        from.array(),
        from.rowStride(),
        from.columnStride(),
        to.array(),
        to.leading(),
        after);
  }

  /** Turns a tile in local memory, so that both the loads and the stores are of neighbours. */
  @Kernel(group = GROUP)
  static void tiles(
      WorkItem item,
      @Local({TILE, TILE + 1}) float[][] tile,
      int rows,
      int columns,
      int across,
      float[] from,
      int fromLeading,
      float[] to,
      int toLeading) {
    int top = item.groupId(0) / across * TILE;
    int left = item.groupId(0) % across * TILE;
    int near = item.localId(0) % TILE;
    int far = item.localId(0) / TILE;
    for (int i = 0; i < TILE; i += GROUP / TILE) {
      // Past the edge it reads the last element again, since a branch would hold up the next load.
      int row = Math.min(top + near, rows - 1);
      int column = Math.min(left + far + i, columns - 1);
      tile[far + i][near] = from[column * fromLeading + row];
    }
    item.barrier();
    for (int i = 0; i < TILE; i += GROUP / TILE) {
      int row = top + far + i;
      int column = left + near;
      if (row < rows && column < columns) {
        to[row * toLeading + column] = tile[near][far + i];
      }
    }
  }

  @Kernel
  static void blocks(
      @Index int block,
      int rows,
      int columns,
      int height,
      int width,
      int across,
      float[] from,
      int rowStride,
      int columnStride,
      float[] to,
      int toLeading) {
    int top = block / across * height;
    int left = block % across * width;
    for (int row = top; row < Sizes.end(top, height, rows); row++) {
      for (int column = left; column < Sizes.end(left, width, columns); column++) {
        to[row * toLeading + column] = from[row * rowStride + column * columnStride];
      }
    }
  }
}
