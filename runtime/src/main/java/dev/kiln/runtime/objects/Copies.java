package dev.kiln.runtime.objects;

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

  /** The arrays and collections whose objects were numbered, but for empty ones. */
  final List<Listed> lists = new ArrayList<>();

  /** The objects are those that the launch found. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Listed(Extent extent, Object[] objects) {}

  final Components components = new Components();

  private boolean anyOnHeap;
  private final IdentityHashMap<Object, Copy> byArray = new IdentityHashMap<>();
  private final Map<List<?>, IdentityHashMap<Object, Object>> byView = new HashMap<>();

  Copy add(Object array, Copy.Writer writer) {
    var copy = new Copy(array, writer);
    byArray.put(array, copy);
    return copy;
  }

  /** The numbers of the objects in an array or a collection. */
  Object numbers(Object source, Pool pool, String name) {
    return once(
        List.of(),
        source,
        () -> {
          Object[] objects =
              source instanceof Collection<?> all ? Listing.of(all, name) : (Object[]) source;
          if (source instanceof Object[]) {
            components.add(source.getClass().componentType());
          }
          pool.expect(objects.length);
          int[] numbers = new int[objects.length];
          Arrays.setAll(numbers, i -> pool.number(objects[i]));
          Copy copy =
              add(
                  numbers,
                  (from, count) -> {
                    for (int i = from; i < from + count; i++) {
                      objects[i] = pool.get(numbers[i]);
                    }
                  });
          if (objects.length > 0) {
            lists.add(new Listed(new Extent(source, name, copy::isWritten), objects));
          }
          return numbers;
        });
  }

  /** Whether a copied buffer or segment lies in an array. */
  boolean isAnyOnHeap() {
    return anyOnHeap;
  }

  /** The primitives in a string, a buffer, or a segment that is seen through a layout. */
  @Nullable Object elements(Object source, Class<?> element, @Nullable Object layout, String name) {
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
          () -> located(source, name, NioBuffers.copy(buffer, element, this)));
    }
    return layout == null
        ? null
        : once(
            Segments.view(layout),
            source,
            () -> located(source, name, Segments.copy(source, layout, element, this)));
  }

  private Object located(Object source, String name, Copy copy) {
    var extent = new Extent(source, name, copy::isWritten);
    extents.add(extent);
    anyOnHeap |= extent.isOnHeap();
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

  boolean isEmpty() {
    return byArray.isEmpty();
  }

  void writeBack() {
    byArray.values().forEach(Copy::writeBack);
  }
}
