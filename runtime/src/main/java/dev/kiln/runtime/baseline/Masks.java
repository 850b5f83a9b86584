package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A bit for each element from a position on, which is set if the device has changed it. */
final class Masks {
  /** For elements that were all written. */
  static final Masks ALL = new Masks(null, 0);

  private final long @Nullable [] words;
  private final int from;

  Masks(long @Nullable [] words, int from) {
    this.words = words;
    this.from = from;
  }

  /** Whether the bits of some elements are all set, or all clear. */
  boolean areAll(boolean set, int position, int count) {
    for (int left = count; left > 0; left -= Long.SIZE) {
      if (at(position + count - left, left) != (set ? lowest(left) : 0)) {
        return false;
      }
    }
    return true;
  }

  /** Stores the changed elements of a block, given the device's bytes for all of it. */
  void store(ElementType type, Run.Piece block, ByteBuffer bytes) {
    int count = block.length();
    if (words == null || areAll(true, block.position(), count)) {
      type.get(bytes, 0, block.array(), block.index(), count);
    } else if (!areAll(false, block.position(), count)) {
      Object now = Blocks.unpacked(type, bytes, 2);
      for (int i = 0; i < count; i += Long.SIZE) {
        Merger.store(at(block.position() + i, count - i), now, i, block.array(), block.index() + i);
      }
    }
  }

  /** The bits of some elements, or of the first 64 of them. */
  private long at(int position, int count) {
    if (words == null) {
      return lowest(count);
    }
    int bit = position - from;
    int word = bit >> 6;
    // Both shifts are modulo 64, and the second leaves nothing if the first is 0.
    long next = word + 1 < words.length ? words[word + 1] << 1 << ~bit : 0;
    return (words[word] >>> bit | next) & lowest(count);
  }

  private static long lowest(int count) {
    return -1L >>> Math.max(0, Long.SIZE - count);
  }
}
