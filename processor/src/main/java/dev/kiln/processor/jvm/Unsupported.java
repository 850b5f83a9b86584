package dev.kiln.processor.jvm;

/** A kernel has something that its split form cannot express. */
final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1;

  Unsupported(String reason) {
    super(reason);
  }
}
