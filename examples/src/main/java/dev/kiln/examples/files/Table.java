package dev.kiln.examples.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Named columns of numbers, all of one length.
 *
 * @param notes what the reader decided or left out, for the user to see
 */
public record Table(List<String> names, List<double[]> columns, List<String> notes) {
  /**
   * Reads a CSV file, with or without a header and a title above it.
   *
   * @param wanted names, or numbers from 1; if empty, each column that is mostly numbers
   * @param header whether the first full row is a header even if it has numbers
   * @param decimal the decimal mark, or null to tell it from the numbers
   */
  public static Table read(
      Path file, List<String> wanted, boolean header, @Nullable DecimalMark decimal)
      throws IOException {
    return new TableReader(file, CsvRows.read(file), header).read(wanted, decimal);
  }
}
