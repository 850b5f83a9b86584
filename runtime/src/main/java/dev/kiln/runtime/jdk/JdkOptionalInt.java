package dev.kiln.runtime.jdk;

import java.util.NoSuchElementException;

/** Stands for {@link java.util.OptionalInt}. */
final class JdkOptionalInt {
  private final boolean present;
  private final int value;

  JdkOptionalInt(boolean present, int value) {
    this.present = present;
    this.value = value;
  }

  static JdkOptionalInt empty() {
    return new JdkOptionalInt(false, 0);
  }

  static JdkOptionalInt of(int value) {
    return new JdkOptionalInt(true, value);
  }

  boolean isPresent() {
    return present;
  }

  boolean isEmpty() {
    return !present;
  }

  int orElse(int other) {
    return present ? value : other;
  }

  int orElseThrow() {
    return getAsInt();
  }

  int getAsInt() {
    if (!present) {
      throw new NoSuchElementException("No value present");
    }
    return value;
  }
}
