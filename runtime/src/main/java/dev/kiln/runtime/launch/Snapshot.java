package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.runtime.layout.RecordMaker;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.memory.Residency;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the objects that a kernel's text can show held at its launch. The caller of an asynchronous
 * or recorded launch goes on, and may change them before the host makes that text.
 */
final class Snapshot {
  private final ShownFields shown;
  private final List<State> taken = new ArrayList<>();

  /** The same by object. Most launches make no text, and so never pay for it. */
  private @Nullable IdentityHashMap<Object, State> states;

  /** The contents are as {@link ShownFields#contents} gives them, or a copy of some primitives. */
  private record State(Object object, Object contents, List<Object> followed) {}

  Snapshot(ShownFields shown, List<Object> roots) {
    this.shown = shown;
    roots.forEach(this::take);
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < taken.size(); i++) {
      for (Object part : taken.get(i).followed()) {
        if (seen.add(part)) {
          take(part);
        }
      }
    }
  }

  /** An array that a device keeps is looked at when it is shown. */
  private void take(Object object) {
    if (!ShownFields.isConstant(object)
        && !(object.getClass().isArray() && Residency.holds(object))) {
      Object contents =
          ShownFields.holdsPrimitives(object) ? copyOf(object) : shown.contents(object);
      taken.add(new State(object, contents, shown.followed(object)));
    }
  }

  private synchronized IdentityHashMap<Object, State> states() {
    if (states == null) {
      var all = new IdentityHashMap<Object, State>(taken.size());
      taken.forEach(state -> all.put(state.object(), state));
      states = all;
    }
    return states;
  }

  private static Object copyOf(Object array) {
    return new Run.Piece(array, 0).copy();
  }

  /** One of the objects that is no longer as it was; null if there is none. */
  @Nullable Object changed() {
    return states().keySet().stream().filter(this::differs).findAny().orElse(null);
  }

  private boolean differs(Object object) {
    Object then = state(object).contents();
    return ShownFields.holdsPrimitives(object)
        ? !Objects.deepEquals(then, object)
        : !Arrays.equals((Object[]) then, shown.contents(object), (a, b) -> isSame(a, b) ? 0 : 1);
  }

  @SuppressWarnings("ReferenceEquality") // An equal object may change in other ways.
  private static boolean isSame(@Nullable Object a, @Nullable Object b) {
    return a == b || (a != null && ShownFields.isConstant(a) && a.equals(b));
  }

  private State state(Object object) {
    return Objects.requireNonNull(states().get(object));
  }

  /**
   * An object as it was: itself if nothing that it leads to has changed, or else a copy.
   *
   * @param known the answers so far, to which it adds
   */
  Object restore(Object root, IdentityHashMap<Object, Object> known)
      throws ReflectiveOperationException {
    List<Object> outdated = outdated(root, known);
    for (Object object : outdated) {
      if (object.getClass().isArray()) {
        known.put(
            object,
            copyOf(ShownFields.holdsPrimitives(object) ? state(object).contents() : object));
      } else if (object.getClass() == ArrayList.class) {
        known.put(object, new ArrayList<>());
      } else if (!(object instanceof Record)) {
        known.put(object, PrivateAccess.blank(object.getClass()));
      }
    }
    for (Object object : outdated) {
      if (!(object instanceof Record) && !ShownFields.holdsPrimitives(object)) {
        fill(Objects.requireNonNull(known.get(object)), parts(object, known));
      }
    }
    return Objects.requireNonNull(restored(root, known));
  }

  /** Those from which a change can be reached. The others become their own answers. */
  private List<Object> outdated(Object root, IdentityHashMap<Object, Object> known) {
    var holders = new IdentityHashMap<Object, List<Object>>();
    holders.put(root, new ArrayList<>());
    Deque<Object> changed = new ArrayDeque<>();
    for (var waiting = new ArrayDeque<>(List.of(root)); !waiting.isEmpty(); ) {
      Object object = waiting.remove();
      boolean isNew = states().containsKey(object) && !known.containsKey(object);
      if (isNew ? differs(object) : !isSame(object, known.getOrDefault(object, object))) {
        changed.add(object);
      }
      for (Object part : isNew ? state(object).followed() : List.of()) {
        if (holders.putIfAbsent(part, new ArrayList<>()) == null) {
          waiting.add(part);
        }
        Objects.requireNonNull(holders.get(part)).add(object);
      }
    }
    List<Object> outdated = new ArrayList<>();
    while (!changed.isEmpty()) {
      Object object = changed.remove();
      List<Object> holding = holders.remove(object);
      if (holding != null) {
        changed.addAll(holding);
        if (!known.containsKey(object)) {
          outdated.add(copyable(object));
        }
      }
    }
    holders.keySet().forEach(object -> known.put(object, object));
    return outdated;
  }

  private Object copyable(Object object) {
    Class<?> type = object.getClass();
    if (!type.isArray() && type != ArrayList.class && !shown.isOpen(type)) {
      throw new KilnException(
          "Kiln cannot show a %s as it was at the launch, since it has changed. Give the message its values, or leave it alone until the launch has ended"
              .formatted(type.getTypeName()));
    }
    return object;
  }

  /** Only a record can still lack its copy, which it cannot have before its components. */
  private @Nullable Object restored(
      @Nullable Object object, IdentityHashMap<Object, Object> known) {
    if (object instanceof Record && !known.containsKey(object) && states().containsKey(object)) {
      known.put(object, RecordMaker.of(object.getClass()).make(parts(object, known)));
    }
    return known.getOrDefault(object, object);
  }

  private @Nullable Object[] parts(Object object, IdentityHashMap<Object, Object> known) {
    return Arrays.stream((Object[]) state(object).contents())
        .map(part -> restored(part, known))
        .toArray();
  }

  @SuppressWarnings("unchecked") // The list is new.
  private void fill(Object copy, @Nullable Object[] parts) throws IllegalAccessException {
    if (copy instanceof Object[] elements) {
      System.arraycopy(parts, 0, elements, 0, parts.length);
    } else if (copy.getClass() == ArrayList.class) {
      ((List<@Nullable Object>) copy).addAll(Arrays.asList(parts));
    } else {
      List<Field> fields = shown.fields(copy.getClass());
      for (int i = 0; i < parts.length; i++) {
        fields.get(i).set(copy, parts[i]);
      }
    }
  }
}
