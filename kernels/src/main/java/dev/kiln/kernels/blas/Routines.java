package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;

/** The routines for one element type. Each starts its launches and returns the last. */
public interface Routines<A> {
  Event axpy(Context context, double alpha, Vector<A> x, Vector<A> y, Event[] after);

  Event scal(Context context, double alpha, Vector<A> x, Event[] after);

  Event rot(Context context, double c, double s, Vector<A> x, Vector<A> y, Event[] after);

  Event dot(Context context, Vector<A> x, Vector<A> y, DeviceArray<A> result, Event[] after);

  Event nrm2(Context context, Vector<A> x, DeviceArray<A> result, Event[] after);

  Event gemv(
      Context context,
      double alpha,
      Matrix<A> a,
      Vector<A> x,
      double beta,
      Vector<A> y,
      Event[] after);

  Event gemm(
      Context context,
      double alpha,
      Matrix<A> a,
      Matrix<A> b,
      double beta,
      Matrix<A> c,
      Event[] after);

  /** Copies between matrices of one shape, which is a transposition if their layouts differ so. */
  Event copy(Context context, Matrix<A> from, Matrix<A> to, Event[] after);

  Event spmv(
      Context context,
      double alpha,
      Sparse<A> a,
      DeviceArray<A> x,
      double beta,
      DeviceArray<A> y,
      Event[] after);

  /** A matrix in compressed sparse rows, of which only the lengths have been checked. */
  record Sparse<A>(
      DeviceArray<int[]> rowStarts, DeviceArray<int[]> columns, DeviceArray<A> values) {}
}
