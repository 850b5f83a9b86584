package dev.kiln.tests.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.OpenClException;
import dev.kiln.processor.KilnProcessor;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the file of a hand-written kernel gets from a project to the device. */
class SourceFilesTest {
  private static final String JAVA =
      """
      package user;
      import dev.kiln.*;
      public class One implements java.util.function.ToIntFunction<Device> {
        @Kernel(source = "one.cl") static void one(@Index int i, int[] out) { out[i] = -1; }
        @Override public int applyAsInt(Device device) {
          int[] out = {0};
          new OneLauncher(device).one(Range.of(1), out);
          return out[0];
        }
      }""";

  @TempDir Path project;
  private Device device = TestDevices.openCl();

  private static String storing(Object value) {
    return "kernel void one(global int *out) { out[0] = " + value + "; }";
  }

  @Test
  void plainJavacPackagesAFileBesideTheSourceHoweverItWasSaved() throws Exception {
    String windows =
        "// Gr\u00f6\u00dfe\r\n#define T \\\r\n int\r\nkernel void one(global T *out) { *out = 1; }";
    for (byte[] file : List.of(("\ufeff" + windows).getBytes(UTF_8), windows.getBytes(UTF_16))) {
      write("user/one.cl", file);
      assertThat(compile("user/One.java")).isEmpty();
      assertThat(run()).isEqualTo(1);
    }
    write("user/one.cl", windows.replace("1;", "2;").getBytes(ISO_8859_1));
    assertThat(compile("user/One.java")).isEmpty();
    assertThat(run()).isEqualTo(2);
  }

  /** Maven copies resources to the output, and does not compile again when only they change. */
  @Test
  void aChangedResourceRunsAsItIsNowOrIsRefused() throws Exception {
    write("classes/user/one.cl", storing(1).getBytes(UTF_8));
    assertThat(compile("src/main/java/user/One.java")).isEmpty();
    write("classes/user/one.cl", storing(3).getBytes(UTF_8));
    assertThat(run()).isEqualTo(3);
    write("classes/user/one.cl", storing(3).replace("int", "long").getBytes(UTF_8));
    assertThatThrownBy(this::run)
        .isInstanceOf(OpenClException.class)
        .hasMessageContaining("recompile the class");
    Files.delete(project.resolve("classes/user/one.cl"));
    assertThatThrownBy(this::run)
        .hasMessage("one.cl is missing. Package it as a resource of user.One.");
  }

  @Test
  void headersAreFoundBesideTheirIncludersPackagedAndReadAsTheyAreNow() throws Exception {
    write(
        "user/one.cl",
        ("#include \"lib/a.h\"\n#include <shared/b.h>\n" + storing("A + B + C")).getBytes(UTF_8));
    write(
        "user/lib/a.h",
        "#pragma once\n#include \"../../shared/b.h\"\nenum { A = 100 };".getBytes(UTF_16));
    String b = "#ifndef B_H\n#define B_H\n#include \"/user/lib/a.h\"\nenum { B = 20 };\n";
    write("shared/b.h", (b + "#define NEXT \"c.h\"\n#include NEXT\n#endif").getBytes(UTF_8));
    write("shared/c.h", "#define C 3".getBytes(UTF_8));
    assertThat(compile("user/One.java")).isEmpty();
    assertThat(run()).isEqualTo(123);
    write("classes/shared/c.h", "#define C 4".getBytes(UTF_8));
    assertThat(run()).isEqualTo(124);

    Path jar = project.resolve("user.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar));
        var files = Files.walk(project.resolve("classes"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        out.putNextEntry(new JarEntry(project.resolve("classes").relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    assertThat(run(jar)).isEqualTo(124);

    write("classes/shared/c.h", "\nnonsense".getBytes(UTF_8));
    assertThatThrownBy(this::run).hasMessageFindingMatch("\\sshared/c.h:2:");
    Files.delete(project.resolve("classes/user/lib/a.h"));
    assertThatThrownBy(this::run).hasMessageContaining("lib/a.h is not among the resources");
  }

  @Test
  void theBinaryCacheNoticesAChangedHeader() throws Exception {
    Path cache = project.resolve("cache");
    device = TestDevices.openClWith(Map.of("kiln.cache", cache.toString()));
    write("user/one.cl", ("#include \"a.h\"\n" + storing("A")).getBytes(UTF_8));
    write("user/a.h", "#define A 1".getBytes(UTF_8));
    assertThat(compile("user/One.java")).isEmpty();
    for (int value : new int[] {1, 2, 1}) {
      write("classes/user/a.h", ("#define A " + value).getBytes(UTF_8));
      assertThat(run()).isEqualTo(value);
    }
    assertThat(cache.toFile().list()).hasSize(2);
  }

  @Test
  void aHeaderThatJavacCannotPackageIsRefused() throws Exception {
    write("user/one.cl", ("#include \"my header.h\"\n" + storing(1)).getBytes(UTF_8));
    write("user/my header.h", new byte[0]);
    assertThat(compile("user/One.java")).contains("[KILN030]", "a name without spaces");
  }

  @Test
  void whatOnlyTheDriverCanSeeIsRefusedAtLaunch() throws Exception {
    String choice = "#ifdef __OPENCL_VERSION__\n#define T float\n#else\n#define T int\n#endif\n";
    write("user/one.cl", (choice + "kernel void one(global T *out) {}").getBytes(UTF_8));
    assertThat(compile("user/One.java")).isEmpty();
    assertThatThrownBy(this::run).hasMessageContaining("'global float* out' takes float[]");
  }

  @Test
  void aPointerThatIsNoLongerConstIsCopiedBack() throws Exception {
    write("user/one.cl", "kernel void one(global const int *out) {}".getBytes(UTF_8));
    assertThat(compile("user/One.java")).isEmpty();
    write("classes/user/one.cl", storing(5).getBytes(UTF_8));
    assertThat(run()).isEqualTo(5);
  }

  /** Gradle packages resources itself, and shows javac none of them. */
  @Test
  void aResourceFolderIsFoundButNotCopied() throws Exception {
    write("src/main/resources/user/one.cl", storing(1).getBytes(UTF_8));
    assertThat(compile("src/main/java/user/One.java")).isEmpty();
    assertThat(project.resolve("classes/user/one.cl")).doesNotExist();
  }

  @Test
  void aFileThatWouldGoStaleAmongAProjectsSourcesIsRefused() throws Exception {
    write("src/main/java/user/one.cl", storing(1).getBytes(UTF_8));
    assertThat(compile("src/main/java/user/One.java"))
        .contains("[KILN030]", "move it to " + project.resolve("src/main/resources/user/one.cl"));
    write("classes/user/one.cl", storing(2).getBytes(UTF_8));
    assertThat(compile("src/main/java/user/One.java")).as("an old copy").contains("move it to");
  }

  @Test
  void declarationsAreReadThroughMacrosTypedefsAndConditions() throws Exception {
    Map<String, String> errors =
        Map.of(
            "#define K __kernel\n#define G __global\ntypedef unsigned word;\nK void one(G word *const o) {}",
            "",
            "typedef global int *ints;\nvoid kernel one(ints o);\nvoid kernel one(ints o) {}",
            "",
            "#if A\nkernel void one(global long *o) {\n#else\nkernel void one(global int4 *o) {\n#endif\n}",
            "",
            "#ifdef IDE\n#include <ide.h>\n#endif\n#define one one\nkernel void __attribute__((vec_type_hint(int))) one(constant int o[]) {}",
            "",
            "/* kernel void one(global int *o) {} */ kernel void two() { printf(\"/*\"); }",
            "defines no kernel one, only two",
            "void one(global int *o) {}",
            "defines no kernel one",
            "#include \"a.h\"\n" + storing(1),
            "cannot find a.h",
            "kernel void one(global float *o) {}",
            "'global float *o' cannot take 'int[] out'",
            "kernel void one(global int **o) {}",
            "cannot take",
            "kernel void one(global int *o",
            "defines no kernel");
    expect(errors);
    expect(
        Map.of(
            "#define K(name) kernel void name(global int *o) {}\nK(one)",
            "",
            "#define ARGS(t) global t *o\nkernel void one(ARGS(int)) {}",
            "",
            "kernel void one(global int *o\n#if A\n, int n\n#endif\n) {}",
            "",
            "#define DECLARE(t, n) typedef t n;\nDECLARE(int, T)\nkernel void one(global T *o) {}",
            "",
            "#if A\ntypedef float T;\n#else\ntypedef double T;\n#endif\nkernel void one(global T *o) {}",
            "'global T *o' cannot take",
            "typedef struct { float x, y; } P, *Ps;\nkernel void one(global P *o) {}",
            "cannot take",
            "struct P { int x, y; };\nkernel void one(global struct P *o) {}",
            "",
            "kernel void one(global unsigned long int *o) {}",
            "cannot take",
            "kernel void one(global itn *o) {}",
            "cannot take",
            "#define MAX(a, b) a\nkernel void one(global int *o, int n) { MAX(1, 2); }",
            "no parameter for 'int n'"));
    expect(
        Map.of(
            "void f() {\n#if A\ng(1,\n#else\ng(2,\n#endif\n3); }\n" + storing(1),
            "",
            "#define KERNEL(n) kernel __attribute__((reqd_work_group_size(n, 1, 1)))\nKERNEL(4) void one(global int *o) {}",
            "",
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n#define fp int\ntypedef struct a { fp x[2]; } a;\n"
                + "typedef struct { a near[26]; } b;\n__kernel void one(const __global b* o) {}",
            "",
            "#ifndef ONE_CL\n#define ONE_CL\n#include \"./absent.h\"\n" + storing(1) + "\n#endif",
            "cannot find ./absent.h"));
  }

  private void expect(Map<String, String> errors) throws IOException {
    for (var entry : errors.entrySet()) {
      write("user/one.cl", entry.getKey().getBytes(UTF_8));
      String log = compile("user/One.java");
      assertThat(log).as(entry.getKey()).contains(entry.getValue());
      assertThat(log.isEmpty()).as(log).isEqualTo(entry.getValue().isEmpty());
    }
  }

  private Path write(String path, byte[] content) throws IOException {
    Path file = project.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  /** Gives what javac printed. */
  private String compile(String path) throws IOException {
    Path source = write(path, JAVA.getBytes(UTF_8));
    String classes = Files.createDirectories(project.resolve("classes")).toString();
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    var log = new StringWriter();
    try (var files = javac.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      var options =
          List.of(
              "-d",
              classes,
              "-s",
              Files.createTempDirectory(project, "generated").toString(),
              "-cp",
              System.getProperty("java.class.path"));
      var task = javac.getTask(log, files, null, options, null, files.getJavaFileObjects(source));
      task.setProcessors(List.of(new KilnProcessor()));
      assertThat(task.call()).isEqualTo(log.toString().isEmpty());
    }
    return log.toString();
  }

  private int run() throws Exception {
    return run(project.resolve("classes"));
  }

  @SuppressWarnings("unchecked")
  private int run(Path classes) throws Exception {
    URL[] path = {classes.toUri().toURL()};
    try (var loader = new URLClassLoader(path, getClass().getClassLoader())) {
      var user =
          (ToIntFunction<Device>) loader.loadClass("user.One").getConstructor().newInstance();
      assertThat(user.applyAsInt(Device.jtp())).isEqualTo(-1);
      return user.applyAsInt(device);
    }
  }
}
