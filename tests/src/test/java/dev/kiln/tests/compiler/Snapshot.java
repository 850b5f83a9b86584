package dev.kiln.tests.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A checked-in file that must equal generated text. {@code -Dsnapshots=update} rewrites it. */
final class Snapshot {
  private Snapshot() {}

  static void check(Path file, String generated) throws IOException {
    if ("update".equals(System.getProperty("snapshots"))) {
      Files.writeString(file, generated);
    }
    assertThat(generated)
        .as("%s; if the change is meant, run the tests with -Dsnapshots=update", file)
        .isEqualTo(Files.readString(file));
  }
}
