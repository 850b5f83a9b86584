package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import dev.kiln.kernels.base.Scratch;

/**
 * Moves operands that interleave with a call's output, such as another block of its matrix, to
 * scratch memory. Left in place they would cost a launch its proofs, and JTP could not run it.
 */
public final class Separation<A> {
  private final Context context;
  private final Routines<A> routines;
  private final Element<A> element;
  private final Scratch scratch;
  private final Operand output;
  private final Event[] after;

  /** Serves one call, whose launches wait for some events. */
  public Separation(
      Context context,
      Routines<A> routines,
      Element<A> element,
      Scratch scratch,
      Operand output,
      Event[] after) {
    this.context = context;
    this.routines = routines;
    this.element = element;
    this.scratch = scratch;
    this.output = output;
    this.after = after;
  }

  /** The matrix itself, or a copy without gaps. */
  public Matrix<A> of(Matrix<A> matrix) {
    if (!matrix.array().overlaps(output.array())) {
      return matrix;
    }
    MatrixLayout layout = Matrix.atStart(matrix.layout(), matrix.width());
    var copy = new Matrix<>(matrix.name(), scratch.take(element, layout.extent()), layout);
    routines.copy(context, matrix, copy, after);
    return copy;
  }

  /** The vector itself, or a copy without gaps. */
  public Vector<A> of(Vector<A> vector) {
    if (!vector.array().overlaps(output.array())) {
      return vector;
    }
    DeviceArray<A> copy = of(column(vector)).array();
    return new Vector<>(vector.name(), copy, vector.size(), Integer.signum(vector.stride()));
  }

  /** If a launch has written a copy of a vector, writes that back. Returns the last launch. */
  public Event restore(Vector<A> copy, Vector<A> vector, Event written) {
    return copy.equals(vector)
        ? written
        : routines.copy(context, column(copy), column(vector), after);
  }

  /** The distinct elements of a vector, in the order of memory. */
  private Matrix<A> column(Vector<A> vector) {
    int rows = vector.stride() == 0 ? 1 : vector.size();
    return new Matrix<>(
        vector.name(), vector.array(), MatrixLayout.of(rows, 1, 0, vector.leading()));
  }
}
