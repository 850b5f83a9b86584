package dev.kiln.examples.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,y\n1.5,-2\n1234.25,4\n",
        "1.5,-2\n1234.25,4",
        "\uFEFF1.5,-2\r\n1234.25,4\r\n",
        "\uFEFFx;y\r\n1,5;-2\r\n1.234,25;4\r\n",
        "x;y\n1.5;-2\n1234.25;4\n",
        "x\ty\r1.5\t\u22122\r1 234.25\t4\r",
        "sep=;\nx;y\n1,5;-2\n1234,25;4\n",
        "Survey of May,,\n,,\nx,y,\n\n 1.5 , -2,\n\"1,234.25\",4e0,\n,,\n",
        ",x,place,y\n0,1.5,\"a; b, \"\"c\"\"\",-2\n1,1234.25,\"two\nlines\",4\n"
      })
  void readsTheSameNumbersHoweverTheyWereSaved(String text) throws IOException {
    assertThat(read(text).columns())
        .containsExactly(new double[] {1.5, 1234.25}, new double[] {-2, 4});
  }

  @Test
  void readsExcelsUnicodeText() throws IOException {
    Path file = Files.writeString(folder.resolve("t.txt"), "Höhe\ty\r\n1\t2\r\n", UTF_16);
    assertThat(Table.read(file, List.of(), false, null).names()).containsExactly("Höhe", "y");
  }

  @Test
  void optionsSettleWhatTheFileLeavesOpen() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "2023;2024;c\n1.234;5;6\n");
    Table table = Table.read(file, List.of("C", "2023", "2"), true, DecimalMark.COMMA);
    assertThat(table.columns())
        .containsExactly(new double[] {6}, new double[] {1234}, new double[] {5});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                       | has no rows of numbers
          x,y/                     | has no rows of numbers
          x,y/1,2/3,/5,6           | line 3: y is empty
          x,y/1,2/3,n.a./5,6       | line 3: y is "n.a."
          x,y/1,2/3,1e999          | line 3: y is "1e999"
          x,y/1,2/3,4,5/5,6        | line 3: it has 3 cells
          x;y/1.234;2              | line 2: "1.234" may have decimals or thousands
          x;y/1,5;2/2.5;3          | line 3: x is "2.5"
          n,x/a,1/b,2/Total,3      | line 4: this looks like a row of totals
          x,y/1,"2                 | is not sound CSV
          """)
  void namesWhatIsWrong(String lines, String message) {
    assertThatIOException()
        .isThrownBy(() -> read(lines.replace('/', '\n')))
        .withMessageContaining("t.csv")
        .withMessageContaining(message);
  }

  private Table read(String text) throws IOException {
    return Table.read(Files.writeString(folder.resolve("t.csv"), text), List.of(), false, null);
  }
}
