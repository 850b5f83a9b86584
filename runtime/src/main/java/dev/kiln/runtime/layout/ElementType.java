package dev.kiln.runtime.layout;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Turns the elements of Java arrays into device bytes and back. */
public final class ElementType {
  private static final ClassValue<ElementType> TYPES =
      new ClassValue<>() {
        @Override
        protected ElementType computeValue(Class<?> type) {
          return new ElementType(type);
        }
      };

  private final Class<?> type;
  private final @Nullable Struct struct;
  private final int size;

  private ElementType(Class<?> type) {
    if (!type.isPrimitive() && !type.isEnum() && !type.isRecord()) {
      throw new IllegalArgumentException(
          "A device holds primitives, enums and records, and " + type.getName() + " is none");
    }
    this.type = type;
    struct = type.isRecord() ? Struct.of(type) : null;
    // A record is followed by a byte that says whether it is null.
    size = struct == null ? Scalars.size(type) : struct.layout.nullable().bytes();
  }

  /** The type of the innermost elements of an array class; any other class stands for itself. */
  public static ElementType of(Class<?> type) {
    return type.isArray() ? of(type.getComponentType()) : TYPES.get(type);
  }

  public Class<?> javaType() {
    return type;
  }

  /** The bytes of an element. */
  public int size() {
    return size;
  }

  /** The bytes of a value outside an array, where it cannot be null. */
  public int bareSize() {
    return struct == null ? size : struct.size();
  }

  /** Whether the elements have the same bytes in Java as on a device. */
  public boolean isNumeric() {
    return type.isPrimitive() && type != boolean.class;
  }

  /** The byte that fills a new array: it makes zeros, or nulls. */
  public byte blank() {
    return (byte) (type.isEnum() ? -1 : 0);
  }

  /** An array of one element. An int may narrow if it fits, as a constant does in Java. */
  public Object single(@Nullable Object value) {
    Object array = Array.newInstance(type, 1);
    try {
      Array.set(array, 0, value instanceof Integer number ? narrowed(number) : value);
    } catch (IllegalArgumentException | NullPointerException e) {
      String given =
          value == null ? "null" : "the " + value.getClass().getSimpleName() + " " + value;
      throw new IllegalArgumentException(
          "An array of " + type.getTypeName() + " cannot hold " + given, e);
    }
    if (struct != null && value != null) {
      struct.refuseNullComponent(value, () -> "value");
    }
    return array;
  }

  private Object narrowed(int number) {
    if (type == byte.class && number == (byte) number) {
      return (byte) number;
    } else if (type == short.class && number == (short) number) {
      return (short) number;
    } else if (type == char.class && number == (char) number) {
      return (char) number;
    }
    return number;
  }

  /** Stores elements of an array at a byte offset. */
  public void put(Object array, int from, int count, ByteBuffer target, int at) {
    ByteBuffer bytes = window(target, at, count);
    if (array instanceof float[] a) {
      bytes.asFloatBuffer().put(a, from, count);
    } else if (array instanceof int[] a) {
      bytes.asIntBuffer().put(a, from, count);
    } else if (array instanceof double[] a) {
      bytes.asDoubleBuffer().put(a, from, count);
    } else if (array instanceof long[] a) {
      bytes.asLongBuffer().put(a, from, count);
    } else if (array instanceof short[] a) {
      bytes.asShortBuffer().put(a, from, count);
    } else if (array instanceof char[] a) {
      bytes.asCharBuffer().put(a, from, count);
    } else if (array instanceof byte[] a) {
      bytes.put(a, from, count);
    } else if (array instanceof boolean[] a) {
      for (int i = 0; i < count; i++) {
        bytes.put((byte) (a[from + i] ? 1 : 0));
      }
    } else {
      putObjects((Object[]) array, from, count, bytes);
    }
  }

  /** Loads elements into an array. A record whose bytes have not changed keeps its object. */
  public void get(ByteBuffer source, int at, Object array, int from, int count) {
    ByteBuffer bytes = window(source, at, count);
    if (array instanceof float[] a) {
      bytes.asFloatBuffer().get(a, from, count);
    } else if (array instanceof int[] a) {
      bytes.asIntBuffer().get(a, from, count);
    } else if (array instanceof double[] a) {
      bytes.asDoubleBuffer().get(a, from, count);
    } else if (array instanceof long[] a) {
      bytes.asLongBuffer().get(a, from, count);
    } else if (array instanceof short[] a) {
      bytes.asShortBuffer().get(a, from, count);
    } else if (array instanceof char[] a) {
      bytes.asCharBuffer().get(a, from, count);
    } else if (array instanceof byte[] a) {
      bytes.get(a, from, count);
    } else if (array instanceof boolean[] a) {
      for (int i = 0; i < count; i++) {
        a[from + i] = bytes.get() != 0;
      }
    } else {
      getObjects(bytes, (Object[]) array, from, count);
    }
  }

  private void putObjects(@Nullable Object[] array, int from, int count, ByteBuffer bytes) {
    for (int i = 0; i < count; i++) {
      Object element = array[from + i];
      if (struct == null) {
        bytes.putInt((int) Scalars.bits(element));
        continue;
      }
      bytes.put(i * size + struct.size(), (byte) (element == null ? 0 : 1));
      if (element != null) {
        int index = from + i;
        struct.refuseNullComponent(
            element, () -> "In an array of " + type.getName() + ", [" + index + "]");
        struct.put(bytes, i * size, element);
      }
    }
  }

  private void getObjects(ByteBuffer bytes, @Nullable Object[] array, int from, int count) {
    Object[] constants = type.getEnumConstants();
    for (int i = 0; i < count; i++) {
      if (struct == null) {
        array[from + i] = Scalars.constant(constants, bytes.getInt());
      } else {
        boolean present = bytes.get(i * size + struct.size()) != 0;
        array[from + i] = present ? struct.get(bytes, i * size, array[from + i]) : null;
      }
    }
  }

  private ByteBuffer window(ByteBuffer buffer, int at, int count) {
    return buffer.slice(at, count * size).order(ByteOrder.nativeOrder());
  }
}
