package dev.kiln.runtime.jdk;

import java.time.DateTimeException;
import java.time.DayOfWeek;

/** Stands for {@link DayOfWeek}. */
@SuppressWarnings("EnumOrdinal") // The order is specified.
final class JdkDayOfWeek {
  static DayOfWeek of(int value) {
    if (value < 1 || value > 7) {
      throw new DateTimeException("Invalid value for DayOfWeek: " + value);
    }
    return DayOfWeek.values()[value - 1];
  }

  DayOfWeek plus(long amount) {
    return DayOfWeek.values()[
        (((DayOfWeek) (Object) this).ordinal() + Math.floorMod(amount, 7)) % 7];
  }
}
