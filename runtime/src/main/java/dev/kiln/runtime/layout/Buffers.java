package dev.kiln.runtime.layout;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** NIO buffers of any kind as the native bytes of numbers. No buffer's position is moved. */
public final class Buffers {
  private Buffers() {}

  /** Refuses a buffer that cannot stand for that many elements. */
  public static void check(Buffer buffer, ElementType type, long count) {
    Class<?> held = elementOf(buffer);
    if (held != byte.class && held != type.javaType()) {
      throw new IllegalArgumentException(
          "The array holds %s, but the buffer %s".formatted(type.javaType(), held));
    }
    long bytes = count * type.size();
    long left = (long) buffer.remaining() * Scalars.size(held);
    if (bytes > left) {
      throw new IllegalArgumentException(
          "The array has " + bytes + " bytes, but the buffer has " + left + " left");
    }
  }

  /** Fills a chunk from a buffer, starting that many bytes past its position. */
  public static void read(Buffer source, long skipped, ByteBuffer chunk, ElementType type) {
    copy(part(source, skipped, chunk), viewLike(source, chunk));
    if (source instanceof ByteBuffer bytes) {
      reorder(chunk, type, bytes.order());
    }
  }

  /** Does the opposite of {@link #read}, and leaves the chunk with unspecified contents. */
  public static void write(ByteBuffer chunk, Buffer target, long skipped, ElementType type) {
    if (target instanceof ByteBuffer bytes) {
      reorder(chunk, type, bytes.order());
    }
    copy(viewLike(target, chunk), part(target, skipped, chunk));
  }

  /** Whether elements in that order have a device's bytes. */
  public static boolean isNative(ElementType type, ByteOrder order) {
    return type.size() == 1 || order.equals(ByteOrder.nativeOrder());
  }

  /** Turns a whole chunk from native order into the given one, or back. */
  public static void reorder(ByteBuffer chunk, ElementType type, ByteOrder order) {
    int size = type.size();
    int end = isNative(type, order) ? 0 : chunk.capacity();
    for (int at = 0; at < end; at += size) {
      switch (size) {
        case 2 -> chunk.putShort(at, Short.reverseBytes(chunk.getShort(at)));
        case 4 -> chunk.putInt(at, Integer.reverseBytes(chunk.getInt(at)));
        default -> chunk.putLong(at, Long.reverseBytes(chunk.getLong(at)));
      }
    }
  }

  private static Buffer part(Buffer buffer, long skipped, ByteBuffer chunk) {
    int size = Scalars.size(elementOf(buffer));
    return buffer.slice(buffer.position() + (int) (skipped / size), chunk.capacity() / size);
  }

  /** The primitive type that a buffer holds. */
  public static Class<?> elementOf(Buffer buffer) {
    if (buffer instanceof FloatBuffer) {
      return float.class;
    } else if (buffer instanceof IntBuffer) {
      return int.class;
    } else if (buffer instanceof DoubleBuffer) {
      return double.class;
    } else if (buffer instanceof LongBuffer) {
      return long.class;
    } else if (buffer instanceof ShortBuffer) {
      return short.class;
    }
    return buffer instanceof CharBuffer ? char.class : byte.class;
  }

  private static Buffer viewLike(Buffer model, ByteBuffer chunk) {
    return view(chunk.slice().order(ByteOrder.nativeOrder()), elementOf(model));
  }

  /** The bytes as elements of a primitive type. */
  public static Buffer view(ByteBuffer bytes, Class<?> element) {
    return switch (element.getName()) {
      case "float" -> bytes.asFloatBuffer();
      case "int" -> bytes.asIntBuffer();
      case "double" -> bytes.asDoubleBuffer();
      case "long" -> bytes.asLongBuffer();
      case "short" -> bytes.asShortBuffer();
      case "char" -> bytes.asCharBuffer();
      default -> bytes;
    };
  }

  private static void copy(Buffer source, Buffer target) {
    switch (elementOf(source).getName()) {
      case "float" -> ((FloatBuffer) target).put((FloatBuffer) source);
      case "int" -> ((IntBuffer) target).put((IntBuffer) source);
      case "double" -> ((DoubleBuffer) target).put((DoubleBuffer) source);
      case "long" -> ((LongBuffer) target).put((LongBuffer) source);
      case "short" -> ((ShortBuffer) target).put((ShortBuffer) source);
      case "char" -> ((CharBuffer) target).put((CharBuffer) source);
      default -> ((ByteBuffer) target).put((ByteBuffer) source);
    }
  }
}
