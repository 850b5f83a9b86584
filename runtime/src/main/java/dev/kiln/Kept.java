package dev.kiln;

/**
 * A scope in which Java arrays stay on a device. Launches use the device's copy of such an array,
 * and copy nothing. Scopes are device-wide and counted, and follow the identity of the array.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface Kept extends AutoCloseable {
  /** Copies the Java array, which is kept or is a row of a kept array, to the device. */
  void push(Object array);

  /** Waits for the launches that write the array, and copies it from the device. */
  void pull(Object array);

  /** The device's copy of the array. It can be used until this scope is closed. */
  <A> DeviceArray<A> view(A array);

  /**
   * Copies back the arrays that no other scope keeps, if the device has written them since they
   * were last pulled or pushed. Each row of a matrix counts by itself. If several arrays fail, the
   * later exceptions are suppressed by the first.
   */
  @Override
  void close();
}
