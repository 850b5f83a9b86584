package dev.kiln.tests.differential;

import static java.util.Objects.requireNonNull;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An async launch whose flat arrays are slices from the middle of larger device arrays. So they
 * start at any alignment, and a write just outside one changes a margin that is checked.
 */
final class SlicedLaunch {
  private static final int MARGIN = 4;

  /** An array on the device, with {@code before} elements of margin in front of it. */
  private record Placed(
      Object padded, int before, DeviceArray<Object> whole, DeviceArray<Object> slice) {}

  private final Device device;
  private final IdentityHashMap<Object, Placed> placed = new IdentityHashMap<>();
  private int shift;

  /** A shift of 0 puts every array at a multiple of four elements. */
  SlicedLaunch(Device device, int shift) {
    this.device = device;
    this.shift = shift;
  }

  /** Acts as the blocking launch does: the call's arrays hold the results afterwards. */
  @Nullable Object run(Launcher launcher, String name, Call call, Class<?> resultType)
      throws ReflectiveOperationException {
    Object result = resultType == void.class ? null : Array.newInstance(resultType, 1);
    try {
      var arguments = new ArrayList<Object>();
      for (Object argument : call.arguments()) {
        arguments.add(argument.getClass().isArray() ? place(argument) : argument);
      }
      if (result != null) {
        arguments.add(place(result));
      }
      arguments.add(new Event[0]);
      var done = (Event) requireNonNull(launcher.call(name + "Async", call.range(), arguments));
      try {
        done.await();
        placed.forEach((array, place) -> place.slice().download(array));
      } catch (Exception | AssertionError | StackOverflowError fault) {
        placed.values().forEach(SlicedLaunch::checkMargins);
        throw new InvocationTargetException(fault);
      }
      placed.values().forEach(SlicedLaunch::checkMargins);
      return result == null ? null : Array.get(result, 0);
    } finally {
      placed.values().forEach(place -> place.whole().close());
    }
  }

  private DeviceArray<Object> place(Object array) {
    return placed.computeIfAbsent(array, this::upload).slice();
  }

  private Placed upload(Object array) {
    Class<?> element = requireNonNull(array.getClass().getComponentType());
    if (element.isArray()) {
      DeviceArray<Object> whole = device.upload(array);
      return new Placed(array, 0, whole, whole);
    }
    int length = Array.getLength(array);
    int before = MARGIN + shift % MARGIN;
    shift += shift / MARGIN;
    Object padded = Array.newInstance(element, before + length + MARGIN);
    System.arraycopy(array, 0, padded, before, length);
    DeviceArray<Object> whole = device.upload(padded);
    return new Placed(padded, before, whole, whole.slice(before, length));
  }

  private static void checkMargins(Placed place) {
    if (place.before() == 0) {
      return;
    }
    for (int from : new int[] {place.before() - MARGIN, place.before() + place.slice().length()}) {
      Object margin = place.whole().slice(from, MARGIN).download();
      for (int e = 0; e < MARGIN; e++) {
        if (!Objects.equals(Array.get(margin, e), Array.get(place.padded(), from + e))) {
          throw new StrayWrite(
              "element "
                  + (from + e - place.before())
                  + " of a slice of "
                  + place.slice().length()
                  + " was written");
        }
      }
    }
  }

  /** A launch changed memory outside its arguments. */
  static final class StrayWrite extends RuntimeException {
    private static final long serialVersionUID = 1;

    StrayWrite(String message) {
      super(message);
    }
  }
}
