package dev.kiln.kernels.gemm;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Specialize;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.math.Float4;

// Twins: double
/** Sets the row-major C to {@code alpha A B + beta C}. With a beta of 0, C is not read. */
final class FloatGemmKernels {
  static final int BLOCK_ROWS = 16;
  static final int BLOCK_COLUMNS = 64;

  private FloatGemmKernels() {}

  /**
   * A group computes a tile of C, and an item blocks of 4 x 4 in it. While the group multiplies one
   * pair of panels, the next is on its way from memory. Dimension 1 cuts the depth into spans, each
   * with a C of its own.
   */
  @Kernel(math = MathMode.FAST)
  static void tiles(
      WorkItem item,
      @Local float[] aPanels,
      @Local float[] bPanels,
      @Specialize int rows,
      @Specialize int columns,
      @Specialize int depth,
      @Specialize int ownRows,
      @Specialize int ownColumns,
      @Specialize boolean aAlong,
      @Specialize boolean aWide,
      @Specialize boolean bAlong,
      @Specialize boolean bWide,
      @Specialize boolean cWide,
      int k,
      int span,
      float alpha,
      float[] a,
      Factor left,
      float[] b,
      Factor right,
      float beta,
      float[] c,
      int cLeading) {
    int across = columns / ownColumns;
    int down = rows / ownRows;
    int t = item.localId(0) % (across * down);
    // Neighbours share a column, and neighbours but one a row: a GPU then merges their reads.
    int strip = Math.min(across, Math.max(8, 32 / down));
    int x = (t / 2 % strip + t / 32 * strip) % across * 4;
    int y =
        (t % 2 + t % 32 / (2 * strip) * 2 + t / 32 / (across / strip) * (32 / strip)) % down * 4;
    int tilesAcross = (right.lines() - 1) / columns + 1;
    int row0 = item.groupId(0) / tilesAcross * rows;
    int column0 = item.groupId(0) % tilesAcross * columns;
    var aShare = new Share(rows, depth, t, across * down);
    var bShare = new Share(columns, depth, t, across * down);
    int aPitch = rows + FloatPanels.PADDING;
    int bPitch = columns + FloatPanels.PADDING;

    // The last panel, the only one that can be short, goes first. The loop then needs no guards.
    int from = item.groupId(1) * span;
    int end = Math.min(from + span, k);
    int last = Math.max(end - 1, 0) / depth * depth;
    // Bounding the other panels by this changes nothing, but lets Kiln drop their checks.
    int lastWhole = (k / depth - 1) * depth;
    float[] aNext = new float[FloatPanels.MOST_OWN];
    float[] bNext = new float[FloatPanels.MOST_OWN];
    FloatPanels.fetchLast(a, left, aAlong, aWide, aShare, row0, last, end, aNext);
    FloatPanels.fetchLast(b, right, bAlong, bWide, bShare, column0, last, end, bNext);
    FloatPanels.put(aPanels, 0, aAlong, aWide, aShare, aNext);
    FloatPanels.put(bPanels, 0, bAlong, bWide, bShare, bNext);
    item.barrier();

    if (lastWhole >= 0 && from < last) {
      FloatPanels.fetch(a, left, aAlong, aWide, aShare, row0, Math.min(from, lastWhole), aNext);
      FloatPanels.fetch(b, right, bAlong, bWide, bShare, column0, Math.min(from, lastWhole), bNext);
    }
    float[][] sums = new float[ownRows][ownColumns];
    float[][] aOwn = new float[2][ownRows];
    float[][] bOwn = new float[2][ownColumns];
    FloatPanels.take(aPanels, y, down * 4, ownRows, aOwn[0]);
    FloatPanels.take(bPanels, x, across * 4, ownColumns, bOwn[0]);
    int side = 0;
    for (int k0 = from; k0 < end; k0 += depth) {

      // Each step reads the lines of the next, so the wait after the barrier has work to hide it.
      for (@Unroll int step = 1; step < depth; step++) {
        int next = (side & 1) * depth + step;
        FloatPanels.take(aPanels, next * aPitch + y, down * 4, ownRows, aOwn[step & 1]);
        FloatPanels.take(bPanels, next * bPitch + x, across * 4, ownColumns, bOwn[step & 1]);
        addProducts(aOwn[~step & 1], ownRows, bOwn[~step & 1], ownColumns, sums);
      }
      side++;
      int start = (side & 1) * depth;
      FloatPanels.put(aPanels, start * aPitch, aAlong, aWide, aShare, aNext);
      FloatPanels.put(bPanels, start * bPitch, bAlong, bWide, bShare, bNext);
      item.barrier();
      FloatPanels.take(aPanels, start * aPitch + y, down * 4, ownRows, aOwn[0]);
      FloatPanels.take(bPanels, start * bPitch + x, across * 4, ownColumns, bOwn[0]);
      // Placed any later, the driver would move these reads down to the writes that wait for them.
      int ahead = k0 + depth;
      if (lastWhole >= 0 && ahead < last) {
        FloatPanels.fetch(a, left, aAlong, aWide, aShare, row0, Math.min(ahead, lastWhole), aNext);
        FloatPanels.fetch(
            b, right, bAlong, bWide, bShare, column0, Math.min(ahead, lastWhole), bNext);
      }
      addProducts(aOwn[1], ownRows, bOwn[1], ownColumns, sums);
    }

    int first = item.groupId(1) * left.lines() * cLeading;
    for (int i = 0; i < ownRows; i++) {
      int row = row0 + y + i / 4 * down * 4 + i % 4;
      for (int j = 0; j < ownColumns / 4; j++) {
        int column = column0 + x + j * across * 4;
        if (cWide) {
          if (row < left.lines() && column <= right.lines() - 4) {
            Float4 run = FloatPanels.gather(sums[i], j).mul(alpha);
            int at = first + row * cLeading + column;
            (beta == 0 ? run : run.add(Float4.load(c, at).mul(beta))).store(c, at);
          }
        } else {
          for (int e = 0; e < 4; e++) {
            if (row < left.lines() && column + e < right.lines()) {
              store(sums[i][4 * j + e] * alpha, beta, c, first + row * cLeading + column + e);
            }
          }
        }
      }
    }
  }

  private static void addProducts(float[] a, int rows, float[] b, int columns, float[][] sums) {
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        sums[i][j] = Math.fma(a[i], b[j], sums[i][j]);
      }
    }
  }

  private static void store(float product, float beta, float[] c, int at) {
    c[at] = beta == 0 ? product : product + beta * c[at];
  }

  /** Adds up the products of the spans, which lie one after the other. There may be none. */
  @Kernel(math = MathMode.FAST)
  static void join(
      @Index int column,
      @Index int row,
      int rows,
      int leading,
      int spans,
      float alpha,
      float[] parts,
      float beta,
      float[] c,
      int cLeading) {
    float sum = 0;
    if (spans > 0) {
      for (@Unroll(4) int span = 0; span < spans; span++) {
        sum += parts[(span * rows + row) * leading + column];
      }
      sum *= alpha;
    }
    store(sum, beta, c, row * cLeading + column);
  }

  /** For a CPU: an item computes a block, in a loop that the compiler can vectorise. */
  @Kernel(math = MathMode.FAST)
  static void blocks(
      @Index int x,
      @Index int y,
      int k,
      float alpha,
      float[] a,
      Factor left,
      int aStep,
      float[] b,
      Factor right,
      int bStep,
      float beta,
      float[] c,
      int cLeading) {
    int row0 = y * BLOCK_ROWS;
    int column0 = x * BLOCK_COLUMNS;
    int rows = Math.min(BLOCK_ROWS, left.lines() - row0);
    int columns = Math.min(BLOCK_COLUMNS, right.lines() - column0);
    float[][] sums = new float[BLOCK_ROWS][BLOCK_COLUMNS];
    float[] line = new float[BLOCK_COLUMNS];
    for (int step = 0; step < k; step++) {
      for (int j = 0; j < columns; j++) {
        line[j] = b[Math.min(column0 + j, right.lines() - 1) * right.leading() + step * bStep];
      }
      for (int i = 0; i < rows; i++) {
        float factor = a[Math.min(row0 + i, left.lines() - 1) * left.leading() + step * aStep];
        float[] sum = sums[i];
        for (int j = 0; j < columns; j++) {
          sum[j] += factor * line[j];
        }
      }
    }
    for (int i = 0; i < rows && row0 + i < left.lines(); i++) {
      for (int j = 0; j < columns && column0 + j < right.lines(); j++) {
        store(alpha * sums[i][j], beta, c, (row0 + i) * cLeading + column0 + j);
      }
    }
  }
}
