package dev.kiln.runtime.jdk;

import java.util.concurrent.TimeUnit;

/** Stands for {@link TimeUnit}. */
final class JdkTimeUnit {
  long convert(long amount, TimeUnit unit) {
    return scale(amount, unit, self());
  }

  long toNanos(long amount) {
    return scale(amount, self(), TimeUnit.NANOSECONDS);
  }

  long toMicros(long amount) {
    return scale(amount, self(), TimeUnit.MICROSECONDS);
  }

  long toMillis(long amount) {
    return scale(amount, self(), TimeUnit.MILLISECONDS);
  }

  long toSeconds(long amount) {
    return scale(amount, self(), TimeUnit.SECONDS);
  }

  long toMinutes(long amount) {
    return scale(amount, self(), TimeUnit.MINUTES);
  }

  long toHours(long amount) {
    return scale(amount, self(), TimeUnit.HOURS);
  }

  long toDays(long amount) {
    return scale(amount, self(), TimeUnit.DAYS);
  }

  private TimeUnit self() {
    return (TimeUnit) (Object) this;
  }

  private static long scale(long amount, TimeUnit from, TimeUnit to) {
    if (nanos(from) <= nanos(to)) {
      return amount / (nanos(to) / nanos(from));
    }
    long ratio = nanos(from) / nanos(to);
    long most = Long.MAX_VALUE / ratio;
    return amount > most ? Long.MAX_VALUE : amount < -most ? Long.MIN_VALUE : amount * ratio;
  }

  private static long nanos(TimeUnit unit) {
    return switch (unit) {
      case NANOSECONDS -> 1;
      case MICROSECONDS -> 1000;
      case MILLISECONDS -> 1_000_000;
      case SECONDS -> 1_000_000_000;
      case MINUTES -> 60_000_000_000L;
      case HOURS -> 3_600_000_000_000L;
      case DAYS -> 86_400_000_000_000L;
    };
  }
}
