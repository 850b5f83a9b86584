package dev.kiln.tests.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.kiln.processor.KilnProcessor;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import org.junit.jupiter.api.Test;

/** The processor among other tools, and with stored code that it cannot trust. */
class EnvironmentTest {
  private static final Source LIBRARY =
      Source.of(
          "lib.Hashes",
          "package lib; @dev.kiln.KernelCode public class Hashes { public static int mix(int v) { return v ^ 5; } }");
  private static final Source CALLER =
      Source.of(
          "K",
          "import dev.kiln.*; class K {\n@Kernel static void k(@Index int i, int[] a) { a[i] = lib.Hashes.mix(i); } }");

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            EnvironmentTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static Compilation compileIn(UnaryOperator<ProcessingEnvironment> wrap) {
    var kiln = new KilnProcessor();
    Processor wrapped =
        proxy(
            Processor.class,
            (self, method, arguments) ->
                method.invoke(
                    kiln,
                    method.getName().equals("init")
                        ? new Object[] {wrap.apply((ProcessingEnvironment) arguments[0])}
                        : arguments));
    return Compiler.javac()
        .withProcessors(wrapped)
        .compile(
            JavaFileObjects.forSourceString(
                "K",
                "import dev.kiln.*;\nclass K { @Kernel static void k(@Index int i, int[] a) { a[i] = i; } }"));
  }

  private static String onlyError(Compilation compilation) {
    assertThat(compilation.errors()).hasSize(1);
    return compilation.errors().get(0).getLineNumber()
        + " "
        + compilation.errors().get(0).getMessage(Locale.ROOT);
  }

  @Test
  void aProxyAroundJavacsEnvironmentIsUnwrapped() {
    Compilation compilation =
        compileIn(
            real ->
                proxy(
                    ProcessingEnvironment.class,
                    (self, method, arguments) -> method.invoke(real, arguments)));
    assertThat(compilation.generatedFiles()).anyMatch(file -> file.getName().endsWith("K.cl"));
  }

  @Test
  void intelliJIsAskedToUnwrapItsProxy() {
    Compilation compilation =
        compileIn(
            real -> {
              Supplier<Object> hidden = () -> real;
              return (ProcessingEnvironment)
                  Proxy.newProxyInstance(
                      EnvironmentTest.class.getClassLoader(),
                      new Class<?>[] {ProcessingEnvironment.class, Supplier.class},
                      (self, method, arguments) ->
                          method.invoke(
                              method.getName().equals("get") ? hidden : hidden.get(), arguments));
            });
    assertThat(compilation.generatedFiles()).anyMatch(file -> file.getName().endsWith("K.cl"));
  }

  @Test
  void anotherCompilerIsNamedAsTheCause() {
    Compilation compilation =
        compileIn(
            real -> {
              Supplier<Object> hidden = () -> real;
              return proxy(
                  ProcessingEnvironment.class,
                  (self, method, arguments) -> method.invoke(hidden.get(), arguments));
            });
    assertThat(onlyError(compilation))
        .startsWith("2 [KILN029]")
        .contains("Build this project with javac");
  }

  @Test
  void aCrashIsReportedOnTheUsersCode() {
    Compilation compilation =
        compileIn(
            real -> {
              Filer filer =
                  proxy(
                      Filer.class,
                      (self, method, arguments) -> {
                        if (method.getName().equals("createResource")) {
                          throw new IllegalStateException("planted");
                        }
                        return method.invoke(real.getFiler(), arguments);
                      });
              return proxy(
                  ProcessingEnvironment.class,
                  (self, method, arguments) ->
                      method.getName().equals("getFiler") ? filer : method.invoke(real, arguments));
            });
    assertThat(onlyError(compilation)).startsWith("2 [KILN026]").contains("planted");
  }

  @Test
  void javacsOwnErrorIsTheOnlyOneWhenAKernelWaitsForAClass() throws IOException {
    String text =
        """
        import dev.kiln.*;
        class K {
          @Kernel static void k(@Index int i, java.util.function.IntConsumer f) { f.accept(i); }
          int run(KLauncher launcher) { launcher.k(Range.of(1), v -> {}); return "text"; }
        }
        """;
    try (Compiled build = Javac.withKiln().compile(Source.of("K", text))) {
      assertThat(build.log()).contains("K.java:4").doesNotContain("KILN");
    }
  }

  @Test
  void damagedStoredCodeIsRefusedAtTheCall() throws IOException {
    assertThat(callEdited(text -> text.replace("Hashes", "Hashed")))
        .contains("K.java:2", "[KILN025]", "damaged");
    assertThat(callEdited(text -> text.substring(0, text.length() / 2)))
        .contains("K.java:2", "[KILN025]", "damaged");
  }

  private static String callEdited(UnaryOperator<String> edit) throws IOException {
    try (Compiled library = Javac.withKiln().compile(LIBRARY).orThrow()) {
      Path stored = library.folder().resolve("META-INF/kiln/lib.Hashes.ir");
      Files.writeString(
          stored,
          edit.apply(Files.readString(stored, StandardCharsets.ISO_8859_1)),
          StandardCharsets.ISO_8859_1);
      try (Compiled caller = Javac.withKiln().library(library.folder()).compile(CALLER)) {
        return caller.log();
      }
    }
  }
}
