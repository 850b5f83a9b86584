package dev.kiln.runtime.jdk;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Stands for {@link Instant}, in the manner of {@link JdkLocalDate}. */
@SuppressWarnings({"overrides", "EqualsHashCode"}) // The JDK does not specify the hash.
final class JdkInstant {
  private static final long FIRST_SECOND = -31_557_014_167_219_200L;
  private static final long LAST_SECOND = 31_556_889_864_403_199L;

  private final long seconds;
  private final int nanos;

  private JdkInstant(JdkDuration since1970) {
    seconds = since1970.getSeconds();
    nanos = since1970.getNano();
    if (seconds < FIRST_SECOND || seconds > LAST_SECOND) {
      throw new DateTimeException("Instant exceeds minimum or maximum instant");
    }
  }

  /** A kernel has no {@code from}, so the build refuses a time that may be of another kind. */
  static JdkInstant of(Temporal time) {
    return (JdkInstant) (Object) (time.getClass() == Instant.class ? time : Instant.from(time));
  }

  static JdkInstant ofEpochSecond(long seconds) {
    return new JdkInstant(JdkDuration.ofSeconds(seconds));
  }

  static JdkInstant ofEpochSecond(long seconds, long nanos) {
    return new JdkInstant(JdkDuration.ofSeconds(seconds, nanos));
  }

  static JdkInstant ofEpochMilli(long millis) {
    return new JdkInstant(JdkDuration.ofMillis(millis));
  }

  long getEpochSecond() {
    return seconds;
  }

  int getNano() {
    return nanos;
  }

  long toEpochMilli() {
    int borrowed = getEpochSecond() < 0 ? 1 : 0;
    return Math.addExact(
        Math.multiplyExact(getEpochSecond() + borrowed, 1000),
        getNano() / 1_000_000 - borrowed * 1000L);
  }

  JdkInstant plusSeconds(long seconds) {
    return new JdkInstant(since1970().plus(JdkDuration.ofSeconds(seconds)));
  }

  JdkInstant plusMillis(long millis) {
    return new JdkInstant(since1970().plus(JdkDuration.ofMillis(millis)));
  }

  JdkInstant plusNanos(long nanos) {
    return new JdkInstant(since1970().plus(JdkDuration.ofNanos(nanos)));
  }

  JdkInstant minusSeconds(long seconds) {
    return plusSeconds(-Math.max(seconds, -Long.MAX_VALUE));
  }

  JdkInstant minusMillis(long millis) {
    return new JdkInstant(since1970().minus(JdkDuration.ofMillis(millis)));
  }

  JdkInstant minusNanos(long nanos) {
    return new JdkInstant(since1970().minus(JdkDuration.ofNanos(nanos)));
  }

  private JdkDuration since1970() {
    return JdkDuration.ofSeconds(getEpochSecond(), getNano());
  }

  int compareTo(JdkInstant other) {
    return since1970().compareTo(other.since1970());
  }

  int compareTo(Object other) {
    return compareTo((JdkInstant) other);
  }

  boolean isBefore(JdkInstant other) {
    return compareTo(other) < 0;
  }

  boolean isAfter(JdkInstant other) {
    return compareTo(other) > 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdkInstant && compareTo(other) == 0;
  }
}
