package dev.kiln.tests.check;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.KilnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Compares findings with the texts that tests expect. */
final class Reports {
  static final Device CHECK = Device.select("check");

  private static final Path SOURCE = Path.of("src/test/java/dev/kiln/tests/check/Planted.java");
  private static final Pattern NAME = Pattern.compile("@([a-z]+-[a-z]+)");

  private Reports() {}

  /**
   * In the start of the message, {@code @name} stands for the line of Planted with that comment.
   */
  static void assertFinds(ThrowingCallable launch, String start) {
    assertThatThrownBy(launch)
        .isInstanceOf(KilnException.class)
        .hasMessageStartingWith(NAME.matcher(start).replaceAll(name -> line(name.group(1))));
  }

  private static String line(String name) {
    try {
      List<String> lines = Files.readAllLines(SOURCE);
      return "Planted.java:"
          + IntStream.rangeClosed(1, lines.size())
              .filter(number -> lines.get(number - 1).endsWith("// " + name))
              .findFirst()
              .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
