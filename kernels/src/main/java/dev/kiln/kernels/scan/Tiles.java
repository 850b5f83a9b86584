package dev.kiln.kernels.scan;

import dev.kiln.KernelCode;
import dev.kiln.Range;
import dev.kiln.Subgroup;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Sizes;

/** The pieces into which a scan cuts its input, and the launches that take one each. */
final class Tiles {
  static final int GROUP = 256;

  /** The runs of four neighbours that an item takes from a tile. */
  static final int QUADS = 4;

  static final int SIZE = GROUP * QUADS * 4;

  private Tiles() {}

  static int count(int length) {
    return Sizes.divideUp(length, SIZE);
  }

  /** A group for each tile on a GPU, else an item. */
  static Range range(Context context, int tiles) {
    return context.gpu() ? Sizes.groups(tiles, GROUP) : Sizes.chunks(tiles);
  }

  /** Where an item's first four elements lie in a tile. A subgroup's elements are contiguous. */
  @KernelCode
  static int first(Subgroup lanes) {
    return (lanes.id() * lanes.size() * QUADS + lanes.lane()) * 4;
  }
}
