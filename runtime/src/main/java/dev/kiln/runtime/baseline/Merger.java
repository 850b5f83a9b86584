package dev.kiln.runtime.baseline;

import static java.lang.Long.numberOfTrailingZeros;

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

  private final ElementType type;

  /** The elements in a word. */
  private final int perWord;

  /** The top bit of each. */
  private final long tops;

  /** A product with it has those bits side by side at its top. */
  private final long gather;

  public Merger(ElementType type) {
    this.type = type;
    perWord = Long.BYTES / type.size();
    int width = Byte.SIZE * type.size();
    long bits = 0;
    long factor = 0;
    for (int i = 0; i < perWord; i++) {
      bits |= Long.MIN_VALUE >>> (i * width);
      factor |= 1L << (i * (width - 1));
    }
    tops = bits;
    gather = factor;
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
        store(mask, after, n + at + i, part.array(), part.index() + at + i);
      }
    }
  }

  /** Zeros follow the elements, up to a multiple of 64 of them. */
  private byte[] bytes(int slot, Object array, int from, int count) {
    byte[] bytes = Blocks.packed(type, array, from, count, slot).array();
    Arrays.fill(bytes, count * type.size(), (count + 63 & -64) * type.size(), (byte) 0);
    return bytes;
  }

  /** A bit for each of 64 elements that differs. */
  private long changed(byte[] a, byte[] b, int element) {
    int start = element * type.size();
    long low = ~tops;
    long mask = 0;
    for (int word = 0; word < Byte.SIZE * type.size(); word++) {
      int at = start + word * Long.BYTES;
      long differing = (long) WORDS.get(a, at) ^ (long) WORDS.get(b, at);
      long bits = ((differing & low) + low | differing) & tops;
      mask = (mask >>> perWord) | ((bits * gather) & (-1L << -perWord));
    }
    return mask;
  }

  /** Stores those of 64 elements whose bits are set. */
  static void store(long all, Object after, int n, Object array, int h) {
    if (all == -1) {
      System.arraycopy(after, n, array, h, Long.SIZE);
    } else if (array instanceof float[] host && after instanceof float[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof int[] host && after instanceof int[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof double[] host && after instanceof double[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof long[] host && after instanceof long[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof short[] host && after instanceof short[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof char[] host && after instanceof char[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof byte[] host && after instanceof byte[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
      }
    } else if (array instanceof boolean[] host && after instanceof boolean[] now) {
      for (long mask = all; mask != 0; mask &= mask - 1) {
        host[h + numberOfTrailingZeros(mask)] = now[n + numberOfTrailingZeros(mask)];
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
