package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.MathMode;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.Subgroup;
import dev.kiln.Unroll;
import dev.kiln.WorkItem;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/**
 * A dense matrix times a vector. Where {@link GemvShape} cuts the columns into parts, their sums
 * form a second, small matrix, which the same kernels multiply by a vector of ones.
 */
final class FloatGemv {
  private static final int GROUP = GemvShape.GROUP;
  private static final int TEAM_ROWS = GemvShape.TEAM_ROWS;

  /** The scalars of a launch. Part {@code p} writes its sums {@code p * rows} further on in y. */
  record Product(
      int rows,
      int columns,
      int rowStride,
      int columnStride,
      int blockRows,
      int blocks,
      int partColumns,
      int xFirst,
      int xStride,
      int yFirst,
      int yStride,
      float alpha,
      float beta) {}

  private FloatGemv() {}

  static Event start(
      Context context,
      float alpha,
      Matrix<float[]> a,
      Vector<float[]> x,
      float beta,
      Vector<float[]> y,
      Event[] after) {
    var kernels = new FloatGemvLauncher(context.device()).on(context.queue());
    int rows = a.rows();
    if (alpha == 0 || a.columns() == 0 || rows == 0) {
      return kernels.scaleAsync(Range.of(rows), beta, y.array(), y.leading(), after);
    }
    if (Math.max(rows, a.columns()) > GemvShape.LONGEST) {
      return inHalves(context, alpha, a, x, beta, y, after);
    }
    GemvShape shape = GemvShape.of(context, rows, a.columns(), a.layout().transposed(), true);
    if (shape.parts() == 1) {
      return launch(context, shape, alpha, a, x, beta, y, after);
    }
    return context.enqueue(
        scratch -> {
          int parts = shape.parts();
          DeviceArray<float[]> sums = scratch.take(Element.FLOAT, parts * rows);
          launch(context, shape, 1, a, x, 0, new Vector<>("sums", sums, rows, 1), after);
          return launch(
              context,
              GemvShape.of(context, rows, parts, true, false),
              alpha,
              new Matrix<>("sums", sums, MatrixLayout.of(parts, rows).transpose()),
              new Vector<>("ones", scratch.take(Element.FLOAT, 0), parts, 0),
              beta,
              y);
        });
  }

  /** Cuts a row or a column so long that a step past its end would overflow. */
  private static Event inHalves(
      Context context,
      float alpha,
      Matrix<float[]> a,
      Vector<float[]> x,
      float beta,
      Vector<float[]> y,
      Event[] after) {
    int length = Math.max(a.rows(), a.columns());
    Event[] earlier = after;
    for (int from = 0, to = length / 2; from < length; from = to, to = length) {
      Event half =
          a.rows() == length
              ? start(context, alpha, a.rows(from, to), x, beta, y.part(from, to), earlier)
              : start(
                  context,
                  alpha,
                  a.transpose().rows(from, to).transpose(),
                  x.part(from, to),
                  from == 0 ? beta : 1,
                  y,
                  earlier);
      earlier = new Event[] {half};
    }
    return earlier[0];
  }

  private static Event launch(
      Context context,
      GemvShape shape,
      float alpha,
      Matrix<float[]> a,
      Vector<float[]> x,
      float beta,
      Vector<float[]> y,
      Event... after) {
    var kernels = new FloatGemvLauncher(context.device()).on(context.queue());
    var product =
        new Product(
            a.rows(),
            a.columns(),
            a.rowStride(),
            a.columnStride(),
            shape.blockRows(),
            shape.blocks(),
            shape.partColumns(),
            x.first(),
            x.stride(),
            y.first(),
            y.stride(),
            alpha,
            beta);
    boolean transposed = a.layout().transposed();
    int lanes =
        transposed || shape.parts() > 1
            ? 0
            : GemvShape.shortRowLanes(context, a.rows(), a.columns());
    if (lanes > 0) {

      Range range = Sizes.groups(Sizes.divideUp(a.rows(), GROUP / lanes * TEAM_ROWS), GROUP);
      return kernels.shortRowsAsync(range, lanes, product, a.array(), x.array(), y.array(), after);
    }
    if (context.gpu()) {
      Range range = Sizes.groups(shape.tasks(), GROUP);
      return kernels.teamsAsync(range, product, transposed, a.array(), x.array(), y.array(), after);
    }
    Range range = Sizes.chunks(shape.tasks());
    return transposed
        ? kernels.byColumnsAsync(range, product, a.array(), x.array(), y.array(), after)
        : kernels.byRowsAsync(range, product, a.array(), x.array(), y.array(), after);
  }

  @Kernel(math = MathMode.FAST)
  static void scale(@Index int i, float beta, float[] y, int stride) {
    y[i * stride] = beta == 0 ? 0 : beta * y[i * stride];
  }

  /** A team of items for each row. Neighbouring items read neighbouring elements either way. */
  @Kernel(group = GROUP, math = MathMode.FAST)
  static void teams(
      WorkItem item,
      @Local(GROUP) float[] shared,
      Product p,
      boolean transposed,
      float[] a,
      float[] x,
      float[] y) {
    int self = item.localId(0);
    int part = item.groupId(0) / p.blocks;
    int lanes = GROUP / p.blockRows;
    int lane = transposed ? self / p.blockRows : self % lanes;
    int row =
        item.groupId(0) % p.blocks * p.blockRows + (transposed ? self % p.blockRows : self / lanes);
    float sum = row < p.rows ? rowSum(p, a, x, row, part, lane, lanes) : 0;
    sum = FloatSums.ofTeam(item, shared, sum, lanes, transposed ? p.blockRows : 1);
    if (lane == 0 && row < p.rows) {
      store(p, y, row, part, sum);
    }
  }

  /** Each load of x serves several rows, whose loads are in flight together. */
  @Kernel(group = GROUP, subgroup = 32, math = MathMode.FAST)
  static void shortRows(
      WorkItem item, @Specialize int lanes, Product p, float[] a, float[] x, float[] y) {
    int teams = GROUP / lanes;
    int lane = item.localId(0) % lanes;
    int first = item.groupId(0) * teams * TEAM_ROWS + item.localId(0) / lanes;
    float[] sums = new float[TEAM_ROWS];
    for (@Unroll(4) int column = lane; column < p.columns; column += lanes) {
      float weight = x[p.xFirst + column * p.xStride];
      for (int i = 0; i < TEAM_ROWS; i++) {
        // Past the end it sums the last row again, since a branch would hold up the next load.
        sums[i] += a[Math.min(first + i * teams, p.rows - 1) * p.rowStride + column] * weight;
      }
    }
    Subgroup subgroup = item.subgroup();
    for (int gap = lanes / 2; gap > 0; gap /= 2) {
      for (int i = 0; i < TEAM_ROWS; i++) {
        sums[i] += subgroup.shuffle(sums[i], subgroup.lane() ^ gap);
      }
    }
    for (int i = 0; i < TEAM_ROWS; i++) {
      int row = first + i * teams;
      if (lane == 0 && row < p.rows) {
        store(p, y, row, 0, sums[i]);
      }
    }
  }

  @Kernel(math = MathMode.FAST)
  static void byRows(@Index int task, Product p, float[] a, float[] x, float[] y) {
    int part = task / p.blocks;
    int first = task % p.blocks * p.blockRows;
    int from = part * p.partColumns;
    int to = Sizes.end(from, p.partColumns, p.columns);
    for (int row = first; row < Sizes.end(first, p.blockRows, p.rows); row++) {
      int start = row * p.rowStride;
      store(p, y, row, part, FloatSums.contiguous(from, to, i -> a[start + i] * weight(p, x, i)));
    }
  }

  @Kernel(math = MathMode.FAST)
  static void byColumns(@Index int task, Product p, float[] a, float[] x, float[] y) {
    int part = task / p.blocks;
    int first = task % p.blocks * GemvShape.CPU_ROWS;
    int end = Sizes.end(first, GemvShape.CPU_ROWS, p.rows);
    float[] sums = new float[GemvShape.CPU_ROWS];
    int from = part * p.partColumns;
    for (int column = from; column < Sizes.end(from, p.partColumns, p.columns); column++) {
      float weight = weight(p, x, column);
      for (int row = first; row < end; row++) {
        sums[slot(row, first)] += a[column * p.columnStride + row] * weight;
      }
    }
    for (int row = first; row < end; row++) {
      store(p, y, row, part, sums[slot(row, first)]);
    }
  }

  /** The mask changes nothing, but lets the compiler prove the index. */
  private static int slot(int row, int first) {
    return (row - first) & (GemvShape.CPU_ROWS - 1);
  }

  private static float rowSum(
      Product p, float[] a, float[] x, int row, int part, int lane, int lanes) {
    int from = part * p.partColumns;
    return FloatSums.spaced(
        from + lane,
        Sizes.end(from, p.partColumns, p.columns),
        lanes,
        column -> a[row * p.rowStride + column * p.columnStride] * weight(p, x, column));
  }

  /** An empty x stands for ones. */
  private static float weight(Product p, float[] x, int column) {
    int at = p.xFirst + column * p.xStride;
    return at >= 0 && at < x.length ? x[at] : 1;
  }

  private static void store(Product p, float[] y, int row, int part, float sum) {
    FloatSums.update(y, p.yFirst + row * p.yStride + part * p.rows, p.alpha * sum, p.beta);
  }
}
