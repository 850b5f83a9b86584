package dev.kiln.runtime.objects;

import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Route;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a launch whose copies would go out of date: those of memory that the kernel also reaches
 * in another way, if either is written, and those of arrays whose elements are on a device.
 */
final class Views {
  private static final List<Class<?>> NUMBERS =
      List.of(
          byte[].class,
          short[].class,
          char[].class,
          int[].class,
          long[].class,
          float[].class,
          double[].class);

  private final String kernel;
  private final Copies copies;
  private final Function<Class<?>, Set<Object>> resident;
  private final Map<Class<?>, Set<Object>> residentByType = new HashMap<>();

  /** The Java arrays that the kernel gets as they are. */
  private final IdentityHashMap<Object, Extent> arrays = new IdentityHashMap<>();

  /**
   * @param resident gives the arrays of one class that a device keeps
   */
  Views(String kernel, Copies copies, Function<Class<?>, Set<Object>> resident) {
    this.kernel = kernel;
    this.copies = copies;
    this.resident = resident;
  }

  /** Whether any copy could be a view of an array with such leaves. */
  boolean concerns(Class<?> element) {
    return element.isPrimitive()
        ? element != boolean.class && copies.isAnyOnHeap()
        : !copies.lists.isEmpty();
  }

  /** Notes an array of one dimension that is no copy. */
  void add(Object leaf, Input input) {
    boolean writes = input.use().writes();
    if (writes || !arrays.containsKey(leaf)) {
      arrays.put(leaf, new Extent(leaf, input.name(), () -> writes));
    }
  }

  /** Notes the arrays that hold the rows of an input, which an {@code Object[]} could replace. */
  void addRows(Object value, Input input) {
    if (value instanceof Object[] rows && rows.getClass().componentType().isArray()) {
      arrays.putIfAbsent(rows, new Extent(rows, input.name(), () -> false));
      if (rows.getClass().componentType().componentType().isArray()) {
        Arrays.stream(rows).forEach(row -> addRows(row, input));
      }
    }
  }

  void check() {
    List<Extent> extents = new ArrayList<>(copies.extents);
    if (copies.isAnyOnHeap()) {
      for (Class<?> type : NUMBERS) {
        if (!resident(type).isEmpty()) {
          copies.extents.stream()
              .filter(extent -> extent.liesIn(resident(type)))
              .findFirst()
              .ifPresent(this::refuseResident);
        }
      }
      arrays.values().stream().filter(e -> !(e.memory() instanceof Object[])).forEach(extents::add);
    }
    Extent.refuseOverlaps(kernel, extents);
    checkLists();
  }

  private void checkLists() {
    var seen = new IdentityHashMap<>(arrays);
    boolean writes =
        copies.lists.stream().anyMatch(list -> list.extent().written().getAsBoolean())
            || arrays.values().stream()
                .anyMatch(e -> e.memory() instanceof Object[] && e.written().getAsBoolean());
    for (Copies.Listed list : copies.lists) {
      Extent extent = list.extent();
      if (extent.memory() instanceof Collection<?> all
          && Listing.isOpaque(all)
          && Listing.isOpaque(Backing.of(all))
          && !Listing.isSteady(all, list.objects())) {
        throw opaque(
            extent,
            "cannot run, because %s gives new objects each time, one object twice, or other elements by another method");
      }
      boolean kept = mayBeKept(list.objects());
      boolean doubtful =
          Listing.isOpaque(extent.memory())
              && ((kept && Arrays.stream(list.objects()).anyMatch(Objects::nonNull))
                  || keepsNumbers());
      Object array = writes || kept || doubtful ? Backing.of(extent.memory()) : null;
      if (doubtful && array != null && Listing.isOpaque(array)) {
        throw opaque(
            extent, "cannot run while a device keeps arrays, because %s may be a view of one");
      } else if (!(array instanceof Object[])) {
        continue;
      } else if (resident(array.getClass()).contains(array)) {
        refuseResident(extent);
      }
      Extent other = seen.putIfAbsent(array, extent);
      if (other != null && (other.written().getAsBoolean() || extent.written().getAsBoolean())) {
        throw Extent.overlap(kernel, other, extent);
      }
    }
  }

  /**
   * Throws if a collection that Kiln cannot see behind has other elements than the kernel gets. It
   * is asked when the results are back.
   */
  void checkOpaque() {
    for (Copies.Listed list : copies.lists) {
      if (list.extent().memory() instanceof Collection<?> all
          && Listing.isOpaque(all)
          && !Arrays.equals(list.objects(), all.toArray())) {
        throw opaque(
            list.extent(), "may have wrong results, because it changed what %s is a view of");
      }
    }
  }

  /** Throws if what the kernel writes lies in a field of such a collection. */
  void checkOwnFields(Route written, Function<String, Class<?>> classes) {
    Route field = written.step() == Route.Step.NUMBER ? written.from() : written;
    if (field == null || field.step() != Route.Step.FIELD) {
      return;
    }
    Class<?> owner = classes.apply(field.owner());
    for (Copies.Listed list : copies.lists) {
      if (owner.isInstance(list.extent().memory()) && Listing.isOpaque(list.extent().memory())) {
        throw opaque(list.extent(), "cannot run, because it changes a field of %s");
      }
    }
  }

  private IllegalArgumentException opaque(Extent view, String problem) {
    return new IllegalArgumentException(
        "%s %s. Kiln cannot see behind a %s, so pass what lies behind it, or a copy such as an ArrayList."
            .formatted(kernel, problem.formatted(view.name()), view.memory().getClass().getName()));
  }

  private boolean keepsNumbers() {
    return !resident(boolean[].class).isEmpty()
        || NUMBERS.stream().anyMatch(type -> !resident(type).isEmpty());
  }

  /** Whether an array with such elements could be on a device. Looking for it takes longer. */
  private boolean mayBeKept(@Nullable Object[] elements) {
    Object element = null;
    for (int i = 0; element == null && i < elements.length; i++) {
      element = elements[i];
    }
    if (element instanceof Enum<?> constant) {
      return !resident(constant.getDeclaringClass().arrayType()).isEmpty();
    }
    return element == null
        || (element instanceof Record && !resident(element.getClass().arrayType()).isEmpty());
  }

  private Set<Object> resident(Class<?> type) {
    return residentByType.computeIfAbsent(type, resident);
  }

  private void refuseResident(Extent view) {
    throw new IllegalArgumentException(
        "%s cannot run, because %s is a view of an array that a device keeps, and a launch would copy its old elements. Pass the array as its own type, or close its scope first."
            .formatted(kernel, view.name()));
  }
}
