package dev.kiln.benchmarks.measure;

import java.util.List;
import java.util.Locale;

/** Draws the ratios in the tables of a run as SVG bars on a logarithmic scale. */
public final class Chart {
  private static final int WIDTH = 960;
  private static final int TOP = 56;
  private static final int LINE = 20;
  private static final int LABELS = 470;
  private static final int EVEN = 740;
  private static final int PIXELS_PER_DOUBLING = 40;
  private static final int MOST_DOUBLINGS = 6;
  private static final int MOST_DOUBLINGS_SLOWER = 3;

  private final StringBuilder body = new StringBuilder();
  private int y = TOP;

  private Chart() {}

  /** Returns the chart of a report: its headings, and the lines that {@link Row} wrote. */
  public static String of(List<String> report) {
    Chart chart = new Chart();
    for (String line : report) {
      String[] cells = line.split(" *\\| *", -1);
      if (line.startsWith("## ")) {
        chart.heading(line.substring(3));
      } else if (cells.length == 9 && cells[6].matches("[0-9.]+")) {
        chart.bar(cells[1] + " / " + cells[4], Double.parseDouble(cells[6]), cells[7]);
      }
    }
    return chart.finish();
  }

  private void heading(String title) {
    y += LINE + 6;
    add("<text x='8' y='%d' font-weight='bold'>%s</text>", y, escape(title));
  }

  private void bar(String label, double ratio, String target) {
    y += LINE;
    double end = position(ratio);
    String colour = target.isEmpty() ? "#8c959f" : target.endsWith("met") ? "#1f6feb" : "#d9480f";
    add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LABELS, y, escape(label));
    add(
        "<rect x='%.1f' y='%d' width='%.1f' height='13' fill='%s'/>",
        Math.min(end, EVEN) - 1, y - 11, Math.abs(end - EVEN) + 2, colour);
    add(
        "<text x='%.1f' y='%d'>%.3g%s</text>",
        Math.max(end, EVEN) + 6, y, ratio, target.endsWith("MISSED") ? " missed" : "");
  }

  private String finish() {
    String bars = body.toString();
    body.setLength(0);
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif'"
            + " font-size='12'>",
        WIDTH, y + LINE);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add(
        "<text x='8' y='22' font-size='14'>Kiln's time divided by its rival's: left of 1 is faster."
            + " Blue meets its target, orange misses it, grey has none.</text>");
    for (int power = -MOST_DOUBLINGS; power <= MOST_DOUBLINGS_SLOWER; power++) {
      int x = EVEN + power * PIXELS_PER_DOUBLING;
      add("<path d='M%d %dV%d' stroke='%s'/>", x, TOP, y + 8, power == 0 ? "#555" : "#e5e5e5");
      add(
          "<text x='%d' y='%d' text-anchor='middle'>%s%d</text>",
          x, TOP - 6, power < 0 ? "1/" : "", 1 << Math.abs(power));
    }
    return body + bars + "</svg>\n";
  }

  /** A bar past the scale ends a little beyond its last line; its label has the figure. */
  private static double position(double ratio) {
    double doublings = Math.log(ratio) / Math.log(2);
    return EVEN
        + PIXELS_PER_DOUBLING
            * Math.max(-MOST_DOUBLINGS - 0.4, Math.min(MOST_DOUBLINGS_SLOWER + 0.4, doublings));
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not a dependency.
  private void add(String format, Object... values) {
    body.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
