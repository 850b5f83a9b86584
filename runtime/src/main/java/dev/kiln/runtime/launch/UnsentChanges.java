package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Route;
import dev.kiln.runtime.layout.HostArray;
import dev.kiln.runtime.objects.Backing;
import dev.kiln.runtime.objects.HostObjects;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps a message from showing old values. A device sends what it has changed in the fields that
 * the build saw. Only the launch shows that an array has a second name, or that a list, a map or an
 * {@code Optional} holds an object that changes.
 */
final class UnsentChanges {
  // The ways to an object, of which the build knew less and less. A lambda may read any field.
  private static final int FIELDS = 0;
  private static final int CONTAINER = 1;
  private static final int UNKNOWN_CODE = 2;

  private final ShownFields shown;

  /** The fields that the kernel assigns or whose arrays it writes, with their classes. */
  private final Set<List<Object>> changed = new HashSet<>();

  private final Set<Object> written = identities();
  private final Set<Object> assigned = identities();
  private final IdentityHashMap<Object, Integer> seen = new IdentityHashMap<>();

  UnsentChanges(ShownFields shown, ClassNames classes, List<Input> inputs, Object[] values) {
    this.shown = shown;
    Set<Class<?>> owners = new HashSet<>();
    for (Input input : inputs) {
      Object value = values[input.number()];
      if (!input.use().writes() || input.isCache() || !value.getClass().isArray()) {
        continue;
      }
      written.add(value);
      written.addAll(HostArray.withNullRows(value).leaves());
      Route route = input.route();
      route = route != null && route.step() == Route.Step.NUMBER ? route.from() : route;
      if (route != null && route.step() == Route.Step.FIELD) {
        changed.add(List.of(classes.load(route.owner()), route.member()));
        if (route.isColumn() && !value.getClass().componentType().isArray()) {
          owners.add(classes.load(route.owner()));
        }
      } else if (input.source() == Input.Source.FIELD) {
        changed.add(List.of(classes.load(input.owner()), input.member()));
      }
    }
    for (Object value : values) {
      if (value instanceof HostObjects objects) {
        written.addAll(objects.writtenViews().toList());
        for (Class<?> type : owners) {
          assigned.addAll(objects.all().filter(type::isInstance).toList());
        }
      }
    }
  }

  private static Set<Object> identities() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  /** The predicate tells the objects of which the same message has a copy. */
  void check(Object root, Predicate<Object> isCopied) {
    Deque<Map.Entry<Object, Integer>> waiting = new ArrayDeque<>();
    waiting.add(Map.entry(root, FIELDS));
    while (!waiting.isEmpty()) {
      int way = waiting.element().getValue();
      Object object = waiting.remove().getKey();
      if (ShownFields.isConstant(object) || seen.getOrDefault(object, -1) >= way) {
        continue;
      }
      seen.put(object, way);
      Class<?> type = object.getClass();
      boolean isSent = way == FIELDS;
      if (type.isHidden()
          || (ShownFields.hasOwnText(type)
              && (!isSent || shown.fields(type).stream().noneMatch(shown::isRead)))) {
        way = UNKNOWN_CODE;
      }
      boolean isOld =
          written.contains(Backing.of(object))
              || (object instanceof Buffer buffer
                  && buffer.hasArray()
                  && written.contains(buffer.array()))
              || (!isSent && assigned.contains(object) && isCopied.test(object));
      for (Object part : shown.elements(object)) {
        waiting.add(Map.entry(part, Math.max(way, CONTAINER)));
      }
      for (Field field : shown.fields(type)) {
        boolean changes = changed.contains(List.of(field.getDeclaringClass(), field.getName()));
        boolean isRead = shown.isRead(field);
        boolean isFresh = isSent && changes && (isRead || assigned.contains(object));
        if (!isFresh && (isRead || way == UNKNOWN_CODE)) {
          isOld |= changes && assigned.contains(object);
          Object part = ShownFields.get(field, object);
          if (part != null) {
            waiting.add(Map.entry(part, way));
          }
        }
      }
      if (isOld) {
        seen.clear(); // The failure of an unused note is dropped, so the next must look again.
        throw new KilnException(
            "Kiln cannot show an object whose %s the kernel changes under another name. Give the message the values themselves"
                .formatted(type.getTypeName()));
      }
    }
  }
}
