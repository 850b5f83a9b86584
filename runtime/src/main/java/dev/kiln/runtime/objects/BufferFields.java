package dev.kiln.runtime.objects;

import dev.kiln.KilnException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the private fields of buffers, since until Java 22 only those say where one lies. */
final class BufferFields {
  private static volatile @Nullable BufferFields instance;

  private final Object unsafe;
  private final Method fieldOffset;
  private final Method arrayOffset;
  private final Method getObject;
  private final Method getLong;
  private final Object address;

  /** The offset of the field with a heap buffer's array, or with the byte buffer that it views. */
  private final ClassValue<Object> contents =
      new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> type) {
          return offset(type, type.getSimpleName().startsWith("ByteBufferAs") ? "bb" : "hb");
        }
      };

  private BufferFields() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field only = type.getDeclaredField("theUnsafe");
    only.setAccessible(true);
    unsafe = only.get(null);
    fieldOffset = type.getMethod("objectFieldOffset", Field.class);
    arrayOffset = type.getMethod("arrayBaseOffset", Class.class);
    getObject = type.getMethod("getObject", Object.class, long.class);
    getLong = type.getMethod("getLong", Object.class, long.class);
    address = offset(Buffer.class, "address");
  }

  /** The name is what an error calls the buffer. */
  static BufferFields get(String name) {
    BufferFields fields = instance;
    try {
      if (fields == null) {
        fields = new BufferFields();
        instance = fields;
      }
      return fields;
    } catch (ReflectiveOperationException e) {
      throw new KilnException(
          "Kiln cannot tell whether "
              + name
              + " overlaps other memory. Add the module jdk.unsupported, or use Java 22 or later.",
          e);
    }
  }

  /** That of a buffer on the heap. */
  Object array(Buffer buffer) {
    Object held = call(getObject, buffer, contents.get(buffer.getClass()));
    return held instanceof Buffer bytes ? array(bytes) : held;
  }

  /** The address of a direct buffer, or the bytes before another in its array. */
  long start(Buffer buffer) {
    long first = buffer.isDirect() ? 0 : (Integer) call(arrayOffset, array(buffer).getClass());
    return (Long) call(getLong, buffer, address) - first;
  }

  private Object offset(Class<?> type, String name) {
    return call(
        fieldOffset,
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
            .filter(field -> field.getName().equals(name))
            .findFirst()
            .orElseThrow());
  }

  private Object call(Method method, Object... arguments) {
    try {
      return method.invoke(unsafe, arguments);
    } catch (ReflectiveOperationException e) {
      throw new KilnException("Kiln cannot tell where a buffer lies. Use Java 22 or later.", e);
    }
  }
}
