package dev.kiln.kernels.gemm;

import dev.kiln.Device;
import dev.kiln.kernels.base.Sizes;
import java.util.List;
import java.util.Optional;

/**
 * How a group computes a tile of a product.
 *
 * @param depth how much of the product's depth it takes at a time
 * @param ownRows the rows that an item computes
 * @param speed the share of a GPU's peak that the planner expects of it. These are estimates from
 *     timings on an H200, and rough for the thin shapes, which memory bounds.
 */
record Tiling(int rows, int columns, int depth, int ownRows, int ownColumns, double speed) {
  static final List<Tiling> ALL =
      List.of(
          new Tiling(128, 128, 8, 16, 8, 0.74),
          new Tiling(128, 128, 8, 8, 8, 0.62),
          new Tiling(128, 64, 16, 8, 4, 0.6),
          new Tiling(64, 64, 16, 4, 4, 0.56),
          new Tiling(128, 32, 16, 8, 4, 0.52),
          new Tiling(32, 128, 16, 4, 8, 0.52),
          new Tiling(128, 8, 16, 4, 4, 0.2),
          new Tiling(8, 128, 16, 4, 4, 0.2));

  int items() {
    return rows / ownRows * (columns / ownColumns);
  }

  /** The elements of local memory for two panels of that many lines. */
  int panels(int lines) {
    return 2 * depth * (lines + FloatPanels.PADDING);
  }

  long tiles(int m, int n) {
    return (long) Sizes.divideUp(m, rows) * Sizes.divideUp(n, columns);
  }

  /** This, or the same with less depth, if a device has the registers and the local memory. */
  Optional<Tiling> on(Device device, int elementBytes) {
    int registerBytes = device.vendor().startsWith("NVIDIA") ? 512 : 256;
    if (ownRows * ownColumns * elementBytes > registerBytes) {
      return Optional.empty();
    } else if ((panels(rows) + panels(columns)) * (long) elementBytes < device.localMemory()) {
      return Optional.of(this);
    }
    return depth == 8
        ? Optional.empty()
        : new Tiling(rows, columns, 8, ownRows, ownColumns, 0.9 * speed).on(device, elementBytes);
  }
}
