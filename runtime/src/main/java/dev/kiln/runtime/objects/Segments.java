package dev.kiln.runtime.objects;

import dev.kiln.KilnException;
import dev.kiln.runtime.layout.Buffers;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.layout.Shape;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches {@code MemorySegment} by name, since Kiln is built for a Java that lacks it. */
public final class Segments {
  static final boolean EXIST = Runtime.version().feature() >= 22;

  /** Each copy of a direct buffer calls these, so they are looked up once. */
  private static final class Scopes {
    static final Method OF_BUFFER = method("MemorySegment", "ofBuffer", List.of(Buffer.class));
    static final Method SCOPE = method("MemorySegment", "scope", List.of());
  }

  private Segments() {}

  /** Whether closing an arena frees a buffer, however reachable it is. No method says so. */
  public static boolean canBeClosed(Buffer buffer) {
    if (!EXIST) {
      return false;
    }
    String kind = invoke(Scopes.SCOPE, invoke(Scopes.OF_BUFFER, null, buffer)).getClass().getName();
    return kind.endsWith(".ConfinedSession") || kind.endsWith(".SharedSession");
  }

  /** What tells one way to see a segment's bytes from another. */
  static List<?> view(Object layout) {
    return List.of(call("ValueLayout", "carrier", layout), call("ValueLayout", "order", layout));
  }

  static Copy copy(Object segment, Object layout, Class<?> element, Copies copies) {
    int size = Scalars.size(element);
    int length = Shape.checkedCount(bytes(segment) / size);
    Object array = Array.newInstance(element, length);
    call(
        "MemorySegment",
        "copy",
        null,
        List.of(
            type("MemorySegment"),
            type("ValueLayout"),
            long.class,
            Object.class,
            int.class,
            int.class),
        segment,
        layout,
        0L,
        array,
        0,
        length);
    Method back =
        method(
            "MemorySegment",
            "copy",
            List.of(
                Object.class,
                int.class,
                type("MemorySegment"),
                type("ValueLayout"),
                long.class,
                int.class));
    return copies.add(
        array,
        (from, count) ->
            invoke(back, null, array, from, segment, layout, (long) from * size, count));
  }

  /** A segment, a buffer up to its limit, or a primitive array, as a segment. */
  static Object of(Object memory) {
    if (memory instanceof Buffer buffer) {
      return call(
          "MemorySegment", "ofBuffer", null, List.of(Buffer.class), buffer.duplicate().position(0));
    }
    return memory.getClass().isArray()
        ? call("MemorySegment", "ofArray", null, List.of(memory.getClass()), memory)
        : memory;
  }

  static long bytes(Object segment) {
    return (Long) call("MemorySegment", "byteSize", segment);
  }

  /** For a segment on the heap, the offset in its array. */
  static long address(Object segment) {
    return (Long) call("MemorySegment", "address", segment);
  }

  /** No access to an array can be more aligned than its elements. It is 0 for native memory. */
  static int alignment(Object segment) {
    int most = isNative(segment) ? 0 : Long.BYTES;
    // A read-only segment hides its array, but refuses a slice that asks for too much.
    for (; most > 1; most /= 2) {
      try {
        List<Class<?>> longs = List.of(long.class, long.class, long.class);
        call(
            "MemorySegment",
            "asSlice",
            segment,
            longs,
            -address(segment) & (most - 1),
            0L,
            (long) most);
        break;
      } catch (IllegalArgumentException | IndexOutOfBoundsException tooMuch) {
        // Try half of it.
      }
    }
    return most;
  }

  static boolean isNative(Object segment) {
    return (Boolean) call("MemorySegment", "isNative", segment);
  }

  /** Empty if the segment is native, or read-only. */
  static Optional<?> array(Object segment) {
    return (Optional<?>) call("MemorySegment", "heapBase", segment);
  }

  static boolean overlap(Object a, Object b) {
    return ((Optional<?>)
            call("MemorySegment", "asOverlappingSlice", a, List.of(type("MemorySegment")), b))
        .isPresent();
  }

  /** Whether only one thread may use it. */
  static boolean isConfined(Object segment) {
    return !(Boolean)
        call(
            "MemorySegment",
            "isAccessibleBy",
            segment,
            List.of(Thread.class),
            new Thread(() -> {}));
  }

  private static Object call(String owner, String name, Object receiver) {
    return call(owner, name, receiver, List.of());
  }

  private static Object call(
      String owner,
      String name,
      @Nullable Object receiver,
      List<Class<?>> types,
      Object... arguments) {
    return invoke(method(owner, name, types), receiver, arguments);
  }

  private static Method method(String owner, String name, List<Class<?>> types) {
    try {
      return type(owner).getMethod(name, types.toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new KilnException("A kernel needs Java 22 or later to use a MemorySegment", e);
    }
  }

  private static Object invoke(Method method, @Nullable Object receiver, Object... arguments) {
    try {
      return Objects.requireNonNullElse(method.invoke(receiver, arguments), void.class);
    } catch (ReflectiveOperationException e) {
      throw PrivateAccess.rethrow(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static Class<?> type(String name) {
    return Objects.requireNonNull(
        Class.forName(Object.class.getModule(), "java.lang.foreign." + name));
  }

  /** A buffer's array. A read-only or typed view hides it, so then only one of some is found. */
  public static Optional<Object> arrayOf(
      Buffer buffer, Function<Class<?>, Set<Object>> candidates) {
    if (buffer.hasArray() || buffer.isDirect()) {
      return Optional.ofNullable(buffer.hasArray() ? buffer.array() : null);
    }
    var extent = new Extent(buffer, "a buffer", () -> false);
    return Stream.<Class<?>>of(byte[].class, Buffers.elementOf(buffer).arrayType())
        .flatMap(type -> candidates.apply(type).stream())
        .filter(array -> extent.liesIn(Set.of(array)))
        .findFirst();
  }
}
