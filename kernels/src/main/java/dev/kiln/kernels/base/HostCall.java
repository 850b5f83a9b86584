package dev.kiln.kernels.base;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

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
  private final Device device;
  private final IdentityHashMap<Object, DeviceArray<?>> copies = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Runnable> downloads = new IdentityHashMap<>();
  private final List<DeviceArray<?>> owned = new ArrayList<>();

  HostCall(Device device) {
    this.device = device;
  }

  /** An array that the call only reads. Errors call it by the name. */
  public <A> DeviceArray<A> in(A array, String name) {
    return copyOf(array, name, true);
  }

  /** An array of which the call reads some elements, or leaves some alone. */
  public <A> DeviceArray<A> inOut(A array, String name) {
    return written(array, copyOf(array, name, true));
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
    downloads.values().forEach(Runnable::run);
  }

  /** Runs a call that writes one number, and returns that. */
  public <A> Number scalar(Element<A> element, Function<DeviceArray<A>, Event> call) {
    DeviceArray<A> result = temporary(element, 1);
    finish(call.apply(result));
    return element.first(result.download());
  }

  @Override
  public void close() {
    owned.forEach(DeviceArray::close);
  }

  @SuppressWarnings("unchecked") // A copy has the type of its array.
  private <A> DeviceArray<A> copyOf(A array, String name, boolean upload) {
    Objects.requireNonNull(array, name + " is null");
    Optional<DeviceArray<A>> kept = device.kept(array);
    if (kept.isPresent()) {
      return kept.get();
    }
    DeviceArray<?> copy = copies.get(array);
    if (copy == null) {
      Class<A> type = (Class<A>) array.getClass();
      copy = own(upload ? device.upload(array) : device.allocate(type, Array.getLength(array)));
      copies.put(array, copy);
    }
    return (DeviceArray<A>) copy;
  }

  private <A> DeviceArray<A> written(A array, DeviceArray<A> copy) {
    if (copies.containsKey(array)) {
      downloads.put(array, () -> copy.download(array));
    }
    return copy;
  }

  private <A> DeviceArray<A> own(DeviceArray<A> array) {
    owned.add(array);
    return array;
  }
}
