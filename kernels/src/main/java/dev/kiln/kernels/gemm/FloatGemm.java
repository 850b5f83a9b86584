package dev.kiln.kernels.gemm;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Sizes;

// Twins: double
/** Chooses and starts the launches of {@link FloatGemmKernels}. */
public final class FloatGemm {
  private FloatGemm() {}

  /**
   * Starts {@code C = alpha A B + beta C}. The arguments have been checked, and no layout has an
   * offset.
   */
  public static Event start(
      Context context,
      float alpha,
      DeviceArray<float[]> a,
      MatrixLayout aLayout,
      DeviceArray<float[]> b,
      MatrixLayout bLayout,
      float beta,
      DeviceArray<float[]> c,
      MatrixLayout cLayout,
      Event... after) {
    if (cLayout.transposed()) {
      return start(
          context,
          alpha,
          b,
          bLayout.transpose(),
          a,
          aLayout.transpose(),
          beta,
          c,
          cLayout.transpose(),
          after);
    }
    FloatGemmKernelsLauncher kernels =
        new FloatGemmKernelsLauncher(context.device()).on(context.queue());
    var call = new Call(context, kernels, alpha, a, aLayout, b, bLayout.transpose());
    return call.into(beta, c, cLayout, after);
  }

  /** A product whose right factor is transposed, so that both have a row for each line. */
  private record Call(
      Context context,
      FloatGemmKernelsLauncher kernels,
      float alpha,
      DeviceArray<float[]> a,
      MatrixLayout left,
      DeviceArray<float[]> b,
      MatrixLayout right) {
    Event into(float beta, DeviceArray<float[]> c, MatrixLayout at, Event... after) {
      int k = left.columns();
      if (alpha == 0 || k == 0 || at.extent() == 0) {
        return context.enqueue(
            scratch -> join(scratch.take(Element.FLOAT, 0), 0, 0, beta, c, at, after));
      } else if (!context.gpu()) {
        return blocks(beta, c, at, after);
      } else if (GemmPlan.gainsFromStrips(
          context.device(), Float.BYTES, at.rows(), at.columns(), k)) {
        return inStrips(beta, c, at, after);
      }
      GemmPlan plan = GemmPlan.of(context.device(), Float.BYTES, at.rows(), at.columns(), k);
      int spans = plan.spans(k);
      if (spans == 1) {
        return context.enqueue(scratch -> tiles(plan, alpha, beta, c, at, after));
      }
      var part = MatrixLayout.of(at.rows(), at.columns(), 0, Sizes.divideUp(at.columns(), 4) * 4);
      return context.enqueue(
          scratch -> {
            DeviceArray<float[]> parts =
                scratch.take(Element.FLOAT, spans * part.rows() * part.leading());
            return join(
                parts, part.leading(), spans, beta, c, at, tiles(plan, 1, 0, parts, part, after));
          });
    }

    private Event inStrips(float beta, DeviceArray<float[]> c, MatrixLayout at, Event... after) {
      int rows = GemmPlan.whole(at.rows());
      int columns = GemmPlan.whole(at.columns());
      Event last = part(0, 0, rows, columns, beta, c, at, after);
      if (rows < at.rows()) {
        last = part(rows, 0, at.rows() - rows, at.columns(), beta, c, at, last);
      }
      return columns < at.columns()
          ? part(0, columns, rows, at.columns() - columns, beta, c, at, last)
          : last;
    }

    private Event part(
        int row,
        int column,
        int rows,
        int columns,
        float beta,
        DeviceArray<float[]> c,
        MatrixLayout at,
        Event... after) {
      int k = left.columns();
      return new Call(
              context,
              kernels,
              alpha,
              slice(a, left.block(row, 0, rows, k)),
              left.block(0, 0, rows, k),
              slice(b, right.block(column, 0, columns, k)),
              right.block(0, 0, columns, k))
          .into(
              beta,
              slice(c, at.block(row, column, rows, columns)),
              at.block(0, 0, rows, columns),
              after);
    }

    private static DeviceArray<float[]> slice(DeviceArray<float[]> array, MatrixLayout block) {
      return array.slice(block.offset(), block.extent() - block.offset());
    }

    private Event tiles(
        GemmPlan plan,
        float scale,
        float beta,
        DeviceArray<float[]> c,
        MatrixLayout at,
        Event... after) {
      Tiling t = plan.tiling();
      int k = left.columns();
      Range range =
          Range.of(Math.toIntExact(t.tiles(at.rows(), at.columns()) * t.items()), plan.spans(k))
              .withGroup(t.items(), 1);
      return kernels.tilesAsync(
          range,
          t.panels(t.rows()),
          t.panels(t.columns()),
          t.rows(),
          t.columns(),
          t.depth(),
          t.ownRows(),
          t.ownColumns(),
          !left.transposed(),
          isWide(left),
          !right.transposed(),
          isWide(right),
          isWide(at.transpose()),
          k,
          plan.span(),
          scale,
          a,
          new Factor(left.rows(), left.leading()),
          b,
          new Factor(right.rows(), right.leading()),
          beta,
          c,
          at.leading(),
          after);
    }

    private Event join(
        DeviceArray<float[]> parts,
        int leading,
        int spans,
        float beta,
        DeviceArray<float[]> c,
        MatrixLayout at,
        Event... after) {
      return kernels.joinAsync(
          Range.of(at.columns(), at.rows()),
          at.rows(),
          leading,
          spans,
          alpha,
          parts,
          beta,
          c,
          at.leading(),
          after);
    }

    private Event blocks(float beta, DeviceArray<float[]> c, MatrixLayout at, Event... after) {
      Range range =
          Range.of(
                  Sizes.divideUp(at.columns(), FloatGemmKernels.BLOCK_COLUMNS),
                  Sizes.divideUp(at.rows(), FloatGemmKernels.BLOCK_ROWS))
              .withGroup(1, 1);
      return context.enqueue(
          scratch ->
              kernels.blocksAsync(
                  range,
                  left.columns(),
                  alpha,
                  a,
                  strided(left),
                  left.row(0).stride(),
                  b,
                  strided(right),
                  right.row(0).stride(),
                  beta,
                  c,
                  at.leading(),
                  after));
    }

    /** Whether its runs of four are aligned, and none that crosses lines is cut short. */
    private static boolean isWide(MatrixLayout lines) {
      return (lines.leading() | (lines.transposed() ? lines.rows() : 0)) % 4 == 0;
    }

    /** A factor whose leading dimension is the distance between lines, however it is stored. */
    private static Factor strided(MatrixLayout lines) {
      return new Factor(lines.rows(), lines.column(0).stride());
    }
  }
}
