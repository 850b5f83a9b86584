package dev.kiln.runtime.jdk;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.ZoneOffset;

/** Stands for {@link java.time.LocalDateTime}, in the manner of {@link JdkLocalDate}. */
final class JdkLocalDateTime {
  private static final int DAY = 86_400;

  private final JdkLocalDate date;
  private final int secondOfDay;
  private final int nano;

  private JdkLocalDateTime(JdkLocalDate date, int secondOfDay, int nano) {
    this.date = date;
    this.secondOfDay = secondOfDay;
    this.nano = nano;
  }

  static JdkLocalDateTime ofEpochSecond(long seconds, int nano, ZoneOffset offset) {
    long local = seconds + offset.getTotalSeconds();
    JdkLocalDate.check("NanoOfSecond (valid values 0 - 999999999)", nano, 0, 999_999_999);
    return new JdkLocalDateTime(
        JdkLocalDate.ofEpochDay(Math.floorDiv(local, DAY)), Math.floorMod(local, DAY), nano);
  }

  static JdkLocalDateTime of(int year, int month, int day, int hour, int minute) {
    return of(year, month, day, hour, minute, 0);
  }

  static JdkLocalDateTime of(int year, int month, int day, int hour, int minute, int second) {
    JdkLocalDate date = JdkLocalDate.of(year, month, day);
    JdkLocalDate.check("HourOfDay (valid values 0 - 23)", hour, 0, 23);
    JdkLocalDate.check("MinuteOfHour (valid values 0 - 59)", minute, 0, 59);
    JdkLocalDate.check("SecondOfMinute (valid values 0 - 59)", second, 0, 59);
    return new JdkLocalDateTime(date, hour * 3600 + minute * 60 + second, 0);
  }

  int getYear() {
    return date.getYear();
  }

  int getMonthValue() {
    return date.getMonthValue();
  }

  int getDayOfMonth() {
    return date.getDayOfMonth();
  }

  int getDayOfYear() {
    return date.getDayOfYear();
  }

  Month getMonth() {
    return Month.of(getMonthValue());
  }

  DayOfWeek getDayOfWeek() {
    return toLocalDate().getDayOfWeek();
  }

  int getHour() {
    return secondOfDay / 3600;
  }

  int getMinute() {
    return secondOfDay / 60 % 60;
  }

  int getSecond() {
    return secondOfDay % 60;
  }

  int getNano() {
    return nano;
  }

  JdkLocalDate toLocalDate() {
    return JdkLocalDate.of(getYear(), getMonthValue(), getDayOfMonth());
  }

  long toEpochSecond(ZoneOffset offset) {
    return toLocalDate().toEpochDay() * DAY
        + (getHour() * 3600 + getMinute() * 60 + getSecond() - offset.getTotalSeconds());
  }
}
