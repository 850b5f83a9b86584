package dev.kiln.runtime.objects;

import dev.kiln.compiler.ir.Route;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that one launch makes of columns, strings, collections, buffers and segments. What is
 * reached twice gets one array, so that it is the same memory to the kernel.
 */
final class Copies {
  /** Where copied buffers and segments lie. */
  final List<Extent> extents = new ArrayList<>();

  private final IdentityHashMap<Object, Copy> byArray = new IdentityHashMap<>();
  private final Map<List<?>, IdentityHashMap<Object, Object>> byView = new HashMap<>();

  Copy add(Object array, Copy.Writer writer) {
    var copy = new Copy(array, writer);
    byArray.put(array, copy);
    return copy;
  }

  /** The numbers of the objects in an array or a collection. */
  Object numbers(Object source, Pool pool) {
    return once(
        List.of(),
        source,
        () -> {
          Object[] objects =
              source instanceof Collection<?> all ? all.toArray() : (Object[]) source;
          pool.expect(objects.length);
          int[] numbers = new int[objects.length];
          Arrays.setAll(numbers, i -> pool.number(objects[i]));
          add(
              numbers,
              (from, count) -> {
                for (int i = from; i < from + count; i++) {
                  objects[i] = pool.get(numbers[i]);
                }
              });
          return numbers;
        });
  }

  /** The primitives in a string, a buffer, or a segment that is seen through a layout. */
  @Nullable Object elements(Object source, Class<?> element, @Nullable Object layout, Route route) {
    if (source instanceof String text) {
      return once(List.of(element), source, text::toCharArray);
    } else if (source instanceof Buffer buffer
        && buffer.hasArray()
        && buffer.array().getClass().componentType() == element) {
      return buffer.array();
    } else if (source instanceof Buffer buffer) {
      return once(
          List.of(element),
          source,
          () -> located(source, route, NioBuffers.copy(buffer, element, this)));
    }
    return layout == null
        ? null
        : once(
            Segments.view(layout),
            source,
            () -> located(source, route, Segments.copy(source, layout, element, this)));
  }

  private Object located(Object source, Route route, Copy copy) {
    extents.add(new Extent(source, route.display(), copy::isWritten));
    return copy.array;
  }

  private Object once(List<?> view, Object source, Supplier<Object> array) {
    return byView
        .computeIfAbsent(view, unused -> new IdentityHashMap<>())
        .computeIfAbsent(source, unused -> array.get());
  }

  /** Says whether the kernel may write an array, and returns whether that is a copy. */
  boolean watch(Object array, boolean written) {
    Copy copy = byArray.get(array);
    if (copy != null && written) {
      copy.watch();
    }
    return copy != null;
  }

  void writeBack() {
    byArray.values().forEach(Copy::writeBack);
  }
}
