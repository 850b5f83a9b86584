package dev.kiln.runtime.jdk;

import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Stands for {@link java.time.Duration}, in the manner of {@link JdkLocalDate}. */
@SuppressWarnings({"overrides", "EqualsHashCode"}) // The JDK does not specify the hash.
final class JdkDuration {
  private static final int BILLION = 1_000_000_000;

  private final long seconds;
  private final int nanos;

  private JdkDuration(long seconds, int nanos) {
    this.seconds = seconds;
    this.nanos = nanos;
  }

  static JdkDuration ofSeconds(long seconds, long nanos) {
    return new JdkDuration(
        Math.addExact(seconds, Math.floorDiv(nanos, BILLION)), Math.floorMod(nanos, BILLION));
  }

  static JdkDuration ofSeconds(long seconds) {
    return new JdkDuration(seconds, 0);
  }

  static JdkDuration ofNanos(long nanos) {
    return ofSeconds(0, nanos);
  }

  static JdkDuration ofMillis(long millis) {
    return new JdkDuration(Math.floorDiv(millis, 1000), Math.floorMod(millis, 1000) * 1_000_000);
  }

  static JdkDuration ofMinutes(long minutes) {
    return ofSeconds(Math.multiplyExact(minutes, 60));
  }

  static JdkDuration ofHours(long hours) {
    return ofSeconds(Math.multiplyExact(hours, 3600));
  }

  static JdkDuration ofDays(long days) {
    return ofSeconds(Math.multiplyExact(days, 86_400));
  }

  /** The build refuses what is left of the other kinds of time. */
  static JdkDuration between(Temporal start, Temporal end) {
    JdkInstant first = JdkInstant.of(start);
    JdkInstant last = JdkInstant.of(end);
    return ofSeconds(
        last.getEpochSecond() - first.getEpochSecond(), (long) last.getNano() - first.getNano());
  }

  long getSeconds() {
    return seconds;
  }

  int getNano() {
    return nanos;
  }

  long toSeconds() {
    return getSeconds();
  }

  long toMinutes() {
    return getSeconds() / 60;
  }

  long toHours() {
    return getSeconds() / 3600;
  }

  long toDays() {
    return getSeconds() / 86_400;
  }

  long toMillis() {
    return inParts(1000);
  }

  long toNanos() {
    return inParts(BILLION);
  }

  /** Counts parts of a second, towards zero. */
  private long inParts(int each) {
    int borrowed = isNegative() ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(getSeconds() + borrowed, each),
        (getNano() - borrowed * BILLION) / (BILLION / each));
  }

  boolean isZero() {
    return getSeconds() == 0 && getNano() == 0;
  }

  boolean isNegative() {
    return getSeconds() < 0;
  }

  JdkDuration plus(JdkDuration other) {
    return ofSeconds(
        Math.addExact(getSeconds(), other.getSeconds()), (long) getNano() + other.getNano());
  }

  JdkDuration minus(JdkDuration other) {
    // The least number of seconds has no negation, so Java takes it away in two steps.
    int last = other.getSeconds() == Long.MIN_VALUE ? 1 : 0;
    return ofSeconds(
            Math.subtractExact(getSeconds(), other.getSeconds() + last),
            (long) getNano() - other.getNano())
        .plus(ofSeconds(last));
  }

  int compareTo(JdkDuration other) {
    return getSeconds() != other.getSeconds()
        ? Long.compare(getSeconds(), other.getSeconds())
        : getNano() - other.getNano();
  }

  int compareTo(Object other) {
    return compareTo((JdkDuration) other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdkDuration && compareTo(other) == 0;
  }
}
