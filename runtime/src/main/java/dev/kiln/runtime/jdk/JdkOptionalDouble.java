package dev.kiln.runtime.jdk;

import java.util.NoSuchElementException;

/** Stands for {@link java.util.OptionalDouble}. */
final class JdkOptionalDouble {
  private final boolean present;
  private final double value;

  JdkOptionalDouble(boolean present, double value) {
    this.present = present;
    this.value = value;
  }

  static JdkOptionalDouble empty() {
    return new JdkOptionalDouble(false, 0);
  }

  static JdkOptionalDouble of(double value) {
    return new JdkOptionalDouble(true, value);
  }

  boolean isPresent() {
    return present;
  }

  boolean isEmpty() {
    return !present;
  }

  double orElse(double other) {
    return present ? value : other;
  }

  double orElseThrow() {
    return getAsDouble();
  }

  double getAsDouble() {
    if (!present) {
      throw new NoSuchElementException("No value present");
    }
    return value;
  }
}
