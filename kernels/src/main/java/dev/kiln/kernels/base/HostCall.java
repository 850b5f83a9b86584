package dev.kiln.kernels.base;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.Region;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a call on Java arrays through its asynchronous form. An array that is passed twice is one
 * array on the device, and nothing is copied back unless the call succeeds. As with launchers, an
 * array that the device keeps is not copied at all.
 *
 * <pre>{@code
 * try (HostCall call = context.hostCall()) {
 *   call.finish(axpyAsync(alpha, call.in(x, "x"), call.inOut(y, "y")));
 * }
 * }</pre>
 */
public final class HostCall implements AutoCloseable {
  /** Lines of {@code width} elements, each {@code step} after the last. */
  public record Part(int start, int width, int lines, int step) {
    int count() {
      return width * lines;
    }

    int end() {
      return start + (lines - 1) * step + width;
    }
  }

  private final Device device;
  private final IdentityHashMap<Object, DeviceArray<?>> copies = new IdentityHashMap<>();
  private final List<Runnable> downloads = new ArrayList<>();
  private final List<Runnable> ends = new ArrayList<>();

  HostCall(Device device) {
    this.device = device;
  }

  /** An array that the call only reads. Errors call it by the name. */
  public <A> DeviceArray<A> in(A array, String name) {
    return copyOf(array, name, true);
  }

  /** An array that the call reads and writes. */
  public <A> DeviceArray<A> inOut(A array, String name) {
    return written(array, copyOf(array, name, true));
  }

  /**
   * An array of which the call writes some parts, so other threads may be writing the rest. The
   * parts are asked for once the call has checked its arguments. They rise, and do not overlap.
   */
  public <A> DeviceArray<A> inOut(A array, String name, Supplier<List<Part>> parts) {
    DeviceArray<A> copy = copyOf(array, name, true);
    if (copies.containsKey(array)) {
      downloads.add(() -> download(copy, array, parts.get()));
    }
    return copy;
  }

  /** An array that the call overwrites entirely, so it is not uploaded. Name the inputs first. */
  public <A> DeviceArray<A> out(A array, String name) {
    return written(array, copyOf(array, name, false));
  }

  /** Zeros that last as long as the call, for a result that the caller downloads itself. */
  public <A> DeviceArray<A> temporary(Element<A> element, int length) {
    return own(device.allocate(element.arrayType(), length));
  }

  /** Waits for the call's event, and copies the written arrays back. */
  public void finish(Event done) {
    done.await();
    downloads.forEach(Runnable::run);
  }

  /** Runs a call that writes one number, and returns that. */
  public <A> Number scalar(Element<A> element, Function<DeviceArray<A>, Event> call) {
    DeviceArray<A> result = temporary(element, 1);
    finish(call.apply(result));
    return element.first(result.download());
  }

  @Override
  public void close() {
    endFrom(0);
  }

  /** One that throws must not leave the others open. */
  private void endFrom(int first) {
    if (first < ends.size()) {
      try {
        ends.get(first).run();
      } finally {
        endFrom(first + 1);
      }
    }
  }

  @SuppressWarnings("unchecked") // A copy has the type of its array.
  private <A> DeviceArray<A> copyOf(A array, String name, boolean upload) {
    Objects.requireNonNull(array, name + " is null");
    DeviceArray<?> copy = copies.get(array);
    if (copy == null) {
      Kept kept = device.hold(array).orElse(null);
      if (kept != null) {
        ends.add(kept::close);
        return kept.view(array);
      }
      Class<A> type = (Class<A>) array.getClass();
      copy = own(upload ? device.upload(array) : device.allocate(type, Array.getLength(array)));
      copies.put(array, copy);
    }
    return (DeviceArray<A>) copy;
  }

  private <A> DeviceArray<A> written(A array, DeviceArray<A> copy) {
    if (copies.containsKey(array)) {
      downloads.add(() -> copy.download(array));
    }
    return copy;
  }

  private static <A> void download(DeviceArray<A> copy, A array, List<Part> parts) {
    int count = parts.stream().mapToInt(Part::count).sum();
    if (count == 0) {
      return;
    }
    int start = parts.get(0).start();
    int length = parts.get(parts.size() - 1).end() - start;
    if (count == length) {
      Region all = Region.of(length).at(start);
      copy.download(all, array, all);
      return;
    }
    // A region with gaps would take an object for each line, which may be a single element.
    A span = copy.slice(start, length).download();
    for (Part part : parts) {
      for (int line = 0; line < part.lines(); line++) {
        int at = part.start() + line * part.step();
        System.arraycopy(span, at - start, array, at, part.width());
      }
    }
  }

  private <A> DeviceArray<A> own(DeviceArray<A> array) {
    ends.add(array::close);
    return array;
  }
}
