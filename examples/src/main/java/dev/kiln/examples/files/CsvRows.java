package dev.kiln.examples.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** The rows of a CSV file that are not blank, split at whichever delimiter it uses. */
record CsvRows(char delimiter, List<Row> rows) {
  private static final int SAMPLE = 50;

  /** The trimmed cells, and the line on which they end. */
  record Row(long line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    /** The number of cells up to the last that is not empty. */
    int width() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return width;
    }
  }

  static CsvRows read(Path file) throws IOException {
    String text;
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setPath(Inputs.requireFile(file))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8;
      text = new String(in.readAllBytes(), charset);
    }
    if (text.indexOf('\0') >= 0) {
      throw new IOException(file + " is not text. Save it as CSV in UTF-8.");
    }
    try {
      // A comma is the last resort, because it may be the decimal mark.
      char delimiter = ',';
      for (char other : new char[] {'|', ';', '\t'}) {
        List<Row> sample = split(text, other, SAMPLE);
        if (2 * sample.stream().filter(row -> row.cells().size() > 1).count() > sample.size()) {
          delimiter = other;
        }
      }
      return new CsvRows(delimiter, split(text, delimiter, Integer.MAX_VALUE));
    } catch (UncheckedIOException e) {
      throw new IOException(
          file + " is not sound CSV: " + Objects.requireNonNull(e.getCause()).getMessage(), e);
    }
  }

  private static List<Row> split(String text, char delimiter, int most) throws IOException {
    boolean guessing = most == SAMPLE;
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(true)
            .setTrim(true)
            .setTrailingData(guessing)
            .setLenientEof(guessing)
            .get();
    var rows = new ArrayList<Row>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord cells : parser) {
        var row = new Row(parser.getCurrentLineNumber(), cells.toList());
        if (row.width() > 0) {
          rows.add(row);
        }
        if (rows.size() == most) {
          break;
        }
      }
    }
    return rows;
  }
}
