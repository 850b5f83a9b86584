package dev.kiln.processor.bytecode;

/** Says that a method has a form that no Java compiler writes. The message names it. */
final class Untranslatable extends RuntimeException {
  private static final long serialVersionUID = 1;

  Untranslatable(String form) {
    super(form, null, false, false);
  }
}
