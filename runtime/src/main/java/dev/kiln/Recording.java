package dev.kiln;

/**
 * Launches and copies that were planned once, and can run many times at less cost to the host.
 * Their scalars are fixed, so what changes between runs must lie in device arrays. It is
 * thread-safe.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 *
 * @see CommandQueue#record
 */
public interface Recording extends AutoCloseable {
  /**
   * Starts all of its work on its queue, in the order of the recording. Other work waits for it,
   * and meets its faults, as if the calls had been made again.
   *
   * @param after what all of its work must wait for
   * @return an event that is done when all of it is, and that throws its first fault
   * @throws IllegalStateException if it is closed, as its queue or one of its arrays may be too, or
   *     if a Java array that it read has changed. Nothing runs then.
   */
  Event runAsync(Event... after);

  /** Runs it and waits. */
  void run();

  /** Leaves it an action to run when it is closed, such as to free memory that only it needs. */
  void onClose(Runnable action);

  /** Frees it, once the runs that have started are done. It does not wait for them. */
  @Override
  void close();
}
