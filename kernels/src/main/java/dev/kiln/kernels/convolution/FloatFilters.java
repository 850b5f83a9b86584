package dev.kiln.kernels.convolution;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import dev.kiln.kernels.Edge;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/** Filters images of {@code float}. The window of output (0, 0) starts at {@code (top, left)}. */
public final class FloatFilters implements Filters<float[]> {
  /** The outputs of an item on a CPU, and the columns of the filter that it takes at a time. */
  private static final int STRIP = 512;

  private static final int STRIP_TAPS = 128;

  private final FloatFiltersLauncher launcher;

  public FloatFilters(Device device) {
    launcher = new FloatFiltersLauncher(device);
  }

  @Override
  public Event tiles(CommandQueue queue, Filtering<float[]> job, Event... after) {
    Grid out = job.outGrid();
    FilterTile tile = FilterTile.of(job.filterGrid(), out);
    int across = Sizes.divideUp(out.columns(), tile.width());
    int down = Sizes.divideUp(out.rows(), tile.height());
    return launcher
        .on(queue)
        .filterTilesAsync(
            Sizes.groups(across * down, FilterTile.GROUP),
            tile.width(),
            tile.each(),
            tile.blockRows(),
            tile.blockColumns(),
            tile.windowLength(),
            tile.blockRows() * tile.blockColumns(),
            across,
            job.top(),
            job.left(),
            job.edge(),
            job.imageGrid(),
            job.image().array(),
            job.filterGrid(),
            job.filter().array(),
            out,
            job.out().array(),
            after);
  }

  @Override
  public Event strips(CommandQueue queue, Filtering<float[]> job, Event... after) {
    Grid out = job.outGrid();
    int across = Sizes.divideUp(out.columns(), STRIP);
    return launcher
        .on(queue)
        .filterStripsAsync(
            Sizes.chunks(across * out.rows()),
            across,
            job.top(),
            job.left(),
            job.edge(),
            job.imageGrid(),
            job.image().array(),
            job.filterGrid(),
            job.filter().array(),
            out,
            job.out().array(),
            after);
  }

  /**
   * A group makes a {@link FilterTile}. An item slides each column of the block down its outputs,
   * so that a value from local memory serves several of them.
   */
  @Kernel(group = FilterTile.GROUP, math = MathMode.FAST)
  static void filterTiles(
      WorkItem item,
      @Specialize int width,
      @Specialize int each,
      @Specialize int blockRows,
      int blockColumns,
      @Local float[] window,
      @Local float[] weights,
      int across,
      int top,
      int left,
      Edge edge,
      Grid from,
      float[] image,
      Grid taps,
      float[] filter,
      Grid to,
      float[] out) {
    int id = item.localId(0);
    int layers = FilterTile.GROUP / width;
    int x = id % width;
    int layer = id / width;
    int tileTop = item.groupId(0) / across * (layers * each);
    int tileLeft = item.groupId(0) % across * width;
    int height = layers * each + blockRows - 1;
    int pitch = width + blockColumns - 1;
    float[] sums = new float[FilterTile.MOST_EACH];
    float[] held = new float[FilterTile.MOST_EACH + FilterTile.MOST_ROWS];
    for (int row = 0; row < taps.rows(); row += blockRows) {
      for (int column = 0; column < taps.columns(); column += blockColumns) {
        item.barrier();
        for (int c = x; c < pitch; c += width) {
          int sourceColumn = Grid.source(edge, left + tileLeft + column + c, from.columns());
          int firstRow = top + tileTop + row;
          if (firstRow >= 0 && firstRow + height <= from.rows() && from.columns() > 0) {
            // Without branches, all of an item's loads are under way at once.
            int steps = (height + layers - 1) / layers;
            for (int step = 0; step < steps; step++) {
              int sourceRow = Math.min(firstRow + step * layers + layer, from.rows() - 1);
              held[step] = image[Grid.index(from, sourceRow, Math.max(sourceColumn, 0))];
            }
            for (int step = 0; step < steps; step++) {
              int r = step * layers + layer;
              if (r < height) {
                window[r * pitch + c] = sourceColumn >= 0 ? held[step] : 0;
              }
            }
          } else {
            for (int r = layer; r < height; r += layers) {
              int sourceRow = Grid.source(edge, firstRow + r, from.rows());
              window[r * pitch + c] = read(image, from, sourceRow, sourceColumn);
            }
          }
        }
        for (int i = id; i < blockRows * blockColumns; i += FilterTile.GROUP) {
          int r = Math.min(row + i % blockRows, taps.rows() - 1);
          int c = Math.min(column + i / blockRows, taps.columns() - 1);
          weights[i] = read(filter, taps, r, c);
        }
        item.barrier();
        for (int c = 0; c < Math.min(blockColumns, taps.columns() - column); c++) {
          for (int i = 0; i < each + blockRows - 1; i++) {
            held[i] = window[(layer * each + i) * pitch + x + c];
          }
          for (int r = 0; r < blockRows; r++) {
            // Weights of zero past the filter's end would spread an infinity or a NaN.
            if (row + r < taps.rows()) {
              float weight = weights[c * blockRows + r];
              for (int k = 0; k < each; k++) {
                sums[k] = Math.fma(weight, held[k + r], sums[k]);
              }
            }
          }
        }
      }
    }
    for (int k = 0; k < each; k++) {
      int row = tileTop + layer * each + k;
      if (row < to.rows() && tileLeft + x < to.columns()) {
        out[Grid.index(to, row, tileLeft + x)] = sums[k];
      }
    }
  }

  /** An item makes a strip of one row, and adds each weight's share to all of it in one loop. */
  @Kernel(math = MathMode.FAST)
  static void filterStrips(
      @Index int strip,
      int across,
      int top,
      int left,
      Edge edge,
      Grid from,
      float[] image,
      Grid taps,
      float[] filter,
      Grid to,
      float[] out) {
    int outRow = strip / across;
    int outLeft = strip % across * STRIP;
    int width = Math.min(STRIP, to.columns() - outLeft);
    float[] sums = new float[STRIP];
    float[] line = new float[STRIP + STRIP_TAPS];
    for (int row = 0; row < taps.rows(); row++) {
      int sourceRow = Grid.source(edge, top + outRow + row, from.rows());
      for (int column = 0; column < taps.columns(); column += STRIP_TAPS) {
        int count = Math.min(STRIP_TAPS, taps.columns() - column);
        for (int c = 0; c < width + count - 1; c++) {
          line[c] =
              read(
                  image,
                  from,
                  sourceRow,
                  Grid.source(edge, left + outLeft + column + c, from.columns()));
        }
        for (int c = 0; c < count; c++) {
          float weight = read(filter, taps, row, Math.min(column + c, taps.columns() - 1));
          for (int x = 0; x < width; x++) {
            sums[x] += weight * line[c + x];
          }
        }
      }
    }
    for (int x = 0; x < width; x++) {
      out[Grid.index(to, outRow, Math.min(outLeft + x, to.columns() - 1))] = sums[x];
    }
  }

  private static float read(float[] array, Grid grid, int row, int column) {
    return row >= 0 && column >= 0 ? array[Grid.index(grid, row, column)] : 0;
  }
}
