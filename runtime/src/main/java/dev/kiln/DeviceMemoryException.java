package dev.kiln;

/** The device has no room for an array. It stays usable. */
public final class DeviceMemoryException extends KilnException {
  private static final long serialVersionUID = 1;

  /** Makes one with a message. */
  public DeviceMemoryException(String message) {
    super(message);
  }
}
