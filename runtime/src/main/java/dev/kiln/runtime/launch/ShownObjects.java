package dev.kiln.runtime.launch;

import dev.kiln.KilnException;
import dev.kiln.runtime.memory.Residency;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The host's objects in the messages of one launch, as the kernel saw them. It runs only when a
 * message is made, so a guard that holds pays nothing.
 */
final class ShownObjects {
  private final ShownFields shown;
  private final @Nullable Snapshot snapshot;
  private final IdentityHashMap<Object, Object> restored = new IdentityHashMap<>();

  /** For each copy in the message in hand, the object that it stands for. */
  private final IdentityHashMap<Object, Object> originals = new IdentityHashMap<>();

  private final Deque<Object> waiting = new ArrayDeque<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean hasStatics;

  /** The host's own objects that were added, until they are checked. */
  private final Deque<Object> roots = new ArrayDeque<>();

  private final Object @Nullable [] values;
  private @Nullable UnsentChanges changes;

  ShownObjects(ShownFields shown, Replay.Launched launched) {
    this.shown = shown;
    snapshot = launched.snapshot();
    values = launched.values();
  }

  /** Starts a message, which may run code that is not the JDK's. */
  void begin(boolean runsUsersCode) {
    originals.clear();
    if (runsUsersCode && !hasStatics) {
      List<Object> statics = shown.statics();
      roots.addAll(statics);
      if (Residency.holdsAny()) {
        waiting.addAll(statics);
      }
      hasStatics = true;
    }
  }

  /** The object as it was at the launch. */
  @Nullable Object add(@Nullable Object object) throws ReflectiveOperationException {
    if (object == null) {
      return null;
    }
    roots.add(object);
    waiting.add(object);
    return snapshot == null ? object : replaceLatest(snapshot.restore(object, restored));
  }

  /** Puts a copy with other values in the place of the latest object. */
  Object replaceLatest(Object copy) {
    Object latest = waiting.removeLast();
    originals.put(copy, originals.getOrDefault(latest, latest));
    waiting.add(copy);
    return copy;
  }

  /** Throws if what was added leads to something whose current values are on a device. */
  void check() {
    boolean hadStatics = hasStatics;
    hasStatics = false; // The failure of an unused note is dropped, so the next must look again.
    while (values != null && !roots.isEmpty()) {
      changes = changes == null ? shown.changes(values) : changes;
      changes.check(roots.remove(), originals::containsValue);
    }
    while (!waiting.isEmpty()) {
      Object object = waiting.remove();
      if (ShownFields.isConstant(object) || !seen.add(object)) {
        continue;
      } else if (object.getClass().isArray() && Residency.isNewerOnDevice(object)) {
        seen.clear();
        waiting.clear();
        throw new KilnException(
            "Kiln cannot show an object that holds a kept %s, whose newer elements are on the device. Give the message the elements themselves, or pull the array first"
                .formatted(object.getClass().getTypeName()));
      }
      waiting.addAll(shown.followed(object));
    }
    hasStatics = hadStatics;
  }

  /**
   * Gives an exception's fields the host's own objects in place of copies. A copy stays where the
   * message is made from it on demand, since the original lacks the kernel's changes.
   */
  void handOver(Throwable thrown) throws IllegalAccessException {
    Set<Throwable> done = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable one = thrown;
        !originals.isEmpty() && one != null && done.add(one);
        one = one.getCause()) {
      for (Field field : shown.fields(one.getClass())) {
        Object copy = field.get(one);
        if (originals.containsKey(copy)) {
          String message = one.getMessage();
          field.set(one, originals.get(copy));
          if (!Objects.equals(message, one.getMessage())) {
            field.set(one, copy);
          }
        }
      }
    }
  }
}
