package dev.kiln;

/** An OpenCL call failed. For a build, the message holds the compiler's log. */
public final class OpenClException extends KilnException {
  private static final long serialVersionUID = 1;

  private final String errorName;

  /** Makes one for the error of that name. */
  public OpenClException(String errorName, String message) {
    super(message);
    this.errorName = errorName;
  }

  /** The name of the error, such as {@code CL_BUILD_PROGRAM_FAILURE}. */
  public String errorName() {
    return errorName;
  }
}
