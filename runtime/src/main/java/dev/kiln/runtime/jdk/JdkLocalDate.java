package dev.kiln.runtime.jdk;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.chrono.ChronoLocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalUnit;
import java.time.temporal.UnsupportedTemporalTypeException;
import org.jspecify.annotations.Nullable;

/**
 * Stands for {@link java.time.LocalDate}. Only the getters read its fields, since the host answers
 * those for a date of its own.
 */
@SuppressWarnings({"overrides", "EqualsHashCode"}) // The JDK does not specify a date's hash.
final class JdkLocalDate {
  private static final int DAYS_IN_400_YEARS = 146_097;

  /** From the first of March of the year 0, so that a leap day ends its year. */
  private static final int DAYS_TO_1970 = 719_468;

  private final int year;
  private final int month;
  private final int day;

  private JdkLocalDate(int year, int month, int day) {
    this.year = year;
    this.month = month;
    this.day = day;
  }

  static JdkLocalDate of(int year, Month month, int day) {
    checkYear(year);
    return of(year, month.getValue(), day);
  }

  static JdkLocalDate of(int year, int month, int day) {
    checkYear(year);
    check("MonthOfYear (valid values 1 - 12)", month, 1, 12);
    check("DayOfMonth (valid values 1 - 28/31)", day, 1, 31);
    if (day > length(year, month)) {
      if (day == 29) {
        throw new DateTimeException(
            "Invalid date 'February 29' as '" + year + "' is not a leap year");
      }
      throw new DateTimeException("Invalid date '" + Month.of(month) + " " + day + "'");
    }
    return new JdkLocalDate(year, month, day);
  }

  static JdkLocalDate ofYearDay(int year, int day) {
    checkYear(year);
    check("DayOfYear (valid values 1 - 365/366)", day, 1, 366);
    if (day == 366 && !Year.isLeap(year)) {
      throw new DateTimeException(
          "Invalid date 'DayOfYear 366' as '" + year + "' is not a leap year");
    }
    return new JdkLocalDate(year, 1, 1).plusDays(day - 1L);
  }

  static JdkLocalDate ofEpochDay(long epochDay) {
    check(
        "EpochDay (valid values -365243219162 - 365241780471)",
        epochDay,
        -365_243_219_162L,
        365_241_780_471L);
    long era = Math.floorDiv(epochDay + DAYS_TO_1970, DAYS_IN_400_YEARS);
    int ofEra = (int) (epochDay + DAYS_TO_1970 - era * DAYS_IN_400_YEARS);
    int years = (ofEra - ofEra / 1460 + ofEra / 36_524 - ofEra / 146_096) / 365;
    int ofYear = ofEra - daysIn(years);
    int months = (5 * ofYear + 2) / 153;
    return new JdkLocalDate(
        (int) (era * 400) + years + months / 10,
        (months + 2) % 12 + 1,
        ofYear - (153 * months + 2) / 5 + 1);
  }

  long toEpochDay() {
    int years = getMonthValue() > 2 ? getYear() : getYear() - 1;
    int ofEra =
        daysIn(Math.floorMod(years, 400))
            + (153 * ((getMonthValue() + 9) % 12) + 2) / 5
            + getDayOfMonth()
            - 1;
    return (long) Math.floorDiv(years, 400) * DAYS_IN_400_YEARS + ofEra - DAYS_TO_1970;
  }

  private static int daysIn(int yearsOfEra) {
    return 365 * yearsOfEra + yearsOfEra / 4 - yearsOfEra / 100;
  }

  private static int length(int year, int month) {
    return month == 2 ? (Year.isLeap(year) ? 29 : 28) : 30 + ((month + month / 8) & 1);
  }

  private static void checkYear(long year) {
    check("Year (valid values -999999999 - 999999999)", year, Year.MIN_VALUE, Year.MAX_VALUE);
  }

  static void check(String field, long value, long least, long most) {
    if (value < least || value > most) {
      throw new DateTimeException("Invalid value for " + field + ": " + value);
    }
  }

  /** The day, or the month's last if it is shorter. */
  private JdkLocalDate movedTo(long newYear, int month) {
    checkYear(newYear);
    return new JdkLocalDate(
        (int) newYear, month, Math.min(getDayOfMonth(), length((int) newYear, month)));
  }

  int getYear() {
    return year;
  }

  int getMonthValue() {
    return month;
  }

  Month getMonth() {
    return Month.of(getMonthValue());
  }

  int getDayOfMonth() {
    return day;
  }

  int getDayOfYear() {
    return (int) (toEpochDay() - new JdkLocalDate(getYear(), 1, 1).toEpochDay()) + 1;
  }

  DayOfWeek getDayOfWeek() {
    return DayOfWeek.THURSDAY.plus(toEpochDay());
  }

  boolean isLeapYear() {
    return Year.isLeap(getYear());
  }

  int lengthOfMonth() {
    return length(getYear(), getMonthValue());
  }

  int lengthOfYear() {
    return isLeapYear() ? 366 : 365;
  }

  JdkLocalDate withYear(int newYear) {
    return movedTo(newYear, getMonthValue());
  }

  JdkLocalDate withMonth(int month) {
    check("MonthOfYear (valid values 1 - 12)", month, 1, 12);
    return movedTo(getYear(), month);
  }

  JdkLocalDate withDayOfMonth(int day) {
    return of(getYear(), getMonthValue(), day);
  }

  JdkLocalDate withDayOfYear(int day) {
    return ofYearDay(getYear(), day);
  }

  JdkLocalDate plusDays(long days) {
    return ofEpochDay(Math.addExact(toEpochDay(), days));
  }

  JdkLocalDate plusWeeks(long weeks) {
    return plusDays(Math.multiplyExact(weeks, 7));
  }

  JdkLocalDate plusMonths(long months) {
    long count = getYear() * 12L + getMonthValue() - 1 + months;
    return movedTo(Math.floorDiv(count, 12), Math.floorMod(count, 12) + 1);
  }

  JdkLocalDate plusYears(long years) {
    return movedTo(getYear() + years, getMonthValue());
  }

  JdkLocalDate minusDays(long days) {
    return plusDays(negated(days));
  }

  JdkLocalDate minusWeeks(long weeks) {
    return plusWeeks(negated(weeks));
  }

  JdkLocalDate minusMonths(long months) {
    return plusMonths(negated(months));
  }

  JdkLocalDate minusYears(long years) {
    return plusYears(negated(years));
  }

  private static long negated(long amount) {
    return -Math.max(amount, -Long.MAX_VALUE);
  }

  /** A kernel has no {@code from}, so the build refuses a time that may be of another kind. */
  private static JdkLocalDate dateOf(Temporal time) {
    return (JdkLocalDate)
        (Object) (time.getClass() == LocalDate.class ? time : LocalDate.from(time));
  }

  long until(Temporal end, TemporalUnit unit) {
    JdkLocalDate last = dateOf(end);
    long days = last.toEpochDay() - toEpochDay();
    long months =
        (((last.getYear() - (long) getYear()) * 12 + last.getMonthValue() - getMonthValue()) * 32
                + last.getDayOfMonth()
                - getDayOfMonth())
            / 32;
    return switch ((ChronoUnit) unit) {
      case DAYS -> days;
      case WEEKS -> days / 7;
      case MONTHS -> months;
      case YEARS -> months / 12;
      case DECADES -> months / 120;
      case CENTURIES -> months / 1200;
      case MILLENNIA -> months / 12_000;
      case ERAS -> (last.getYear() > 0 ? 1 : 0) - (getYear() > 0 ? 1 : 0);
      default -> throw new UnsupportedTemporalTypeException("Unsupported unit: " + unit);
    };
  }

  int compareTo(ChronoLocalDate date) {
    JdkLocalDate other = dateOf(date);
    return getYear() != other.getYear()
        ? getYear() - other.getYear()
        : getMonthValue() != other.getMonthValue()
            ? getMonthValue() - other.getMonthValue()
            : getDayOfMonth() - other.getDayOfMonth();
  }

  int compareTo(Object date) {
    return compareTo((ChronoLocalDate) date);
  }

  boolean isBefore(ChronoLocalDate other) {
    return compareTo(other) < 0;
  }

  boolean isAfter(ChronoLocalDate other) {
    return compareTo(other) > 0;
  }

  boolean isEqual(ChronoLocalDate other) {
    return compareTo(other) == 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdkLocalDate date && compareTo(date) == 0;
  }
}
