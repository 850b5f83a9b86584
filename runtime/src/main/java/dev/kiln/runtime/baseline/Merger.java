package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Struct;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Stores in a Java array the elements that the device has changed, unless the host has changed them
 * too. It stores no other, because a thread may be writing that just now.
 *
 * <p>Which elements changed depends on data, so a branch for each would often be mispredicted.
 * Primitives are therefore compared by their bytes, which gives a mask for 64 at a time.
 */
public final class Merger {

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);

  /** The shift of a mask whose bits are in the order of its elements. */
  private static final int IN_ORDER = 6;

  private final ElementType type;

  /** The logarithm of an element's bits. */
  private final int shift;

  /** The top bit of each element in a word. */
  private final long tops;

  public Merger(ElementType type) {
    this.type = type;
    shift = Integer.numberOfTrailingZeros(Byte.SIZE * type.size());
    long bits = Long.MIN_VALUE;
    for (int width = 1 << shift; width < Long.SIZE; width *= 2) {
      bits |= bits >>> width;
    }
    tops = bits;
  }

  /** Merges part of an array with copies of it from before and after, which start at o and n. */
  public void merge(Run.Piece part, Object before, int o, Object after, int n) {
    if (before instanceof Object[] old) {
      mergeObjects(part, old, o, (Object[]) after, n);
      return;
    }
    int perBlock = Run.BLOCK_BYTES / type.size();
    for (int at = 0, count; at < part.length(); at += count) {
      count = Math.min(perBlock, part.length() - at);
      byte[] old = bytes(0, before, o + at, count);
      byte[] host = bytes(1, part.array(), part.index() + at, count);
      boolean hostWrote = !Arrays.equals(old, 0, count * type.size(), host, 0, count * type.size());
      byte[] now = bytes(2, after, n + at, count);
      for (int i = 0; i < count; i += Long.SIZE) {
        long mask = changed(old, now, i) & ~(hostWrote ? changed(old, host, i) : 0);
        store(mask, shift, after, n + at + i, part.array(), part.index() + at + i);
      }
    }
  }

  /** Stores those elements of a block whose bits are set, from a bit of the masks on. */
  void storeMarked(Run.Piece block, Object after, long[] masks, int start) {
    for (int i = 0; i < block.length(); i += Long.SIZE) {
      int word = (start + i) >> 6;
      // Both shifts are modulo 64, and the second leaves nothing if the first is 0.
      long mask =
          masks[word] >>> start | (word + 1 < masks.length ? masks[word + 1] << 1 << ~start : 0);
      mask &= -1L >>> Math.max(0, i + Long.SIZE - block.length());
      store(mask, IN_ORDER, after, i, block.array(), block.index() + i);
    }
  }

  /** Zeros follow the elements, up to a multiple of 64 of them. */
  private byte[] bytes(int slot, Object array, int from, int count) {
    byte[] bytes = Blocks.packed(type, array, from, count, slot).array();
    Arrays.fill(bytes, count * type.size(), (count + 63 & -64) * type.size(), (byte) 0);
    return bytes;
  }

  /** A bit for each of 64 elements that differs. {@link #first} tells which is which. */
  private long changed(byte[] a, byte[] b, int element) {
    int start = element * type.size();
    long low = ~tops;
    long mask = 0;
    for (int word = 0; word < 1 << shift; word++) {
      int at = start + word * Long.BYTES;
      long differing = (long) WORDS.get(a, at) ^ (long) WORDS.get(b, at);
      mask = mask >>> 1 | (((differing & low) + low | differing) & ~low);
    }
    return mask;
  }

  /** The element for the lowest bit of a mask that was made from elements of 2^shift bits. */
  private static int first(long mask, int shift) {
    int bit = Long.numberOfTrailingZeros(mask);
    return (bit << (6 - shift) | bit >>> shift) & 63;
  }

  private static void store(long all, int shift, Object after, int n, Object array, int h) {
    if (all == -1) {
      System.arraycopy(after, n, array, h, Long.SIZE);
    } else if (array instanceof float[] host && after instanceof float[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof int[] host && after instanceof int[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof double[] host && after instanceof double[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof long[] host && after instanceof long[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof short[] host && after instanceof short[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof char[] host && after instanceof char[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof byte[] host && after instanceof byte[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    } else if (array instanceof boolean[] host && after instanceof boolean[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + first(mask, shift)] = now[n + first(mask, shift)];
      }
    }
  }

  /**
   * Hand-written C turns every null into a record of zeros. When two threads' launches do that to
   * one array, such a record gives way to any other.
   */
  @SuppressWarnings("ReferenceEquality") // An element that nobody wrote is the same object.
  private void mergeObjects(Run.Piece part, Object[] old, int o, Object[] now, int n) {
    var host = (Object[]) part.array();
    for (int i = 0, h = part.index(); i < part.length(); i++, h++) {
      if (now[n + i] != old[o + i]
          && !OBJECTS.compareAndSet(host, h, old[o + i], now[n + i])
          && old[o + i] == null
          && !isZeros(now[n + i])
          && isZeros(host[h])) {
        host[h] = now[n + i];
      }
    }
  }

  private static boolean isZeros(Object element) {
    if (!(element instanceof Record)) {
      return false;
    }
    byte[] bytes = Struct.of(element.getClass()).bytes(element);
    return Arrays.equals(bytes, new byte[bytes.length]);
  }
}
