package dev.kiln.tests.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.KilnException;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The resource that holds the checker's code. */
class StoredCodeTest {
  private static final String SOURCE =
      """
      package p;
      import dev.kiln.*;
      public class Main {
        @Kernel static void add(@Index int i, int[] out) { out[i] += 41; }
        public static int run(String device) {
          int[] out = {1};
          new MainLauncher(Device.select(device)).add(Range.of(1), out);
          return out[0];
        }
      }
      """;

  @Test
  void onlyTheCheckerNeedsItAndItRefusesABadOne() throws Exception {
    try (Compiled compiled = Javac.withKiln().compile(Source.of("p.Main", SOURCE)).orThrow()) {
      Path file = compiled.folder().resolve("META-INF/kiln/p.Main.check");
      String text = Files.readString(file);
      Files.delete(file);
      assertThat(run(compiled, "jtp")).isEqualTo(42);
      assertRefused(compiled, "p.Main.check is missing");
      var damages =
          Map.of(
              text.replace("#41", "#40"), "is damaged",
              text.substring(0, text.length() / 2), "is damaged",
              text.replace("kiln-check 1", "kiln-check 2"),
                  "Use a runtime as new as the processor");
      for (var damage : damages.entrySet()) {
        Files.writeString(file, damage.getKey());
        assertRefused(compiled, damage.getValue());
      }
      Files.writeString(file, text.replace("\n", "\r\n"));
      assertThat(run(compiled, "check")).isEqualTo(42);
    }
  }

  private static void assertRefused(Compiled compiled, String reason) {
    assertThatThrownBy(() -> run(compiled, "check"))
        .cause()
        .isInstanceOf(KilnException.class)
        .hasMessageContaining(reason);
  }

  private static Object run(Compiled compiled, String device) throws ReflectiveOperationException {
    return compiled.load("p.Main").getMethod("run", String.class).invoke(null, device);
  }
}
