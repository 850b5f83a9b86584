package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.gemm.FloatGemm;

// Twins: double
/** The routines on {@code float}. */
public class FloatRoutines implements Routines<float[]> {
  @Override
  public Event axpy(
      Context context, double alpha, Vector<float[]> x, Vector<float[]> y, Event[] after) {
    float a = narrow(alpha);
    Range range = Range.of(a == 0 ? 0 : x.size());
    FloatVectorsLauncher kernels = vectors(context);
    return x.stride() == 1 && y.stride() == 1
        ? kernels.axpyAsync(range, a, x.array(), y.array(), after)
        : kernels.axpyStridedAsync(
            range, a, x.array(), x.first(), x.stride(), y.array(), y.first(), y.stride(), after);
  }

  @Override
  public Event scal(Context context, double alpha, Vector<float[]> x, Event[] after) {
    Range range = Range.of(x.size());
    FloatVectorsLauncher kernels = vectors(context);
    return x.stride() == 1
        ? kernels.scalAsync(range, narrow(alpha), x.array(), after)
        : kernels.scalStridedAsync(range, narrow(alpha), x.array(), x.leading(), after);
  }

  @Override
  public Event rot(
      Context context, double c, double s, Vector<float[]> x, Vector<float[]> y, Event[] after) {
    return vectors(context)
        .rotAsync(
            Range.of(x.size()),
            narrow(c),
            narrow(s),
            x.array(),
            x.first(),
            x.stride(),
            y.array(),
            y.first(),
            y.stride(),
            after);
  }

  @Override
  public Event dot(
      Context context,
      Vector<float[]> x,
      Vector<float[]> y,
      DeviceArray<float[]> result,
      Event[] after) {
    Range range = Range.of(x.size());
    FloatVectorsLauncher kernels = vectors(context);
    return x.stride() == 1 && y.stride() == 1
        ? kernels.dotAsync(range, x.array(), y.array(), result, after)
        : kernels.dotStridedAsync(
            range,
            x.array(),
            x.first(),
            x.stride(),
            y.array(),
            y.first(),
            y.stride(),
            result,
            after);
  }

  @Override
  public Event nrm2(
      Context context, Vector<float[]> x, DeviceArray<float[]> result, Event[] after) {
    return FloatNorm.start(context, x, result, after);
  }

  @Override
  public Event gemv(
      Context context,
      double alpha,
      Matrix<float[]> a,
      Vector<float[]> x,
      double beta,
      Vector<float[]> y,
      Event[] after) {
    return FloatGemv.start(context, narrow(alpha), a, x, narrow(beta), y, after);
  }

  @Override
  public Event gemm(
      Context context,
      double alpha,
      Matrix<float[]> a,
      Matrix<float[]> b,
      double beta,
      Matrix<float[]> c,
      Event[] after) {
    if (c.columns() == 1) {
      Vector<float[]> x = Vector.of(context, b.array(), b.layout().column(0), "b");
      Vector<float[]> y = Vector.of(context, c.array(), c.layout().column(0), "c");
      return gemv(context, alpha, a, x, beta, y, after);
    } else if (c.rows() == 1) {
      return gemm(context, alpha, b.transpose(), a.transpose(), beta, c.transpose(), after);
    }
    return FloatGemm.start(
        context,
        narrow(alpha),
        a.array(),
        a.layout(),
        b.array(),
        b.layout(),
        narrow(beta),
        c.array(),
        c.layout(),
        after);
  }

  @Override
  public Event copy(Context context, Matrix<float[]> from, Matrix<float[]> to, Event[] after) {
    return FloatCopy.start(context, from, to, after);
  }

  @Override
  public Event spmv(
      Context context,
      double alpha,
      Sparse<float[]> a,
      DeviceArray<float[]> x,
      double beta,
      DeviceArray<float[]> y,
      Event[] after) {
    return FloatSpmv.start(context, narrow(alpha), a, x, narrow(beta), y, after);
  }

  private static FloatVectorsLauncher vectors(Context context) {
    return new FloatVectorsLauncher(context.device()).on(context.queue());
  }

  @SuppressWarnings("cast") // In one twin it does nothing.
  private static float narrow(double scalar) {
    return (float) scalar;
  }
}
