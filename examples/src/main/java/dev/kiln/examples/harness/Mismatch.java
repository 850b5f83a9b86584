package dev.kiln.examples.harness;

/** Kiln's result is not the expected one. */
public final class Mismatch extends RuntimeException {
  private static final long serialVersionUID = 1;

  Mismatch(String message) {
    super(message);
  }
}
