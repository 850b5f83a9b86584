package dev.kiln.kernels.gemm;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.kernels.base.Sizes;

/**
 * How a GPU shares out a product.
 *
 * @param span the part of the depth that one group takes. Cutting the depth keeps a device busy
 *     when the product has few tiles.
 */
record GemmPlan(Tiling tiling, int span) {
  /** The work-items that keep one compute unit busy. */
  private static final int BUSY = 256;

  private static final int LARGEST_SIDE = 128;

  /** Strips need more builds, and their cost is known only roughly. */
  private static final double STRIP_MARGIN = 1.04;

  // Costs are in multiply-adds of one compute unit.
  private static final int TILE_DEPTH = 48;
  private static final double JOIN_LAUNCH = 1e6;
  private static final double JOIN_ELEMENT = 0.6;

  /** The plan that a simple model expects to be the fastest. */
  static GemmPlan of(Device device, int elementBytes, int m, int n, int k) {
    // The products of the spans take no more memory than the two factors.
    long mostSpans = Math.min((long) k * ((long) m + n), Integer.MAX_VALUE) / (m * (n + 3L));
    GemmPlan best = null;
    double least = Double.POSITIVE_INFINITY;
    for (Tiling shape : Tiling.ALL) {
      Tiling tiling = shape.on(device, elementBytes).orElse(null);
      for (int spans = 1;
          tiling != null && (spans == 1 || spans <= Math.min(mostSpans, k / TILE_DEPTH));
          spans *= 2) {
        var plan =
            new GemmPlan(
                tiling, Sizes.divideUp(Sizes.divideUp(k, spans), tiling.depth()) * tiling.depth());
        double cost = plan.cost(device.computeUnits(), m, n, k);
        if (cost < least) {
          best = plan;
          least = cost;
        }
      }
    }
    if (best == null) {
      throw new KilnException(device.name() + " has too little local memory for gemm");
    }
    return best;
  }

  /**
   * Whether a product is faster in three parts: a block of whole tiles, and the strips below and
   * beside it. A few lines more can otherwise cost a whole round of tiles.
   */
  static boolean gainsFromStrips(Device device, int elementBytes, int m, int n, int k) {
    int rows = whole(m);
    int columns = whole(n);
    if (rows == 0 || columns == 0 || (rows == m && columns == n)) {
      return false;
    }
    double parts =
        least(device, elementBytes, rows, columns, k)
            + least(device, elementBytes, m - rows, n, k)
            + least(device, elementBytes, rows, n - columns, k);
    return STRIP_MARGIN * parts < least(device, elementBytes, m, n, k);
  }

  /** The most lines that fill whole tiles of any shape. */
  static int whole(int lines) {
    return lines / LARGEST_SIDE * LARGEST_SIDE;
  }

  private static double least(Device device, int elementBytes, int m, int n, int k) {
    return m == 0 || n == 0
        ? 0
        : JOIN_LAUNCH + of(device, elementBytes, m, n, k).cost(device.computeUnits(), m, n, k);
  }

  int spans(int k) {
    return Sizes.divideUp(k, span);
  }

  private double cost(int units, int m, int n, int k) {
    double rounds = Math.ceil((double) tiling.tiles(m, n) * spans(k) / units);
    double busyRounds = Math.max(rounds, (double) BUSY / tiling.items());
    double tile =
        (double) tiling.rows() * tiling.columns() * (span + (double) TILE_DEPTH) / tiling.speed();
    return busyRounds * tile + (spans(k) > 1 ? JOIN_LAUNCH + JOIN_ELEMENT * m * n * spans(k) : 0);
  }
}
