package dev.kiln.runtime.order;

/**
 * Work was refused before it began, because it writes memory whose arrays are leaving the device.
 */
public final class RetiredException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  private final transient Allocation allocation;

  public RetiredException(Allocation allocation) {
    super("Another thread has closed the scope that kept the array");
    this.allocation = allocation;
  }

  public Allocation allocation() {
    return allocation;
  }
}
