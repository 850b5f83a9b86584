package dev.kiln.kernels.gemm;

import dev.kiln.KernelCode;

/**
 * A batch of products {@code c = alpha * a * b + beta * c} as a kernel sees it.
 *
 * @param down the tiles in a column of c
 */
@KernelCode
record TileJob(int k, Place a, Place b, Place c, int down, int across) {
  /** Tiles that run at one time then lie in a square, and share their factors in the cache. */
  private static final int BAND = 16;

  /**
   * A stored matrix.
   *
   * @param step the distance to that of the next product
   */
  record Place(int rows, int columns, int leading, int step) {}

  int row(int tile) {
    return tile / across / BAND * BAND + inBand(tile) % height(tile);
  }

  int column(int tile) {
    return inBand(tile) / height(tile);
  }

  private int inBand(int tile) {
    return tile - tile / across / BAND * BAND * across;
  }

  private int height(int tile) {
    return Math.max(1, Math.min(BAND, down - tile / across / BAND * BAND));
  }
}
