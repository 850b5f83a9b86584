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

  /**
   * Waits for the launches that write the array, and copies back the elements that they changed. A
   * fault of theirs is thrown after the copy.
   *
   * @throws KilnException if the device may have missed a host write that was never pushed. The
   *     Java array then has that write, and the device's other results.
   */
  void pull(Object array);

  /** The device's copy of the array. It can be used until this scope is closed. */
  <A> DeviceArray<A> view(A array);

  /**
   * {@linkplain #pull Pulls} the arrays that no other scope of this thread keeps. If several arrays
   * fail, the later exceptions are suppressed by the first.
   */
  @Override
  void close();
}
