package dev.kiln.runtime.description;

/**
 * A value that a kernel gets from the host.
 *
 * @param owner the class that the origin names; empty for an argument or the receiver
 * @param member the field that the origin names, or empty
 */
public record Input(
    String name,
    String type,
    Use use,
    Origin origin,
    String owner,
    String member,
    boolean constant,
    boolean deviceOnly) {

  /** What the kernel does with it. */
  public enum Use {
    VALUE,
    SPECIAL,
    LOCAL,
    NONE,
    READ,
    WRITE,
    READWRITE;

    /** Whether it is an array in global or constant memory. */
    public boolean isArray() {
      return this == NONE || this == READ || writes();
    }

    public boolean writes() {
      return this == WRITE || this == READWRITE;
    }
  }

  /** Where the host finds it. */
  public enum Origin {
    ARGUMENT,
    RECEIVER,
    FIELD,
    STATIC,
    CONSTANTS,
    ASSERTIONS
  }
}
