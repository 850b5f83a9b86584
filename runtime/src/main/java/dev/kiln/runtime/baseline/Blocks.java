package dev.kiln.runtime.baseline;

import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Each thread's room for a few blocks of primitives. */
final class Blocks {
  private static final int SLOTS = 3;

  /** It is of the JDK's classes, so it holds no class loader. */
  private static final ThreadLocal<Map<Class<?>, Object[]>> ROOM =
      ThreadLocal.withInitial(HashMap::new);

  private static final ThreadLocal<byte[][]> BYTES =
      ThreadLocal.withInitial(() -> new byte[SLOTS][Run.BLOCK_BYTES]);

  private Blocks() {}

  /** An array of the type, which lasts until the thread next asks for that slot. */
  static Object array(ElementType type, int slot) {
    Class<?> element = type.javaType();
    return ROOM.get()
        .computeIfAbsent(
            element,
            unused -> (Object[]) Array.newInstance(element, SLOTS, Run.BLOCK_BYTES / type.size()))[
        slot];
  }

  static Object unpacked(ElementType type, ByteBuffer bytes, int slot) {
    Object array = array(type, slot);
    type.get(bytes, 0, array, 0, bytes.limit() / type.size());
    return array;
  }

  /** The bytes of some elements. These have slots of their own. */
  static ByteBuffer packed(ElementType type, Object array, int from, int count, int slot) {
    var bytes = ByteBuffer.wrap(BYTES.get()[slot], 0, count * type.size());
    type.put(array, from, count, bytes, 0);
    return bytes;
  }
}
