package dev.kiln;

/**
 * The device has stopped working for this process, and all that it held is gone. Every later use of
 * it throws this too. Other devices go on working.
 */
public final class DeviceLostException extends KilnException {
  private static final long serialVersionUID = 1;

  /** Makes one with the failure that showed the loss. */
  public DeviceLostException(String message, Throwable cause) {
    super(message, cause);
  }
}
