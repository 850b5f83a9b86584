package dev.kiln.kernels.gemm;

import dev.kiln.DeviceArray;
import dev.kiln.kernels.MatrixLayout;

/**
 * The matrices of one operand of a batch.
 *
 * @param array starts with the first of them
 * @param step the distance from one to the next
 */
public record Stack<A>(DeviceArray<A> array, MatrixLayout layout, int step) {
  Stack<A> transpose() {
    return new Stack<>(array, layout.transpose(), step);
  }

  /** One without elements needs no room, wherever its rows would be. */
  TileJob.Place place() {
    MatrixLayout stored = layout.transposed() ? layout.transpose() : layout;
    return stored.extent() == 0
        ? new TileJob.Place(0, 0, 0, 0)
        : new TileJob.Place(stored.rows(), stored.columns(), stored.leading(), step);
  }
}
