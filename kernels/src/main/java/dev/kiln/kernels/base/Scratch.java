package dev.kiln.kernels.base;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Recording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Temporary device arrays, which grow as calls need and are reused by later calls. */
public final class Scratch {
  private final Device device;
  private final List<Slot<?>> slots = new ArrayList<>();

  /** The slots of the calls under way, in the order of their taking. */
  private final List<Slot<?>> taken = new ArrayList<>();

  /** A run could come between the launches of another thread's call, so it shares no memory. */
  private final Map<Recording, Scratch> ofRecordings = new WeakHashMap<>();

  private volatile boolean closed;

  Scratch(Device device) {
    this.device = device;
  }

  /**
   * An array of exactly this length, for the launches of the current call. Its contents are
   * undefined, and starts where its buffer does. Do not close it.
   */
  public <A> DeviceArray<A> take(Element<A> element, int length) {
    Slot<A> slot = freeSlot(element);
    taken.add(slot);
    return slot.array(length);
  }

  @SuppressWarnings("unchecked") // Equal elements have one array type.
  private <A> Slot<A> freeSlot(Element<A> element) {
    for (Slot<?> slot : slots) {
      if (slot.element.equals(element) && !taken.contains(slot)) {
        return (Slot<A>) slot;
      }
    }
    var slot = new Slot<>(element);
    slots.add(slot);
    return slot;
  }

  synchronized Event lend(Function<Scratch, Event> launches) {
    checkOpen();
    return device.recording().map(this::of).orElse(this).lendOwn(launches);
  }

  private Scratch of(Recording recording) {
    return ofRecordings.computeIfAbsent(
        recording,
        unused -> {
          var own = new Scratch(device);
          recording.onClose(own::close);
          return own;
        });
  }

  private Event lendOwn(Function<Scratch, Event> launches) {
    int outer = taken.size();
    try {
      return launches.apply(this);
    } finally {
      taken.subList(outer, taken.size()).clear();
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("This instance of the kernels library is closed");
    }
  }

  synchronized long bytes() {
    return slots.stream().mapToLong(Slot::bytes).sum();
  }

  synchronized void close() {
    closed = true;
    slots.forEach(Slot::free);
  }

  private final class Slot<A> {
    final Element<A> element;
    private @Nullable DeviceArray<A> whole;

    Slot(Element<A> element) {
      this.element = element;
    }

    DeviceArray<A> array(int length) {
      if (whole == null || whole.length() < length) {
        free();
        whole = device.allocate(element.arrayType(), length);
      }

      // Otherwise one call on a spoilt input would spoil every later call.
      whole.discard();
      return whole.slice(0, length);
    }

    long bytes() {
      return whole == null ? 0 : (long) whole.length() * element.bytes();
    }

    void free() {
      DeviceArray<A> old = whole;
      whole = null;

      if (old != null) {
        // A fault belongs to the call's own output, which still throws it.
        old.discard();
        old.close();
      }
    }
  }
}
