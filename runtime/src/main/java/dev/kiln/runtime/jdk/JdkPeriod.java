package dev.kiln.runtime.jdk;

/** Stands for {@link java.time.Period}, in the manner of {@link JdkLocalDate}. */
final class JdkPeriod {
  private final int years;
  private final int months;
  private final int days;

  private JdkPeriod(long months, long days) {
    this.years = (int) (months / 12);
    this.months = (int) (months % 12);
    this.days = (int) days;
  }

  static JdkPeriod between(JdkLocalDate start, JdkLocalDate end) {
    long months =
        (end.getYear() - (long) start.getYear()) * 12 + end.getMonthValue() - start.getMonthValue();
    int days = end.getDayOfMonth() - start.getDayOfMonth();
    if (months > 0 && days < 0) {
      return new JdkPeriod(
          months - 1, end.toEpochDay() - start.plusMonths(months - 1).toEpochDay());
    }
    return months < 0 && days > 0
        ? new JdkPeriod(months + 1, days - end.lengthOfMonth())
        : new JdkPeriod(months, days);
  }

  int getYears() {
    return years;
  }

  int getMonths() {
    return months;
  }

  int getDays() {
    return days;
  }

  long toTotalMonths() {
    return getYears() * 12L + getMonths();
  }
}
