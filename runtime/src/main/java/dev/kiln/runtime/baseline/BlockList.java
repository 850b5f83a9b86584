package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/** The blocks of some arrays. There may be very many, so each is made by the thread that asks. */
final class BlockList extends AbstractList<Run.Piece> {
  private final Run.Piece[] arrays;
  private final int perBlock;

  /** The number of each array's first block, and then of all. */
  private final int[] firsts;

  BlockList(List<Run.Piece> all, ElementType type) {
    arrays = all.stream().filter(array -> array.length() > 0).toArray(Run.Piece[]::new);
    perBlock = Run.BLOCK_BYTES / type.size();
    firsts = new int[arrays.length + 1];
    for (int i = 0; i < arrays.length; i++) {
      firsts[i + 1] = firsts[i] + (arrays[i].length() - 1) / perBlock + 1;
    }
  }

  @Override
  public Run.Piece get(int index) {
    int found = Arrays.binarySearch(firsts, index);
    int i = found >= 0 ? found : -found - 2;
    int offset = (index - firsts[i]) * perBlock;
    return arrays[i].part(offset, Math.min(perBlock, arrays[i].length() - offset));
  }

  @Override
  public int size() {
    return firsts[arrays.length];
  }
}
