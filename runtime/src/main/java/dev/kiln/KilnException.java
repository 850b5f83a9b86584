package dev.kiln;

import org.jspecify.annotations.Nullable;

/**
 * A device, its driver or a kernel's resources cannot do what was asked. A fault inside a kernel is
 * not one of these: it has the class that Java would throw.
 */
public class KilnException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes one without a cause. */
  public KilnException(String message) {
    super(message);
  }

  /** Makes one with a cause. */
  @SuppressWarnings("exports") // Users need not have JSpecify.
  public KilnException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
