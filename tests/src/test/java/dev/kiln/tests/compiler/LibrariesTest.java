package dev.kiln.tests.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.processor.KilnProcessor;
import dev.kiln.tests.differential.Build;
import dev.kiln.tests.differential.CaseFile;
import dev.kiln.tests.differential.Subject;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.LoggerRuntime;
import org.jacoco.core.runtime.RuntimeData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** Kernels that call class files, whatever made those and whatever happens to them later. */
class LibrariesTest {
  private static final CaseFile FORMS =
      CaseFile.bundled().stream()
          .filter(file -> file.name().equals("Bytecode"))
          .findFirst()
          .orElseThrow();
  private static final LoggerRuntime COVERAGE = new LoggerRuntime();
  private static final String RATES =
      """
      package lib;
      public class Rates {
        private static final int[] TABLE = {3, 5};
        public static int of(int x) { return x > 0 && x < 9 ? scaled(x) : TABLE[0]; }
        static int scaled(int x) { int factor = TABLE[1]; return x * factor + 100_000 + unit(); }
        static int unit() { if (TABLE[0] < 0) throw new Error(TABLE[1] < 0 ? "lib/gb" : "lib.Rates: none"); return 0; }
        public static int other() { return 1; }
      }
      """;
  private static final Source USER =
      Source.of(
          "app.User",
          """
      package app;
      import dev.kiln.*;
      public class User implements java.util.function.IntSupplier {
        @Kernel static void rate(@Index int i, int[] a) { a[i] = lib.Rates.of(a[i]); }
        @Kernel static void other(@Index int i, int[] a) { a[i] = lib.Rates.other(); }
        public int getAsInt() {
          int[] a = {2};
          new UserLauncher(Device.select("check")).rate(Range.of(1), a);
          return a[0];
        }
      }
      """);

  @TempDir Path folder;

  @BeforeAll
  static void startCoverage() throws Exception {
    COVERAGE.startup(new RuntimeData());
  }

  @AfterAll
  static void stopCoverage() {
    COVERAGE.shutdown();
  }

  @Test
  void eclipsesCompilerMayHaveMadeThem() throws IOException {
    Path source = Files.writeString(folder.resolve("Forms.java"), FORMS.library().get(0).text());
    var log = new StringWriter();
    String[] arguments = {"-17", "-proc:none", "-d", folder.toString(), source.toString()};
    assertThat(BatchCompiler.compile(arguments, new PrintWriter(log), new PrintWriter(log), null))
        .as("%s", log)
        .isTrue();
    assertMatchesJava(Javac.withKiln().library(folder), FORMS.source());
  }

  @Test
  void itsBridgesToADefaultMethodDoNotCallThemselves() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Rates.java"),
            """
            public class Rates {
              interface I { default Object g() { return 4; } }
              interface J extends I { Number g(); }
              interface L extends I, J { default Integer g() { return 8; } }
              static class B implements I {}
              static class C extends B implements L, I, J {}
              static final I[] ALL = {new B(), new C()};
              public static int of() { return new C().g() + (Integer) ALL[1].g(); }
            }
            """);
    var log = new PrintWriter(new StringWriter());
    String[] arguments = {"-17", "-proc:none", "-d", folder.toString(), source.toString()};
    assertThat(BatchCompiler.compile(arguments, log, log, null)).isTrue();
    assertMatchesJava(Javac.withKiln().library(folder), kernels("a[i] = Rates.of();"));
  }

  @Test
  void theyMayHaveProbesNamesAndOldConcatenations() throws IOException {
    try (Compiled library =
        Javac.withKiln()
            .options("-proc:none", "-g", "-XDstringConcat=inline")
            .compile(FORMS.library())
            .orThrow()) {
      instrument(library.folder());
      assertMatchesJava(Javac.withKiln().library(library.folder()), FORMS.source());
    }
  }

  /**
   * This is {@code try { return 12 / x; } catch (Throwable e) { return -1; } finally { x++; }},
   * plus x.
   */
  @Test
  void theyMayHaveTheSubroutinesOfJava1() throws IOException {
    var type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.visit(Opcodes.V1_1, Opcodes.ACC_PUBLIC, "Old", null, "java/lang/Object", null);
    MethodVisitor code =
        type.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "of", "(I)I", null, null);
    var start = new Label();
    var end = new Label();
    var handler = new Label();
    var last = new Label();
    code.visitTryCatchBlock(start, end, handler, null);
    code.visitLabel(start);
    code.visitLdcInsn(12);
    code.visitVarInsn(Opcodes.ILOAD, 0);
    code.visitInsn(Opcodes.IDIV);
    code.visitLabel(end);
    for (boolean caught : List.of(false, true)) {
      if (caught) {
        code.visitLabel(handler);
        code.visitInsn(Opcodes.POP);
        code.visitLdcInsn(-1);
      }
      code.visitVarInsn(Opcodes.ISTORE, 1);
      code.visitJumpInsn(Opcodes.JSR, last);
      code.visitVarInsn(Opcodes.ILOAD, 1);
      code.visitVarInsn(Opcodes.ILOAD, 0);
      code.visitInsn(Opcodes.IADD);
      code.visitInsn(Opcodes.IRETURN);
    }
    code.visitLabel(last);
    code.visitVarInsn(Opcodes.ASTORE, 2);
    code.visitIincInsn(0, 1);
    code.visitVarInsn(Opcodes.RET, 2);
    code.visitMaxs(0, 0);
    Files.write(folder.resolve("Old.class"), type.toByteArray());
    assertMatchesJava(Javac.withKiln().library(folder), kernels("a[i] = Old.of(i % 5);"));
  }

  @Test
  void commonsMathAndGuavaRunAsTheyCome() {
    String math = "org.apache.commons.math3.";
    assertMatchesJava(
        Javac.withKiln(),
        kernels(
            "x[i] = " + math + "util.FastMath.exp(x[i]) + " + math + "util.FastMath.tan(x[i]);",
            "x[i] = " + math + "special.Erf.erf(i / 200.0 - 1);",
            "x[i] = " + math + "special.Gamma.digamma(i == 0 ? -1000.5 : i);",
            "x[i] = new " + math + "distribution.CauchyDistribution(x[i], i + 1).density(2);",
            "a[i] = " + math + "util.ArithmeticUtils.gcd(a[i] >> 1, i);",
            "a[i] = com.google.common.math.IntMath.sqrt(i, java.math.RoundingMode.HALF_UP);",
            "a[i] = com.google.common.math.LongMath.isPrime((a[i] & 0xFFFFFFFFL) * 3 + 2) ? 1 : 0;"));
  }

  @Test
  void anObjectMayComeFromALibrarysFactory() {
    assertMatchesJava(
        Javac.withKiln(),
        Source.of(
            "K",
            """
            import com.google.common.hash.*;
            import dev.kiln.*;
            class K {
              static final HashFunction HASH = Hashing.murmur3_128(7);
              @Kernel static void k(@Index int i, long[] a) { a[i] = HASH.hashLong(a[i]).asLong(); }
            }
            """));
  }

  @Test
  void aBridgeMayReplaceAnother() {
    try (Compiled library =
        plain(
            """
            package lib;
            import java.util.function.ToIntFunction;
            public class Rates {
              static class A { public int applyAsInt(Integer x) { return x; } }
              static class B extends A implements ToIntFunction<Integer> {}
              static class C extends B { public int applyAsInt(Integer x) { return -x; } }
              static final Object[] ALL = {new B(), new C()};
              public static int of(int x) { return ((ToIntFunction<Integer>) ALL[x & 1]).applyAsInt(x); }
            }
            """)) {
      assertMatchesJava(
          Javac.withKiln().library(library.folder()), kernels("a[i] = lib.Rates.of(i);"));
    }
  }

  @Test
  void aMethodOfOnePackageIsNotOverriddenFromAnother() {
    try (Compiled library =
        plain(
            "package lib; public class Rates { int f() { return 1; } public int of() { return f(); } }")) {
      assertMatchesJava(
          Javac.withKiln().library(library.folder()),
          kernels(
              "class Own extends lib.Rates { int f() { return 20; } } Own o = new Own(); a[i] = o.of() + o.f();"));
    }
  }

  @Test
  void butItIsFromItsOwnPastAnother() {
    List<Source> parents =
        List.of(
            Source.of(
                "app.A",
                "package app; public class A { int f() { return 1; } public int of() { return f(); } }"),
            Source.of("lib.B", "package lib; public class B extends app.A {}"));
    try (Compiled library = Javac.withKiln().options("-proc:none").compile(parents).orThrow()) {
      assertMatchesJava(
          Javac.withKiln().library(library.folder()),
          Source.of(
              "app.K",
              """
              package app;
              import dev.kiln.*;
              class K extends lib.B {
                int f() { return 2; }
                @Kernel void k(@Index int i, int[] a) { a[i] = of(); }
              }
              """));
    }
  }

  @Test
  void membersThatDifferOnlyInTheirTypesAreRefused() throws IOException {
    try (Compiled library =
        plain(
            "package lib; public class Rates { static int a; static long b;"
                + " static int a() { return 1; } static long b() { return 2; }"
                + " public static int of() { return a() + (int) b(); }"
                + " public static int other() { return a + (int) b; } }")) {
      Path file = library.folder().resolve("lib/Rates.class");
      var writer = new ClassWriter(0);
      var renaming =
          new SimpleRemapper(Opcodes.ASM9, Map.of("lib/Rates.b", "a", "lib/Rates.b()J", "a"));
      new ClassReader(Files.readAllBytes(file)).accept(new ClassRemapper(writer, renaming), 0);
      Files.write(file, writer.toByteArray());
      try (Compiled user =
          Javac.withKiln()
              .library(library.folder())
              .compile(kernels("a[i] = lib.Rates.of();", "a[i] = lib.Rates.other();"))) {
        assertThat(user.log()).contains("only in its result", "two fields named a");
      }
    }
  }

  @Test
  void aCountedLoopKeepsNoCheck() {
    try (Compiled library =
            plain(
                "package lib; public class Rates { public static void add(int[] a, int from, int n) { for (int k = 0; k < n; k++) a[from + k] += k; } }");
        Compiled user =
            Javac.withKiln()
                .options("-Akiln.checks")
                .library(library.folder())
                .compile(kernels("lib.Rates.add(a, 4 * i, 4);"))
                .orThrow()) {
      assertThat(user.log()).doesNotContain("keeps a check");
      String code = user.text("META-INF/kiln/K.cl");
      assertThat(code.substring(0, code.indexOf("K_k0_sliced")))
          .contains("for (")
          .doesNotContain("atomic_add", "fault");
    }
  }

  @Test
  void aChangeOfAMethodThatTheKernelReachesMakesItStale() {
    for (String changed :
        List.of(
            RATES.replace("100_000", "100_001"),
            RATES.replace("x < 9", "x <= 9"),
            RATES.replace("lib/gb", "de/gb"),
            RATES.replace("scaled", "scale"))) {
      assertThatThrownBy(() -> runWith(changed))
          .isInstanceOf(KilnException.class)
          .hasMessageContainingAll("stale", "lib.Rates.");
    }
  }

  @Test
  void aLibraryMayGainCodeThatRunsUnasked() throws Exception {
    String before =
        "package lib; public class Rates { int n; public static int other() { return 1; }"
            + " public static int of(int x) { Rates r = new Rates(); String s = String.valueOf(r); return r.n; } }";
    try (Compiled library = plain(before);
        Compiled user = user(library);
        Compiled failing =
            plain(before.replace("int n;", "int n; static int k = 1 / new int[0].length;"));
        Compiled counting =
            plain(
                before.replace(
                    "int n;", "int n; public String toString() { return \"\" + n++; }"))) {
      assertThatThrownBy(() -> run(user.folder(), failing.folder()))
          .isInstanceOf(ExceptionInInitializerError.class);
      assertThatThrownBy(() -> run(user.folder(), counting.folder())).hasMessageContaining("stale");
    }
  }

  @Test
  void otherChangesDoNot() throws Exception {
    assertThat(
            runWith(
                RATES
                    .replace("return 1;", "return \"constants that come first\".length();")
                    .replace("factor", "by")
                    .replace("{ ", "{\n")))
        .isEqualTo(100_010);
    assertThat(runWith(RATES.replace("{3, 5}", "{3, 6}"))).isEqualTo(100_012);
  }

  @Test
  void norDoProbesThatComeOrGo() throws Exception {
    try (Compiled library = plain(RATES);
        Compiled probed = plain(RATES)) {
      instrument(probed.folder());
      try (Compiled first = user(library);
          Compiled second = user(probed)) {
        assertThat(run(first.folder(), probed.folder())).isEqualTo(100_010);
        assertThat(run(second.folder(), library.folder())).isEqualTo(100_010);
      }
    }
  }

  @Test
  void norDoesShadingThatLeavesAnotherVersionUnderTheOldName() throws Exception {
    try (Compiled library = plain(RATES);
        Compiled user = user(library);
        Compiled other = plain(RATES.replace("5", "7").replace("100_000", "0"))) {
      shade(library, user);
      assertThat(run(folder, user.folder(), other.folder())).isEqualTo(100_010);
    }
  }

  @Test
  void shadingMayNotRewriteAStringThatAKernelComputesWith() throws Exception {
    try (Compiled library = plain(RATES.replace("return 0;", "return \"lib/x\".length();"));
        Compiled user = user(library)) {
      shade(library, user);
      assertThatThrownBy(() -> run(folder, user.folder()))
          .hasStackTraceContaining("Shading has rewritten the string \"lib/x\"");
    }
  }

  private void shade(Compiled library, Compiled user) throws IOException {
    var relocation =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            return name.replaceFirst("^lib/", "hidden/deep/");
          }

          @Override
          public Object mapValue(Object value) {
            return value instanceof String text
                ? map(text).replaceFirst("^lib[.]", "hidden.deep.")
                : super.mapValue(value);
          }
        };
    for (Path file : classFiles(library.folder(), user.folder())) {
      var reader = new ClassReader(Files.readAllBytes(file));
      var writer = new ClassWriter(0);
      reader.accept(new ClassRemapper(writer, relocation), 0);
      Path moved = folder.resolve(relocation.map(reader.getClassName()) + ".class");
      Files.createDirectories(moved.getParent());
      Files.write(moved, writer.toByteArray());
    }
  }

  @Test
  void anErrorInALibraryIsReportedAtEachCallWithItsChain() {
    try (Compiled library =
            plain(RATES.replace("x * factor", "(int) (Math.random() + System.nanoTime())"));
        Compiled user =
            Javac.withKiln()
                .library(library.folder())
                .compile(
                    kernels(
                        "a[i] = lib.Rates.of(i);",
                        "a[i] = lib.Rates.of(-i) + lib.Rates.other();"))) {
      assertThat(user.errors()).extracting(error -> error.getLineNumber()).containsExactly(2L, 3L);
      assertThat(user.log())
          .contains(
              "[KILN027] Math.random()",
              "in scaled() at Rates.java:5",
              "called from of() at Rates.java:4",
              "If you cannot change Rates.java");
    }
  }

  @Test
  void theExceptionsOfCommonsMathAndGuavaCanBeCaught() {
    String math = "org.apache.commons.math3.";
    String guava = "com.google.common.base.Preconditions.";
    String caught = " } catch (RuntimeException e) { a[i] = -1; }";
    assertMatchesJava(
        Javac.withKiln(),
        kernels(
            "try { a[i] = " + math + "util.ArithmeticUtils.pow(i, i % 7 - 1);" + caught,
            "try { x[i] = " + math + "special.Gamma.invGamma1pm1(i / 200.0 - 1);" + caught,
            "try { " + guava + "checkArgument(i % 2 == 0, \"%s is odd\", i);" + caught,
            "try { a[i] = " + guava + "checkElementIndex(i % 5, i % 7 - 1);" + caught));
  }

  @Test
  void aGeneratorThatIsSeededFromTheClockIsRefusedWhereItIsUsed() {
    String cauchy = "new org.apache.commons.math3.distribution.CauchyDistribution()";
    try (Compiled user = Javac.withKiln().compile(kernels("x[i] = " + cauchy + ".sample();"))) {
      assertThat(user.log()).contains("[KILN021]", "Well19937c whose constructor reads the clock");
    }
  }

  @Test
  void whatOnlyTheJdksOwnObjectsCouldAnswerIsRefused() {
    try (Compiled user =
        Javac.withKiln()
            .compile(
                kernels(
                    "a[i] = java.time.Duration.ofMillis(i) == java.time.Duration.ZERO ? 1 : 0;",
                    "a[i] = java.nio.ByteBuffer.allocate(1).getClass() == java.nio.ByteBuffer.class ? 1 : 0;",
                    "System.arraycopy(\"text\", 0, a, i, 1);"))) {
      assertThat(user.errors()).extracting(error -> error.getLineNumber()).contains(2L, 3L, 4L);
      assertThat(user.log())
          .contains("the identity of a date", "getClass()", "may be no array")
          .doesNotContain("KILN026");
    }
  }

  @Test
  void anIdentityThatADeviceDoesNotKeepIsRefused() {
    try (Compiled user =
        Javac.withKiln()
            .compile(
                kernels(
                    "record R(double d) { public boolean equals(Object o) { return o instanceof R r && r.d == d; } }"
                        + " R r = new R(x[i]); a[i] = java.util.Objects.equals(r, r) ? 1 : 0;",
                    "String s = \"a\"; a[i] = s + \"b\" == \"ab\" ? 1 : 0;",
                    "int[][] m = new int[2][0]; a[i] = m[0] == m[i % 2] ? 1 : 0;",
                    "a[i] = java.util.List.of() == java.util.List.of() ? 1 : 0;",
                    "a[i] = java.util.List.of(i).getClass() == java.util.List.of().getClass() ? 1 : 0;",
                    "a[i] = java.util.Objects.compare(i, 3, Integer::compare);",
                    "System.out.println(java.util.Optional.of(i));"))) {
      assertThat(user.errors())
          .extracting(error -> error.getLineNumber())
          .contains(2L, 3L, 4L, 5L, 6L, 7L, 8L);
      assertThat(user.log())
          .contains(
              "Call that equals directly",
              "a string that + has made",
              "may have no elements",
              "Call the comparator directly",
              "text for a java.util.Optional")
          .doesNotContain("KILN026");
    }
  }

  @Test
  void aMissingDependencyIsNamed() throws IOException {
    try (Compiled library =
        plain(
            RATES.replace("x * factor", "Gone.value()")
                + "class Gone { static int value() { return 1; } }")) {
      Files.delete(library.folder().resolve("lib/Gone.class"));
      try (Compiled user = Javac.withKiln().library(library.folder()).compile(USER)) {
        assertThat(user.log()).contains("User.java:4", "[KILN013] Gone.value()", "dependencies");
      }
    }
  }

  @Test
  void anErrorInALaterClassOfTheProjectLeavesTheKernelsUnwritten() {
    try (Compiled both =
        Javac.withKiln()
            .compile(
                USER, Source.of("lib.Rates", RATES.replace("x * factor", "(int) Math.random()")))) {
      assertThat(both.log()).contains("User.java:4", "[KILN027]");
      assertThat(both.files("User.class")).isEmpty();
    }
  }

  @Test
  void aFileManagerOfItsOwnMayHoldTheProjectsClasses() {
    Compilation compilation =
        Compiler.javac()
            .withProcessors(new KilnProcessor())
            .compile(
                JavaFileObjects.forSourceString("lib.Rates", RATES),
                JavaFileObjects.forSourceString("app.User", USER.text()));
    assertThat(compilation.generatedFiles()).anyMatch(file -> file.getName().endsWith("User.cl"));
  }

  private static Source kernels(String... bodies) {
    var text = new StringBuilder("import dev.kiln.*; class K {\n");
    for (int n = 0; n < bodies.length; n++) {
      text.append(
          "@Kernel static void k%s(@Index int i, int[] a, double[] x) { %s }\n"
              .formatted(n, bodies[n]));
    }
    return Source.of("K", text + "}");
  }

  private static void assertMatchesJava(Javac javac, Source kernels) {
    try (var build = new Build(javac, List.of(kernels))) {
      for (Subject kernel : build.kernels()) {
        assertThat(CaseFile.check(kernel, Device.select("check"))).as(kernel.name()).isEmpty();
      }
    }
  }

  private static Compiled plain(String rates) {
    return Javac.withKiln().options("-proc:none").compile(Source.of("lib.Rates", rates)).orThrow();
  }

  private static Compiled user(Compiled library) {
    return Javac.withKiln().library(library.folder()).compile(USER).orThrow();
  }

  private static int runWith(String rates) throws Exception {
    try (Compiled library = plain(RATES);
        Compiled user = user(library);
        Compiled changed = plain(rates)) {
      return run(user.folder(), changed.folder());
    }
  }

  private static int run(Path... classPath) throws Exception {
    URL[] urls = new URL[classPath.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath[i].toUri().toURL();
    }
    try (var loader = new URLClassLoader(urls, LibrariesTest.class.getClassLoader())) {
      return ((IntSupplier) loader.loadClass("app.User").getConstructor().newInstance()).getAsInt();
    }
  }

  private static void instrument(Path classes) throws IOException {
    for (Path file : classFiles(classes)) {
      Files.write(
          file, new Instrumenter(COVERAGE).instrument(Files.readAllBytes(file), file.toString()));
    }
  }

  private static List<Path> classFiles(Path... folders) throws IOException {
    Stream.Builder<Path> found = Stream.builder();
    for (Path each : folders) {
      try (Stream<Path> files = Files.walk(each)) {
        files.filter(file -> file.toString().endsWith(".class")).forEach(found);
      }
    }
    return found.build().toList();
  }
}
