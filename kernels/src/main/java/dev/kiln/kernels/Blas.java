package dev.kiln.kernels;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.HostCall;
import dev.kiln.kernels.blas.FloatRoutines;
import dev.kiln.kernels.blas.Matrix;
import dev.kiln.kernels.blas.Operand;
import dev.kiln.kernels.blas.Routines;
import dev.kiln.kernels.blas.Separation;
import dev.kiln.kernels.blas.TensorRoutines;
import dev.kiln.kernels.blas.Vector;
import java.util.function.Function;

/**
 * Linear algebra on vectors, and on dense and sparse matrices.
 *
 * <p>An array is followed by its {@link VectorLayout} or {@link MatrixLayout}; in the short forms,
 * vectors are whole arrays and matrices are row-major without gaps. Scalars are rounded to the
 * element type. Where {@code beta} is 0 the output is not read, and where {@code alpha} is 0 the
 * inputs that it multiplies are not, so NaNs in them do no harm; {@code scal} always multiplies.
 *
 * <p>Operands may be parts of one array, but an output that shares an element with another operand
 * is refused with an {@link IllegalArgumentException}, as are sizes that do not fit.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public final class Blas<A> implements AutoCloseable {
  private final Context context;
  private final Element<A> element;
  private final Routines<A> routines;

  private Blas(Context context, Element<A> element, Routines<A> routines) {
    this.context = context;
    this.element = element;
    this.routines = routines;
  }

  /** The routines in single precision. */
  public static Blas<float[]> ofFloat(Device device) {
    return new Blas<>(Context.of(device), Element.FLOAT, new FloatRoutines());
  }

  /** The routines in double precision, which the device must have. */
  public static Blas<double[]> ofDouble(Device device) {
    return new Blas<>(Context.of(device), Element.DOUBLE, new TensorRoutines());
  }

  /** The same on another queue of the device. It shares the scratch, and needs no closing. */
  public Blas<A> on(CommandQueue queue) {
    return new Blas<>(context.on(queue), element, routines);
  }

  /** {@code y += alpha * x}. The two may be the same vector. */
  public void axpy(double alpha, A x, A y) {
    axpy(alpha, x, whole(x, "x"), y, whole(y, "y"));
  }

  /** {@code y += alpha * x}. The two may be the same vector. */
  public void axpy(double alpha, A x, VectorLayout xLayout, A y, VectorLayout yLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          axpyAsync(
              alpha, call.in(x, "x"), xLayout, call.inOut(y, "y", () -> yLayout.parts()), yLayout));
    }
  }

  /** Starts {@code y += alpha * x}. */
  public Event axpyAsync(double alpha, DeviceArray<A> x, DeviceArray<A> y, Event... after) {
    return axpyAsync(alpha, x, whole(x, "x"), y, whole(y, "y"), after);
  }

  /** Starts {@code y += alpha * x}. */
  public Event axpyAsync(
      double alpha,
      DeviceArray<A> x,
      VectorLayout xLayout,
      DeviceArray<A> y,
      VectorLayout yLayout,
      Event... after) {
    Vector<A> in = Vector.of(context, x, xLayout, "x");
    Vector<A> out = Vector.of(context, y, yLayout, "y").sized(in.size(), "x has").written();
    if (out.coincides(in)) {
      return routines.axpy(context, alpha, out, out, after);
    }
    out.checkApart(in);
    return writing(out, after, apart -> routines.axpy(context, alpha, apart.of(in), out, after));
  }

  /** {@code x *= alpha}. */
  public void scal(double alpha, A x) {
    scal(alpha, x, whole(x, "x"));
  }

  /** {@code x *= alpha}. */
  public void scal(double alpha, A x, VectorLayout layout) {
    try (HostCall call = context.hostCall()) {
      call.finish(scalAsync(alpha, call.inOut(x, "x", () -> layout.parts()), layout));
    }
  }

  /** Starts {@code x *= alpha}. */
  public Event scalAsync(double alpha, DeviceArray<A> x, Event... after) {
    return scalAsync(alpha, x, whole(x, "x"), after);
  }

  /** Starts {@code x *= alpha}. */
  public Event scalAsync(double alpha, DeviceArray<A> x, VectorLayout layout, Event... after) {
    return routines.scal(context, alpha, Vector.of(context, x, layout, "x").written(), after);
  }

  /** A plane rotation: each pair becomes {@code (c * x + s * y, c * y - s * x)}. */
  public void rot(double c, double s, A x, A y) {
    rot(c, s, x, whole(x, "x"), y, whole(y, "y"));
  }

  /** A plane rotation: each pair becomes {@code (c * x + s * y, c * y - s * x)}. */
  public void rot(double c, double s, A x, VectorLayout xLayout, A y, VectorLayout yLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          rotAsync(
              c,
              s,
              call.inOut(x, "x", () -> xLayout.parts()),
              xLayout,
              call.inOut(y, "y", () -> yLayout.parts()),
              yLayout));
    }
  }

  /** Starts a plane rotation. */
  public Event rotAsync(double c, double s, DeviceArray<A> x, DeviceArray<A> y, Event... after) {
    return rotAsync(c, s, x, whole(x, "x"), y, whole(y, "y"), after);
  }

  /** Starts a plane rotation. */
  public Event rotAsync(
      double c,
      double s,
      DeviceArray<A> x,
      VectorLayout xLayout,
      DeviceArray<A> y,
      VectorLayout yLayout,
      Event... after) {
    Vector<A> first = Vector.of(context, x, xLayout, "x").written();
    Vector<A> second = Vector.of(context, y, yLayout, "y").sized(first.size(), "x has").written();
    second.checkApart(first);
    return writing(
        first,
        after,
        apart -> {
          Vector<A> other = apart.of(second);
          return apart.restore(other, second, routines.rot(context, c, s, first, other, after));
        });
  }

  /** The dot product, summed in the element type. */
  public double dot(A x, A y) {
    return dot(x, whole(x, "x"), y, whole(y, "y"));
  }

  /** The dot product, summed in the element type. */
  public double dot(A x, VectorLayout xLayout, A y, VectorLayout yLayout) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(
              element,
              result -> dotAsync(call.in(x, "x"), xLayout, call.in(y, "y"), yLayout, result))
          .doubleValue();
    }
  }

  /** Starts a dot product, which goes to element 0 of {@code result}. */
  public Event dotAsync(DeviceArray<A> x, DeviceArray<A> y, DeviceArray<A> result, Event... after) {
    return dotAsync(x, whole(x, "x"), y, whole(y, "y"), result, after);
  }

  /** Starts a dot product, which goes to element 0 of {@code result}. */
  public Event dotAsync(
      DeviceArray<A> x,
      VectorLayout xLayout,
      DeviceArray<A> y,
      VectorLayout yLayout,
      DeviceArray<A> result,
      Event... after) {
    Vector<A> first = Vector.of(context, x, xLayout, "x");
    Vector<A> second = Vector.of(context, y, yLayout, "y").sized(first.size(), "x has");
    Vector<A> out = Vector.of(context, result, VectorLayout.of(1), "result");
    out.checkApart(first, second);
    out.discard();
    return writing(
        out,
        after,
        apart -> routines.dot(context, apart.of(first), apart.of(second), out.array(), after));
  }

  /** The Euclidean norm. No square overflows or underflows on the way. */
  public double nrm2(A x) {
    return nrm2(x, whole(x, "x"));
  }

  /** The Euclidean norm. No square overflows or underflows on the way. */
  public double nrm2(A x, VectorLayout layout) {
    try (HostCall call = context.hostCall()) {
      return call.scalar(element, result -> nrm2Async(call.in(x, "x"), layout, result))
          .doubleValue();
    }
  }

  /** Starts a Euclidean norm, which goes to element 0 of {@code result}. */
  public Event nrm2Async(DeviceArray<A> x, DeviceArray<A> result, Event... after) {
    return nrm2Async(x, whole(x, "x"), result, after);
  }

  /** Starts a Euclidean norm, which goes to element 0 of {@code result}. */
  public Event nrm2Async(
      DeviceArray<A> x, VectorLayout layout, DeviceArray<A> result, Event... after) {
    Vector<A> in = Vector.of(context, x, layout, "x");
    Vector<A> out = Vector.of(context, result, VectorLayout.of(1), "result");
    out.checkApart(in);
    out.discard();
    return routines.nrm2(context, in, out.array(), after);
  }

  /**
   * {@code y = a * x}, where {@code a} has a row for each element of y, and a column for each of x.
   */
  public void gemv(A a, A x, A y) {
    VectorLayout in = whole(x, "x");
    VectorLayout out = whole(y, "y");
    gemv(1, a, dense(a, out.size(), in.size(), "a"), x, in, 0, y, out);
  }

  /** {@code y = alpha * a * x + beta * y}. */
  public void gemv(
      double alpha,
      A a,
      MatrixLayout aLayout,
      A x,
      VectorLayout xLayout,
      double beta,
      A y,
      VectorLayout yLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          gemvAsync(
              alpha,
              call.in(a, "a"),
              aLayout,
              call.in(x, "x"),
              xLayout,
              beta,
              call.inOut(y, "y", () -> yLayout.parts()),
              yLayout));
    }
  }

  /** Starts {@code y = a * x}. */
  public Event gemvAsync(DeviceArray<A> a, DeviceArray<A> x, DeviceArray<A> y, Event... after) {
    VectorLayout in = whole(x, "x");
    VectorLayout out = whole(y, "y");
    return gemvAsync(1, a, dense(a, out.size(), in.size(), "a"), x, in, 0, y, out, after);
  }

  /** Starts {@code y = alpha * a * x + beta * y}. */
  public Event gemvAsync(
      double alpha,
      DeviceArray<A> a,
      MatrixLayout aLayout,
      DeviceArray<A> x,
      VectorLayout xLayout,
      double beta,
      DeviceArray<A> y,
      VectorLayout yLayout,
      Event... after) {
    Matrix<A> matrix = Matrix.of(context, a, aLayout, "a");
    Vector<A> in = Vector.of(context, x, xLayout, "x").sized(matrix.columns(), "a row of a has");
    Vector<A> out = Vector.of(context, y, yLayout, "y").sized(matrix.rows(), "a column of a has");
    out.written().checkApart(matrix, in);
    if (beta == 0) {
      out.discard();
    }
    return writing(
        out,
        after,
        apart -> routines.gemv(context, alpha, apart.of(matrix), apart.of(in), beta, out, after));
  }

  /** {@code c = a * b}, where a is m x k, b is k x n and c is m x n. */
  public void gemm(int m, int n, int k, A a, A b, A c) {
    try (HostCall call = context.hostCall()) {
      call.finish(gemmAsync(m, n, k, call.in(a, "a"), call.in(b, "b"), call.out(c, "c")));
    }
  }

  /** {@code c = alpha * a * b + beta * c}. */
  public void gemm(
      double alpha,
      A a,
      MatrixLayout aLayout,
      A b,
      MatrixLayout bLayout,
      double beta,
      A c,
      MatrixLayout cLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          gemmAsync(
              alpha,
              call.in(a, "a"),
              aLayout,
              call.in(b, "b"),
              bLayout,
              beta,
              call.inOut(c, "c", () -> cLayout.parts()),
              cLayout));
    }
  }

  /** Starts {@code c = a * b}, where a is m x k, b is k x n and c is m x n. */
  public Event gemmAsync(
      int m, int n, int k, DeviceArray<A> a, DeviceArray<A> b, DeviceArray<A> c, Event... after) {
    return gemmAsync(
        1, a, dense(a, m, k, "a"), b, dense(b, k, n, "b"), 0, c, dense(c, m, n, "c"), after);
  }

  /** Starts {@code c = alpha * a * b + beta * c}. */
  public Event gemmAsync(
      double alpha,
      DeviceArray<A> a,
      MatrixLayout aLayout,
      DeviceArray<A> b,
      MatrixLayout bLayout,
      double beta,
      DeviceArray<A> c,
      MatrixLayout cLayout,
      Event... after) {
    Matrix<A> left = Matrix.of(context, a, aLayout, "a");
    Matrix<A> right = Matrix.of(context, b, bLayout, "b");
    right.shaped(left.columns(), right.columns());
    Matrix<A> out = Matrix.of(context, c, cLayout, "c").shaped(left.rows(), right.columns());
    out.checkApart(left, right);
    if (beta == 0) {
      out.discard();
    }
    return writing(
        out,
        after,
        apart -> routines.gemm(context, alpha, apart.of(left), apart.of(right), beta, out, after));
  }

  /** Writes the transpose of {@code a}, which has these rows and columns, to {@code b}. */
  public void transpose(int rows, int columns, A a, A b) {
    try (HostCall call = context.hostCall()) {
      call.finish(transposeAsync(rows, columns, call.in(a, "a"), call.out(b, "b")));
    }
  }

  /** Writes the transpose of {@code a} to {@code b}. */
  public void transpose(A a, MatrixLayout aLayout, A b, MatrixLayout bLayout) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          transposeAsync(
              call.in(a, "a"), aLayout, call.inOut(b, "b", () -> bLayout.parts()), bLayout));
    }
  }

  /** Starts to write the transpose of {@code a}, which has these rows and columns, to {@code b}. */
  public Event transposeAsync(
      int rows, int columns, DeviceArray<A> a, DeviceArray<A> b, Event... after) {
    MatrixLayout in = dense(a, rows, columns, "a");
    return transposeAsync(a, in, b, dense(b, in.columns(), in.rows(), "b"), after);
  }

  /** Starts to write the transpose of {@code a} to {@code b}. */
  public Event transposeAsync(
      DeviceArray<A> a,
      MatrixLayout aLayout,
      DeviceArray<A> b,
      MatrixLayout bLayout,
      Event... after) {
    Matrix<A> in = Matrix.of(context, a, aLayout, "a").transpose();
    Matrix<A> out = Matrix.of(context, b, bLayout, "b").shaped(in.rows(), in.columns());
    out.checkApart(in);
    out.discard();
    return writing(out, after, apart -> routines.copy(context, apart.of(in), out, after));
  }

  /** {@code y = a * x} for a matrix in compressed sparse rows. */
  public void spmv(int[] rowStarts, int[] columns, A values, A x, A y) {
    spmv(1, rowStarts, columns, values, x, 0, y);
  }

  /**
   * {@code y = alpha * a * x + beta * y} for a matrix in compressed sparse rows. The entries of row
   * {@code r} are those from {@code rowStarts[r]} up to {@code rowStarts[r + 1]}, in any order.
   *
   * @param rowStarts one more than y has elements, rising from 0 to the number of entries
   * @param columns the column of each entry, which is an index of x
   * @param values the value of each entry
   * @throws ArrayIndexOutOfBoundsException if a column is outside x
   */
  public void spmv(double alpha, int[] rowStarts, int[] columns, A values, A x, double beta, A y) {
    try (HostCall call = context.hostCall()) {
      call.finish(
          spmvAsync(
              alpha,
              call.in(rowStarts, "rowStarts"),
              call.in(columns, "columns"),
              call.in(values, "values"),
              call.in(x, "x"),
              beta,
              call.inOut(y, "y")));
    }
  }

  /** Starts {@code y = a * x} for a matrix in compressed sparse rows. */
  public Event spmvAsync(
      DeviceArray<int[]> rowStarts,
      DeviceArray<int[]> columns,
      DeviceArray<A> values,
      DeviceArray<A> x,
      DeviceArray<A> y,
      Event... after) {
    return spmvAsync(1, rowStarts, columns, values, x, 0, y, after);
  }

  /**
   * Starts {@code y = alpha * a * x + beta * y} for a matrix in compressed sparse rows. The device
   * checks the row starts and the columns, so a bad one is a fault that the event throws.
   */
  public Event spmvAsync(
      double alpha,
      DeviceArray<int[]> rowStarts,
      DeviceArray<int[]> columns,
      DeviceArray<A> values,
      DeviceArray<A> x,
      double beta,
      DeviceArray<A> y,
      Event... after) {
    Checks.on(context, rowStarts, "rowStarts");
    Checks.on(context, columns, "columns");
    Checks.on(context, x, "x");
    Checks.exactly(rowStarts, Checks.on(context, y, "y") + 1L, "rowStarts");
    Checks.exactly(columns, Checks.on(context, values, "values"), "columns");
    Checks.apart(y, "y", x, "x");
    Checks.apart(y, "y", values, "values");
    if (beta == 0) {
      y.discard();
    }
    var a = new Routines.Sparse<>(rowStarts, columns, values);
    return routines.spmv(context, alpha, a, x, beta, y, after);
  }

  /** Frees the scratch memory once the work that uses it is done. Later calls are refused. */
  @Override
  public void close() {
    context.close();
  }

  private Event writing(Operand output, Event[] after, Function<Separation<A>, Event> launches) {
    return context.enqueue(
        scratch ->
            launches.apply(new Separation<>(context, routines, element, scratch, output, after)));
  }

  private static VectorLayout whole(Object array, String name) {
    return VectorLayout.of(Checks.length(array, name));
  }

  static MatrixLayout dense(Object array, int rows, int columns, String name) {
    MatrixLayout layout = MatrixLayout.of(rows, columns);
    Checks.exactly(array, layout.extent(), name);
    return layout;
  }
}
