package dev.kiln.runtime.jdk;

/** Stands for {@link java.time.YearMonth}, in the manner of {@link JdkLocalDate}. */
final class JdkYearMonth {
  private final JdkLocalDate first;

  private JdkYearMonth(JdkLocalDate first) {
    this.first = first;
  }

  static JdkYearMonth of(int year, int month) {
    return new JdkYearMonth(JdkLocalDate.of(year, month, 1));
  }

  int getYear() {
    return first.getYear();
  }

  int getMonthValue() {
    return first.getMonthValue();
  }

  int lengthOfMonth() {
    return atDay(1).lengthOfMonth();
  }

  JdkYearMonth plusMonths(long months) {
    return new JdkYearMonth(atDay(1).plusMonths(months));
  }

  JdkLocalDate atDay(int day) {
    return JdkLocalDate.of(getYear(), getMonthValue(), day);
  }

  JdkLocalDate atEndOfMonth() {
    return atDay(lengthOfMonth());
  }
}
