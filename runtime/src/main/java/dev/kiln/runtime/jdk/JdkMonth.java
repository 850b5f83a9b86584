package dev.kiln.runtime.jdk;

import java.time.DateTimeException;
import java.time.Month;

/** Stands for {@link Month}. */
@SuppressWarnings("EnumOrdinal") // The order is specified.
final class JdkMonth {
  static Month of(int value) {
    if (value < 1 || value > 12) {
      throw new DateTimeException("Invalid value for MonthOfYear: " + value);
    }
    return Month.values()[value - 1];
  }

  Month plus(long amount) {
    return Month.values()[(((Month) (Object) this).ordinal() + Math.floorMod(amount, 12)) % 12];
  }
}
