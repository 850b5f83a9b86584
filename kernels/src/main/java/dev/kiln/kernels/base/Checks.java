package dev.kiln.kernels.base;

import dev.kiln.DeviceArray;
import java.lang.reflect.Array;
import java.util.Locale;
import java.util.Objects;

/** Checks of arguments. Each error calls the argument by the name that it is given. */
public final class Checks {
  private Checks() {}

  /** Throws {@link IllegalArgumentException} with a formatted message unless a condition holds. */
  public static void require(boolean condition, String format, Object... arguments) {
    if (!condition) {
      throw new IllegalArgumentException(String.format(Locale.ROOT, format, arguments));
    }
  }

  /** Returns a size or a count, unless it is negative. */
  public static int notNegative(int value, String name) {
    require(value >= 0, "%s is %s, and must not be negative", name, value);
    return value;
  }

  /** The length of a Java array or a device array, which must not be null. */
  public static int length(Object array, String name) {
    Objects.requireNonNull(array, () -> name + " is null");
    if (array instanceof DeviceArray<?> onDevice) {
      return onDevice.length();
    }
    return Array.getLength(array);
  }

  /** Checks that a context is open and an array on its device, and returns the array's length. */
  public static int on(Context context, DeviceArray<?> array, String name) {
    context.checkOpen();
    int length = length(array, name);
    if (!array.device().equals(context.device())) {
      throw new IllegalArgumentException(
          name + " is on " + array.device().name() + ", not on " + context.device().name());
    }
    return length;
  }

  /** Checks that a Java array or a device array has exactly this length. */
  public static void exactly(Object array, long needed, String name) {
    int length = length(array, name);
    require(length == needed, "%s has %s elements, and must have %s", name, length, needed);
  }

  /** Checks that a Java array or a device array has at least this length. */
  public static void atLeast(Object array, long needed, String name) {
    int length = length(array, name);
    require(length >= needed, "%s has %s elements, and must have %s or more", name, length, needed);
  }

  /** Checks the array for a scalar result, and returns its element 0. */
  public static <A> DeviceArray<A> result(Context context, DeviceArray<A> result) {
    on(context, result, "result");
    atLeast(result, 1, "result");
    return result.length() == 1 ? result : result.slice(0, 1);
  }

  /**
   * The input of a call that overwrites an output of the same length, and may work in place. If it
   * does, that is {@code out} itself. Otherwise the output is discarded.
   */
  public static <A> DeviceArray<A> inputOf(DeviceArray<A> in, DeviceArray<A> out) {
    if (!in.overlaps(out)) {
      out.discard();
      return in;
    }
    // Two slices of one length are the same elements if their first ones are.
    require(
        in.slice(0, 1).overlaps(out.slice(0, 1)), "out overlaps in, but is not the same elements");
    return out;
  }

  /** Checks that an output shares no element with another argument. */
  public static void apart(DeviceArray<?> output, String name, DeviceArray<?> other, String its) {
    require(!output.overlaps(other), "%s overlaps %s", name, its);
  }
}
