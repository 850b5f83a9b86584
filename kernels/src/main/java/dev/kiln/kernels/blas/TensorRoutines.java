package dev.kiln.kernels.blas;

import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.gemm.Stack;
import dev.kiln.kernels.gemm.TileGemm;

/** The routines on {@code double}, with large products on tensor cores. */
public final class TensorRoutines extends DoubleRoutines {
  @Override
  public Event gemm(
      Context context,
      double alpha,
      Matrix<double[]> a,
      Matrix<double[]> b,
      double beta,
      Matrix<double[]> c,
      Event[] after) {
    var tiled = new TileGemm<>(context, 1, alpha, stack(a), stack(b), beta, stack(c));
    return tiled.fills(Double.BYTES)
        ? context.enqueue(scratch -> TileGemm.doubles(tiled, after))
        : super.gemm(context, alpha, a, b, beta, c, after);
  }

  private static Stack<double[]> stack(Matrix<double[]> matrix) {
    return new Stack<>(matrix.array(), matrix.layout(), 0);
  }
}
