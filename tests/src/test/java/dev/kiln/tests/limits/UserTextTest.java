package dev.kiln.tests.limits;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import dev.kiln.tests.runtime.NewJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names and messages from the user's code never become code, or a format string. */
class UserTextTest {
  private static final Javac STRICT =
      Javac.withKiln()
          .options("-Xlint:all", "-Xlint:-processing", "-Xlint:-auxiliaryclass", "-Werror");

  /** It would end a string, a comment or a line in C, Java, JSON or a description. */
  private static final String MESSAGE =
      "\" */ %s %0041 $L $ {0} \\ ??/\n#error x\r\0 \\u000a é \ud800";

  @Test
  @SuppressWarnings("unchecked")
  void inFilesNamesAndMessages() throws Exception {
    var literal = new StringBuilder();
    MESSAGE
        .chars()
        .forEach(c -> literal.append(c < 256 ? "\\%03o".formatted(c) : "\\u%04x".formatted(c)));
    String code =
        """
        import dev.kiln.*;
        class $L$x {
          enum $T { NULL, $S, \uD835\uDC65 }
          record $N(int $W, int __global, int \u00e9) {}
          @Kernel(name = "$1L", group = 1)
          static void $$(WorkItem $Z, @Specialize int defined, $T __LINE__, $N _Pragma, int[] u00e9, int[] é) {
            $Z.barrier();
            asm: for (int \uD835\uDC65 = 0; \uD835\uDC65 < defined; \uD835\uDC65++) {
              for (int __attribute__ : u00e9) if (__attribute__ == _Pragma.é()) break asm;
              é[0]++;
            }
            if (__LINE__ == $T.$S && é[0] == _Pragma.$W()) throw new IllegalStateException("MESSAGE");
          }
          public static class Main implements java.util.function.Consumer<Device> {
            public void accept(Device d) {
              new $L$xLauncher(d).$1L(Range.of(1), 2, $T.$S, new $N(2, 0, 9), new int[1], new int[1]);
            }
          }
        }
        """
            .replace("MESSAGE", literal);
    var source = new Source("a \" *%s $L\n#error x \\u000a\\.java", code);
    try (Compiled compiled = STRICT.compile(source).orThrow()) {
      var main = (Consumer<Device>) compiled.load("$L$x$Main").getConstructor().newInstance();
      for (Device device : List.of(Device.jtp(), Device.select("opencl"))) {
        assertThatThrownBy(() -> main.accept(device))
            .isExactlyInstanceOf(IllegalStateException.class)
            .hasMessageContainingAll(MESSAGE, "$1L");
      }
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void inHandWrittenKernels(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("a$L*%20.cl"), "kernel void k(global int *a) { a[0] = N; }");
    String code =
        """
        import dev.kiln.*;
        public class Main implements java.util.function.Consumer<Device> {
          @Kernel(source = "a$L*%20.cl")
          static void k(@Index int i, @Specialize int N, int[] a) {}
          public void accept(Device d) {
            int[] a = new int[1];
            new MainLauncher(d).k(Range.of(1), 4, a);
            throw new IllegalStateException("it is " + a[0]);
          }
        }
        """;
    try (Compiled compiled = STRICT.library(folder).compile(Source.of("Main", code)).orThrow()) {
      var main = (Consumer<Device>) compiled.load("Main").getConstructor().newInstance();
      assertThatThrownBy(() -> main.accept(Device.select("opencl"))).hasMessage("it is 4");
    }
    try (Compiled compiled =
        STRICT.library(folder).compile(Source.of("Main", code.replace("int N", "int é$")))) {
      assertThat(compiled.log()).contains("[KILN033]", "no name for a C macro");
    }
  }

  @Test
  void inATrace(@TempDir Path folder) throws Exception {
    Path trace = folder.resolve("trace.json");
    NewJvm.run(Traced.class, folder, Map.of(), "-Dkiln.trace=" + trace);

    assertThat(Files.readString(trace, US_ASCII))
        .contains("\"name\":\"Traced.\\u00e9$\\ud835\\udc65\"");
  }

  static class Traced {
    @Kernel(name = "é$\ud835\udc65")
    static void k(@Index int i) {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
      UserTextTest_TracedLauncher.class
          .getMethod("é$\ud835\udc65", Range.class)
          .invoke(new UserTextTest_TracedLauncher(Device.jtp()), Range.of(1));
    }
  }

  @Test
  void aLaunchNameThatIsNoIdentifierIsRefused() {
    var code = new StringBuilder("import dev.kiln.*; class K {");
    List<String> names =
        List.of("a() {} void b", "*/", "%s", "a.b", "int", "_", "a\\0b", "a\\u200bb", " ");
    for (int i = 0; i < names.size(); i++) {
      code.append(
          "\n@Kernel(name = \"%s\") static void k%s(@Index int i) {}".formatted(names.get(i), i));
    }
    try (Compiled compiled = STRICT.compile(Source.of("K", code + "}"))) {
      assertThat(compiled.errors())
          .hasSameSizeAs(names)
          .allSatisfy(e -> assertThat(e.getMessage(Locale.ROOT)).startsWith("[KILN00"));
    }
  }
}
