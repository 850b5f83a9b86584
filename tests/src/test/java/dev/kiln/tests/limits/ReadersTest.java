package dev.kiln.tests.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.Program;
import dev.kiln.processor.tree.Unit;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Damaged input to each of Kiln's readers changes nothing, or gives the documented error. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReadersTest {
  private static final String STEM = "META-INF/kiln/Main";

  private static final String MAIN =
      """
      import dev.kiln.*;
      public class Main implements java.util.function.Function<Device, Object> {
        @KernelCode record Pair(int a, int b) {}
        @KernelCode static int sum(Pair p) { return p.a() / p.b(); }
        @Kernel(group = 2) static void swap(WorkItem item, @Local(2) int[] s, Pair p, int[] a) {
          s[item.localId(0)] = a[item.globalId(0)] + sum(p);
          item.barrier();
          a[item.globalId(0)] = s[1 - item.localId(0)];
        }
        public Object apply(Device device) {
          int[] a = {1, 2};
          new MainLauncher(device).swap(Range.of(2), new Pair(20, 2), a);
          return a[0] + " " + a[1];
        }
      }
      """;

  private final Compiled main = Javac.withKiln().compile(Source.of("Main", MAIN)).orThrow();

  @AfterAll
  void close() {
    main.close();
  }

  @Test
  void damagedResourcesAreRefusedAtTheLaunch() throws Exception {
    var damage = new Damage();
    for (String ending : List.of(".kiln", ".cl", ".0.jvm")) {
      Path file = main.folder().resolve(STEM + ending);
      byte[] sound = Files.readAllBytes(file);
      int refused = 0;
      for (int i = 0; i < Damage.rounds(60); i++) {
        Files.write(file, damage.to(sound));
        try {
          assertThat(launch()).isEqualTo("12 11");
        } catch (KilnException e) {
          assertThat(e).hasMessageContaining(STEM);
          refused++;
        } finally {
          Files.write(file, sound);
        }
      }
      assertThat(refused).as(ending).isGreaterThan(Damage.rounds(55));
    }
    assertThat(launch()).isEqualTo("12 11");
  }

  @Test
  void windowsLineEndsAreNoDamage() throws Exception {
    Files.writeString(
        main.folder().resolve(STEM + ".cl"), main.text(STEM + ".cl").replace("\n", "\r\n"));
    try {
      assertThat(launch()).isEqualTo("12 11");
    } finally {
      Files.writeString(
          main.folder().resolve(STEM + ".cl"), main.text(STEM + ".cl").replace("\r", ""));
    }
  }

  @Test
  void storedCode() throws IOException {
    var damage = new Damage();
    byte[] sound = Files.readAllBytes(main.folder().resolve(STEM + ".ir"));
    var unit = Unit.read(sound);
    for (int i = 0; i < Damage.rounds(1000); i++) {
      try {
        assertThat(Unit.read(damage.to(sound))).isEqualTo(unit);
      } catch (IOException e) {
        assertThat(e).hasMessageMatching("it (is damaged|comes from another version .*)");
      }
    }
  }

  @Test
  void savedPrograms() throws Exception {
    var damage = new Damage();
    Device device = Device.select("opencl");
    byte[] sound;
    try (Program program = device.compile("kernel void k(global int *a, int n) { a[0] = n; }")) {
      sound = program.binary();
    }
    for (int i = 0; i < Damage.rounds(200); i++) {
      byte[] damaged = damage.to(sound);
      assertThatThrownBy(() -> device.loadProgram(damaged))
          .isExactlyInstanceOf(KilnException.class);
    }
    // With a checksum that fits, the parser sees the damage. No driver does: the target is another.
    byte[] head = Arrays.copyOf(sound, 200);
    int target = "kiln-program 1\n".length() + Integer.BYTES;
    Arrays.fill(head, target, target + device.name().length(), (byte) '?');
    for (int i = 0; i < Damage.rounds(1000); i++) {
      byte[] body = damage.to(head);
      byte[] sealed = Arrays.copyOf(body, body.length + 32);
      System.arraycopy(
          MessageDigest.getInstance("SHA-256").digest(body), 0, sealed, body.length, 32);
      assertThatThrownBy(() -> device.loadProgram(sealed)).isExactlyInstanceOf(KilnException.class);
    }
  }

  @Test
  void selectors() {
    var damage = new Damage();
    List<String> sound = List.of("gpu:1", "opencl:0", "jtp", Device.select("opencl").name());
    for (int i = 0; i < Damage.rounds(1000); i++) {
      String selector = damage.to(sound.get(i % sound.size()));
      try {
        assertThat(Device.select(selector)).isIn(Device.all());
      } catch (KilnException | IllegalArgumentException e) {
        assertThat(e).hasMessageContaining("'" + selector + "'");
      }
    }
  }

  @Test
  void openClSignatures(@TempDir Path folder) throws IOException {
    var damage = new Damage();
    String kernel = "kernel void k(global const T *restrict a, const uint n) { char c = '\\''; }\n";
    String sound =
        "#define SPACE global\n#if A\ntypedef float T; /* \" */\n#endif\n__attribute__((x(1))) "
            + kernel.replace("global", "SPACE");
    List<String> files = new ArrayList<>();
    files.add(sound);
    // Macros that double at each level are fine where no signature needs them.
    files.add(macros(60, "M# M#") + "void f() { M0 g(); }\n" + sound);
    files.add(macros(60, "M# M#") + kernel.replace("T", "M0"));
    files.add(macros(20_000, "M#") + kernel.replace("T", "M0"));
    for (String piece : List.of("/* ", "\\\"", "kernel void k( ", "typedef ", "__attribute__(")) {
      files.add(piece.repeat(50_000));
    }
    for (int i = 0; i < Damage.rounds(100); i++) {
      files.add(damage.to(sound));
    }
    var java = new StringBuilder("class K {");
    for (int i = 0; i < files.size(); i++) {
      Files.write(folder.resolve(i + ".cl"), files.get(i).getBytes(UTF_8));
      java.append(
          "\nstatic class K%1$d { @dev.kiln.Kernel(source = \"%1$d.cl\") static void k(@dev.kiln.Index int i, float[] a, int n) {} }"
              .formatted(i));
    }

    try (Compiled compiled = Javac.withKiln().library(folder).compile(Source.of("K", java + "}"))) {
      assertThat(compiled.errors())
          .allSatisfy(e -> assertThat(e.getMessage(Locale.ROOT)).containsPattern("^\\[KILN03[12]]"))
          .extracting(e -> (int) e.getLineNumber() - 2)
          .contains(2, 3, 4, 5, 6, 7, 8)
          .doesNotContain(0, 1);
    }
  }

  private static String macros(int count, String meaning) {
    return IntStream.range(0, count)
        .mapToObj(i -> "#define M" + i + " " + meaning.replace("#", "" + (i + 1)) + "\n")
        .collect(joining());
  }

  /** A new class loader makes the runtime read the resources again. */
  @SuppressWarnings("unchecked")
  private Object launch() throws Exception {
    URL[] path = {main.folder().toUri().toURL()};
    try (var loader = new URLClassLoader(path, getClass().getClassLoader())) {
      return ((Function<Device, Object>) loader.loadClass("Main").getConstructor().newInstance())
          .apply(Device.jtp());
    }
  }
}
