package dev.kiln.runtime.layout;

import dev.kiln.Image2D;
import dev.kiln.KilnException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Primitives and enums as the bits that a device sees. A null is a null enum. */
public final class Scalars {
  /** Stands for a null record or enum, where a value is needed. */
  public static final Object NULL = new Object();

  private Scalars() {}

  /** The bytes of a primitive type, its wrapper or an enum. */
  public static int size(Class<?> type) {
    if (type == long.class || type == Long.class || type == double.class || type == Double.class) {
      return 8;
    }
    if (type == short.class
        || type == Short.class
        || type == char.class
        || type == Character.class) {
      return 2;
    }
    boolean single =
        type == byte.class || type == Byte.class || type == boolean.class || type == Boolean.class;
    return single ? 1 : 4;
  }

  /**
   * The component of a record at a path of positions; for an empty path, the value itself. An image
   * counts as a record of its width and height.
   */
  public static @Nullable Object at(Object value, List<Integer> path) {
    if (value instanceof Image2D image) {
      return path.get(0) == 0 ? image.width() : image.height();
    }
    Object found = NULL.equals(value) ? null : value;
    for (int i = 0; i < path.size() && found != null; i++) {
      found = Struct.of(found.getClass()).component(found, path.get(i));
    }
    return found;
  }

  /** An integer's value, a float's raw bits, 0 or 1, or an ordinal. */
  @SuppressWarnings("EnumOrdinal") // The description pins the order of the constants.
  public static long bits(@Nullable Object value) {
    if (value instanceof Float f) {
      return Float.floatToRawIntBits(f);
    } else if (value instanceof Double d) {
      return Double.doubleToRawLongBits(d);
    } else if (value instanceof Number n) {
      return n.longValue();
    } else if (value instanceof Boolean b) {
      return b ? 1 : 0;
    } else if (value instanceof Character c) {
      return c;
    }
    return value instanceof Enum<?> constant ? constant.ordinal() : -1;
  }

  /** Stores the low bytes of some bits. */
  public static void put(ByteBuffer target, int at, int size, long bits) {
    switch (size) {
      case 1 -> target.put(at, (byte) bits);
      case 2 -> target.putShort(at, (short) bits);
      case 4 -> target.putInt(at, (int) bits);
      default -> target.putLong(at, bits);
    }
  }

  /** Loads a primitive, boxed. */
  static Object get(ByteBuffer source, int at, Class<?> type) {
    if (type == float.class) {
      return source.getFloat(at);
    } else if (type == int.class) {
      return source.getInt(at);
    } else if (type == double.class) {
      return source.getDouble(at);
    } else if (type == long.class) {
      return source.getLong(at);
    } else if (type == short.class) {
      return source.getShort(at);
    } else if (type == char.class) {
      return source.getChar(at);
    } else if (type == byte.class) {
      return source.get(at);
    }
    return source.get(at) != 0;
  }

  /** The constant with an ordinal, or null for -1. */
  static @Nullable Object constant(Object[] constants, int ordinal) {
    if (ordinal < -1 || ordinal >= constants.length) {
      throw new KilnException(
          "The device holds %s as a %s, whose ordinals are -1 (null) to %s. Hand-written OpenCL C or a library has stored it."
              .formatted(
                  ordinal, constants.getClass().componentType().getName(), constants.length - 1));
    }
    return ordinal < 0 ? null : constants[ordinal];
  }
}
