package dev.kiln.examples.files;

import dev.kiln.examples.files.CsvRows.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the header and the numbers among a file's rows. It asks when a number is in doubt. */
final class TableReader {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?|sum:?");

  private final Path file;
  private final char delimiter;
  private final int width;
  private final @Nullable Row header;
  private final List<Row> rows;
  private final List<String> notes = new ArrayList<>();

  TableReader(Path file, CsvRows csv, boolean headerHasNumbers) throws IOException {
    this.file = file;
    delimiter = csv.delimiter();
    List<Row> all = csv.rows();
    int usual =
        all.stream().mapToInt(Row::width).sorted().skip(all.size() / 2).findFirst().orElse(0);
    int first = 0;
    while (first < all.size()
        && !(headerHasNumbers
            ? all.get(first).width() >= usual
            : startsData(all.get(first), usual))) {
      first++;
    }
    first += headerHasNumbers ? 1 : 0;
    if (first >= all.size()) {
      throw new IOException(file + " has no rows of numbers.");
    }
    header = first > 0 && all.get(first - 1).width() > usual / 2 ? all.get(first - 1) : null;
    rows = all.subList(first, all.size());
    width = header != null ? header.cells().size() : usual;
    if (header == null) {
      notes.add("Found no header. If line " + rows.get(0).line() + " is one, pass --header.");
    }
    int titles = first - (header != null ? 1 : 0);
    if (titles > 0) {
      notes.add("Left out the title, down to line " + all.get(titles - 1).line() + ".");
    }
  }

  private static boolean startsData(Row row, int usualWidth) {
    return row.cells().size() >= usualWidth && row.cells().stream().anyMatch(DecimalMark::isNumber);
  }

  Table read(List<String> wanted, @Nullable DecimalMark given) throws IOException {
    for (Row row : rows) {
      if (row.width() > width) {
        throw problem(
            row, "it has " + row.width() + " cells, but the table has " + width + " columns");
      }
    }
    Row last = rows.get(rows.size() - 1);
    if (last.cells().stream().anyMatch(cell -> TOTAL.matcher(cell).matches())) {
      throw problem(last, "this looks like a row of totals. Remove it");
    }
    List<Integer> chosen = wanted.isEmpty() ? numericColumns() : find(wanted);
    DecimalMark mark = given != null ? given : decimalMark(chosen);
    var columns = new ArrayList<double[]>();
    for (int column : chosen) {
      columns.add(numbers(column, mark));
    }
    return new Table(chosen.stream().map(this::name).toList(), columns, notes);
  }

  private List<Integer> numericColumns() throws IOException {
    var chosen = new ArrayList<Integer>();
    for (int column = 0; column < width; column++) {
      long filled = cells(column).filter(cell -> !cell.isEmpty()).count();
      if (filled == 0) {
        continue;
      }
      if (2 * cells(column).filter(DecimalMark::isNumber).count() < filled) {
        String example =
            cells(column)
                .filter(cell -> !cell.isEmpty() && !DecimalMark.isNumber(cell))
                .findFirst()
                .orElseThrow();
        notes.add("Left out " + name(column) + ", which holds text such as \"" + example + "\".");
      } else if (column == 0 && header != null && header.cell(0).isEmpty()) {
        notes.add("Left out the first column, which has no name, as row numbers.");
      } else {
        chosen.add(column);
      }
    }
    if (chosen.isEmpty()) {
      throw new IOException(file + " has no column of numbers.");
    }
    return chosen;
  }

  private List<Integer> find(List<String> wanted) throws IOException {
    List<String> names = IntStream.range(0, width).mapToObj(this::name).toList();
    var chosen = new ArrayList<Integer>();
    for (String each : wanted) {
      String name = each.strip();
      int column =
          IntStream.range(0, width)
              .filter(c -> names.get(c).equalsIgnoreCase(name))
              .findFirst()
              .orElse(name.matches("\\d{1,9}") ? Integer.parseInt(name) - 1 : -1);
      if (column < 0 || column >= width) {
        throw new IOException(
            file + " has no column \"" + name + "\". It has " + String.join(", ", names) + ".");
      }
      chosen.add(column);
    }
    return chosen;
  }

  /** The first number that only one mark can read settles it. 1,234 alone does not. */
  private DecimalMark decimalMark(List<Integer> columns) throws IOException {
    IOException doubt = null;
    for (Row row : rows) {
      for (int column : columns) {
        String cell = row.cell(column);
        boolean point = DecimalMark.POINT.reads(cell);
        boolean comma = DecimalMark.COMMA.reads(cell);
        if (point != comma || (point && delimiter == ',' && cell.contains("."))) {
          return point ? DecimalMark.POINT : DecimalMark.COMMA;
        }
        if (doubt == null && point && (cell.contains(".") || cell.contains(","))) {
          doubt =
              problem(
                  row,
                  "\""
                      + cell
                      + "\" may have decimals or thousands. Pass --decimal point or --decimal comma");
        }
      }
    }
    if (doubt != null) {
      throw doubt;
    }
    return DecimalMark.POINT;
  }

  private double[] numbers(int column, DecimalMark mark) throws IOException {
    double[] numbers = new double[rows.size()];
    for (int i = 0; i < numbers.length; i++) {
      String cell = rows.get(i).cell(column);
      numbers[i] = mark.reads(cell) ? mark.parse(cell) : Double.NaN;
      if (!Double.isFinite(numbers[i])) {
        String is =
            cell.isEmpty()
                ? "empty"
                : "\""
                    + cell
                    + "\", not a finite number with a decimal "
                    + mark.name().toLowerCase(Locale.ROOT);
        throw problem(
            rows.get(i),
            name(column) + " is " + is + ". Mend or remove the line, or choose other --columns");
      }
    }
    return numbers;
  }

  private Stream<String> cells(int column) {
    return rows.stream().map(row -> row.cell(column));
  }

  private String name(int column) {
    return header == null || header.cell(column).isEmpty()
        ? "column " + (column + 1)
        : header.cell(column);
  }

  private IOException problem(Row row, String what) {
    return new IOException(file + ", line " + row.line() + ": " + what + ".");
  }
}
