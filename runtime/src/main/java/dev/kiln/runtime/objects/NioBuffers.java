package dev.kiln.runtime.objects;

import dev.kiln.runtime.layout.Buffers;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Copies the elements of a NIO buffer, up to its limit. Its position stays where it is. */
final class NioBuffers {
  private NioBuffers() {}

  /** A byte buffer is seen, in its own order, as elements of any type. */
  static Copy copy(Buffer buffer, Class<?> element, Copies copies) {
    Buffer view =
        buffer instanceof ByteBuffer bytes
            ? Buffers.view(bytes.slice(0, bytes.limit()).order(bytes.order()), element)
            : buffer;
    Object array = Array.newInstance(element, view.limit());
    Copy.Writer writer;
    if (view instanceof FloatBuffer floats && array instanceof float[] a) {
      floats.get(0, a);
      writer = (from, count) -> floats.put(from, a, from, count);
    } else if (view instanceof IntBuffer ints && array instanceof int[] a) {
      ints.get(0, a);
      writer = (from, count) -> ints.put(from, a, from, count);
    } else if (view instanceof DoubleBuffer doubles && array instanceof double[] a) {
      doubles.get(0, a);
      writer = (from, count) -> doubles.put(from, a, from, count);
    } else if (view instanceof LongBuffer longs && array instanceof long[] a) {
      longs.get(0, a);
      writer = (from, count) -> longs.put(from, a, from, count);
    } else if (view instanceof ShortBuffer shorts && array instanceof short[] a) {
      shorts.get(0, a);
      writer = (from, count) -> shorts.put(from, a, from, count);
    } else if (view instanceof CharBuffer chars && array instanceof char[] a) {
      chars.get(0, a);
      writer = (from, count) -> chars.put(from, a, from, count);
    } else {
      ((ByteBuffer) view).get(0, (byte[]) array);
      writer = (from, count) -> ((ByteBuffer) view).put(from, (byte[]) array, from, count);
    }
    return copies.add(array, writer);
  }
}
