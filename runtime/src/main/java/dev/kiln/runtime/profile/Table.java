package dev.kiln.runtime.profile;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A device's totals as text, with the row that took longest first. */
final class Table {
  private static final List<String> HEADINGS =
      List.of(
          "launches",
          "kernel ms",
          "mean us",
          "copies",
          "bytes copied",
          "copy ms",
          "GB/s",
          "last variant");

  private Table() {}

  static String of(Log log) {
    synchronized (log) {
      if (log.totals.isEmpty()) {
        return "";
      }
      String title = "Kiln on " + log.device;
      int width = log.totals.keySet().stream().mapToInt(String::length).max().orElseThrow();
      String format = "%-" + Math.max(width, 6) + "s %9s %11s %11s %7s %14s %11s %8s  %s%n";
      var text = new StringBuilder(title).append(System.lineSeparator());
      text.append(line(format, "kernel", HEADINGS));
      log.totals.entrySet().stream()
          .sorted(
              Comparator.comparingLong(
                  row -> -row.getValue().launchNanos - row.getValue().copyNanos))
          .forEach(row -> text.append(line(format, row.getKey(), cells(row.getValue()))));
      return text.toString();
    }
  }

  private static List<String> cells(Log.Totals row) {
    boolean ran = row.launches > 0;
    boolean copied = row.copies > 0;
    return List.of(
        cell(ran, "%d", row.launches),
        cell(ran, "%.3f", row.launchNanos / 1e6),
        cell(ran, "%.1f", row.launchNanos / 1e3 / row.launches),
        cell(copied, "%d", row.copies),
        cell(copied, "%d", row.bytes),
        cell(copied, "%.3f", row.copyNanos / 1e6),
        cell(row.copyNanos > 0, "%.2f", (double) row.bytes / row.copyNanos),
        cell(ran, "%s", row.variant));
  }

  private static String cell(boolean known, String format, Object value) {
    return known ? String.format(Locale.ROOT, format, value) : "-";
  }

  private static String line(String format, String name, List<String> cells) {
    return format.formatted(Stream.concat(Stream.of(name), cells.stream()).toArray());
  }
}
