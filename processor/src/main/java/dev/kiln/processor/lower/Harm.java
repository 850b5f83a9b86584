package dev.kiln.processor.lower;

import java.util.Comparator;
import java.util.stream.Stream;

/** What a kernel could miss, at worst, if some code ran only later on the host, or never. */
enum Harm {
  NONE,
  /** An exception. */
  FAULTS,
  /** A change or a print too. */
  EFFECTS;

  Harm or(Harm other) {
    return compareTo(other) >= 0 ? this : other;
  }

  static Harm worst(Stream<Harm> all) {
    return all.max(Comparator.naturalOrder()).orElse(NONE);
  }
}
