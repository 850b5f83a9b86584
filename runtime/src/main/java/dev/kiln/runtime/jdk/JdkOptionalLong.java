package dev.kiln.runtime.jdk;

import java.util.NoSuchElementException;

/** Stands for {@link java.util.OptionalLong}. */
final class JdkOptionalLong {
  private final boolean present;
  private final long value;

  JdkOptionalLong(boolean present, long value) {
    this.present = present;
    this.value = value;
  }

  static JdkOptionalLong empty() {
    return new JdkOptionalLong(false, 0);
  }

  static JdkOptionalLong of(long value) {
    return new JdkOptionalLong(true, value);
  }

  boolean isPresent() {
    return present;
  }

  boolean isEmpty() {
    return !present;
  }

  long orElse(long other) {
    return present ? value : other;
  }

  long orElseThrow() {
    return getAsLong();
  }

  long getAsLong() {
    if (!present) {
      throw new NoSuchElementException("No value present");
    }
    return value;
  }
}
