package dev.kiln.examples.harness;

/** The device lacks something that an example is about. */
public final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unsupported(String message) {
    super(message);
  }
}
