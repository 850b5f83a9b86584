package dev.kiln;

/**
 * An event that the program completes. Work that waits for it, and all that must follow that work,
 * is held back without blocking the thread that starts it. It can gate work on any device.
 *
 * <p>If it is closed or becomes unreachable before it is complete, it fails, so that nothing waits
 * for ever.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface UserEvent extends Event, AutoCloseable {
  /**
   * Lets the work that waits for it start. This does not wait for that work.
   *
   * @throws IllegalStateException if it is already done
   */
  void complete();

  /**
   * Fails it. The work that depends on it never runs, and throws a {@link KilnException} with this
   * cause.
   *
   * @throws IllegalStateException if it is already done
   */
  void fail(Throwable cause);

  /** Fails it, unless it is done. */
  @Override
  void close();
}
