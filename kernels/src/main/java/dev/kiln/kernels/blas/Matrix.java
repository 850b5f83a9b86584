package dev.kiln.kernels.blas;

import dev.kiln.DeviceArray;
import dev.kiln.kernels.MatrixLayout;
import dev.kiln.kernels.base.Checks;
import dev.kiln.kernels.base.Context;
import java.util.Objects;

/**
 * A matrix argument.
 *
 * @param array the shortest slice that holds it
 * @param layout its place in that slice, where its offset is 0
 */
public record Matrix<A>(String name, DeviceArray<A> array, MatrixLayout layout) implements Operand {
  /** Checks that an array holds a layout. */
  public static <A> Matrix<A> of(
      Context context, DeviceArray<A> array, MatrixLayout layout, String name) {
    Objects.requireNonNull(layout, () -> "The layout of " + name + " is null");
    Checks.on(context, array, name);
    int extent = layout.extent();
    Checks.atLeast(array, extent, name);
    return new Matrix<>(
        name,
        Operand.trim(array, Math.min(layout.offset(), extent), extent),
        atStart(layout, layout.leading()));
  }

  /** A layout of the same shape and storage order, with offset 0. */
  static MatrixLayout atStart(MatrixLayout layout, int leading) {
    return layout.transposed()
        ? atStart(layout.transpose(), leading).transpose()
        : MatrixLayout.of(layout.rows(), layout.columns(), 0, leading);
  }

  /** Checks the shape. */
  public Matrix<A> shaped(int rows, int columns) {
    Checks.require(
        rows() == rows && columns() == columns,
        "%s is %s x %s, and must be %s x %s",
        name,
        rows(),
        columns(),
        rows,
        columns);
    return this;
  }

  public Matrix<A> transpose() {
    return new Matrix<>(name, array, layout.transpose());
  }

  /** The rows from one up to another, of which there is at least one. */
  Matrix<A> rows(int from, int to) {
    MatrixLayout part = layout.block(from, 0, to - from, columns());
    return new Matrix<>(
        name, Operand.trim(array, part.offset(), part.extent()), atStart(part, leading()));
  }

  public int rows() {
    return layout.rows();
  }

  public int columns() {
    return layout.columns();
  }

  /** The distance from an element to the one below it. */
  public int rowStride() {
    return layout.transposed() ? 1 : leading();
  }

  /** The distance from an element to the one on its right. */
  public int columnStride() {
    return layout.transposed() ? leading() : 1;
  }

  @Override
  public int width() {
    return layout.transposed() ? rows() : columns();
  }

  @Override
  public int leading() {
    return layout.leading();
  }
}
