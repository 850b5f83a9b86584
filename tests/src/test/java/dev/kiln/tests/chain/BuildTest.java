package dev.kiln.tests.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.kiln.Device;
import dev.kiln.processor.KilnProcessor;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Function;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How calls are linked to their kernels, and what happens when they cannot be. */
class BuildTest {
  private static final Device OPENCL = Device.select("opencl");
  private static final String LIBRARY =
      """
      package lib;
      public class Maps {
        @dev.kiln.Kernel
        static void map(@dev.kiln.Index int i, java.util.function.IntUnaryOperator f, int[] x) { x[i] = f.applyAsInt(x[i]); }
      }""";

  /** The members of a class, whose {@code apply(Device d)} a test calls. */
  private static String user(String members) {
    return "import dev.kiln.*; public class User implements java.util.function.Function<Device, Object> {\n"
        + members
        + "\n}";
  }

  private static Compiled compile(Javac javac, String members) {
    return javac.compile(Source.of("User", user(members)));
  }

  @SuppressWarnings("unchecked")
  private static Object run(Class<?> user, Device device) throws ReflectiveOperationException {
    return ((Function<Device, Object>) user.getConstructor().newInstance()).apply(device);
  }

  private static Source constant(String lambda) {
    return Source.of(
        "plain.Constants",
        "package plain; public interface Constants { java.util.function.IntUnaryOperator F = "
            + lambda
            + "; }");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-g", "-g:source,lines", "-g:none"})
  void callsOnOneLineAndCapturesOfOneTypeAreToldApart(String debugging) throws Exception {
    String members =
        """
        static final boolean NEVER = false;
        public Object apply(Device d) {
          int a = d.computeUnits() * 0 + 1, b = a + 9;
          java.util.function.IntSupplier later = () -> d.range(0, 1).map(i -> b * a).sum();
          return d.range(0, 1).map(i -> b - a).sum() + " " + d.range(0, d.range(0, 2).sum()).map(i -> a - b).sum() + " " + later.getAsInt() + cleanUp(d, a, b);
        }
        String cleanUp(Device d, int a, int b) {
          if (NEVER) d.range(0, 1).forEach(i -> {});
          int[] out = new int[1];
          try { if (a > b) return ""; } finally { d.range(0, 1).map(i -> b / a).allMatch(v -> (out[0] = v) > 0); }
          return " " + out[0];
        }""";
    try (Compiled compiled = compile(Javac.withKiln().options(debugging), members).orThrow()) {
      assertThat(run(compiled.load("User"), Device.select("check"))).isEqualTo("9 -9 10 10");
    }
  }

  @Test
  void aCallThatCannotBeLinkedFailsTheBuildAndLeavesNoClass() {
    String members =
        "public Object apply(Device d) { return false ? d.range(0, 1).sum() : d.range(0, 2).sum(); }";
    try (Compiled compiled = compile(Javac.withKiln(), members)) {
      assertThat(compiled.log()).contains("User.java:2", "[KILN060]", "a line of its own");
      assertThat(compiled.files("User.class")).isEmpty();
    }
  }

  @Test
  void aStepThatChainsLackGetsOnlyTheErrorOfJavac() {
    String members = "public Object apply(Device d) { return d.range(0, 9).sorted().sum(); }";
    try (Compiled compiled = compile(Javac.withKiln(), members)) {
      assertThat(compiled.log()).contains("cannot find symbol").doesNotContain("KILN");
    }
  }

  @Test
  void aKernelAndALambdaComeFromOtherJarsAndMustNotChange() throws Exception {
    String members =
        """
        public Object apply(Device d) {
          int[] x = d.range(1, 3).map(plain.Constants.F).toArray();
          var maps = new lib.MapsLauncher(d);
          maps.map(Range.of(2), plain.Constants.F, x);
          maps.map(Range.of(1), v -> -v, x);
          return x;
        }""";
    try (Compiled kernels = Javac.withKiln().compile(Source.of("lib.Maps", LIBRARY)).orThrow();
        Compiled plain = Javac.withKiln().options("-proc:none").compile(constant("v -> 3 * v"));
        Compiled edited = Javac.withKiln().options("-proc:none").compile(constant("v -> 4 * v"));
        Compiled user =
            compile(Javac.withKiln().library(kernels.jar()).library(plain.jar()), members)
                .orThrow();
        URLClassLoader stale = loader(user.folder(), kernels.folder(), edited.folder())) {
      assertThat(run(user.load("User"), OPENCL)).isEqualTo(new int[] {-9, 18});
      assertThatThrownBy(() -> run(stale.loadClass("User"), OPENCL))
          .hasMessageContainingAll("stale", "plain.Constants");
    }
  }

  @Test
  void aFieldOfAnotherJarMayComposeItsFunction() throws Exception {
    String library =
        """
        package plain;
        import java.util.*;
        import java.util.function.*;
        public record Pair(int a, int b) {
          static final Pair LINE = new Pair(2, 1);
          static final IntUnaryOperator BOUND = LINE::at;
          public static final IntUnaryOperator SAME = BOUND, TWICE = SAME.andThen(SAME).andThen(v -> v % 5);
          public static final Comparator<Pair> ORDER = Comparator.comparingInt(Pair::a).thenComparingInt(p -> p.b);
          int at(int v) { return a * v + b; }
        }""";
    String members =
        """
        public Object apply(Device d) {
          return d.range(0, 9).map(plain.Pair.SAME).mapToObj(v -> new plain.Pair(plain.Pair.TWICE.applyAsInt(v), v)).max(plain.Pair.ORDER).get().toString();
        }""";
    try (Compiled plain =
            Javac.withKiln().options("-proc:none").compile(Source.of("plain.Pair", library));
        Compiled user = compile(Javac.withKiln().library(plain.jar()), members).orThrow()) {
      assertThat(run(user.load("User"), Device.select("check"))).isEqualTo("Pair[a=4, b=9]");
    }
  }

  @Test
  void aClassThatIsNotOfItsKernelsBuildIsRefused() throws Exception {
    String members =
        "public Object apply(Device d) { return d.range(0, 4).map(i -> 2 * i).sum(); }";
    try (Compiled old = compile(Javac.withKiln(), members).orThrow();
        Compiled edited = compile(Javac.withKiln(), members.replace("2 *", "3 *")).orThrow();
        Compiled plain = compile(Javac.withKiln().options("-proc:none"), members).orThrow()) {
      Files.copy(
          edited.folder().resolve("User.class"),
          old.folder().resolve("User.class"),
          StandardCopyOption.REPLACE_EXISTING);
      assertThatThrownBy(() -> run(old.load("User"), Device.jtp()))
          .hasMessageContaining("are stale");
      assertThatThrownBy(() -> run(plain.load("User"), Device.jtp()))
          .hasMessageContainingAll("User.apply(User.java:2)", "without Kiln's processor");
    }
  }

  @Test
  void classesThatStayInMemoryAreLinkedByLine(@TempDir Path folder) throws Exception {
    String members =
        """
        int bias = 5;
        @Kernel static void map(@Index int i, java.util.function.IntUnaryOperator f, int[] x) { x[i] = f.applyAsInt(x[i]); }
        public Object apply(Device d) {
          int a = bias - 4, b = a + 9;
          int[] x = d.range(0, 2).map(i -> b * i - a + bias).toArray();
          new UserLauncher(d).map(Range.of(1), v -> a - b * v, x);
          dev.kiln.aparapi.Aparapi.execute(d, new com.aparapi.Kernel() { @Kernel public void run() { x[1] += b; } }, Range.of(1));
          return d == Device.jtp() ? d.range(0, 1).sum() + d.range(0, 2).sum() : x;
        }""";
    for (JavaFileObject file :
        Compiler.javac()
            .withProcessors(withoutClassFiles())
            .compile(JavaFileObjects.forSourceString("User", user(members)))
            .generatedFiles()) {
      Path target = folder.resolve(file.getName().replaceFirst("/[A-Z_]+/", ""));
      Files.createDirectories(target.getParent());
      try (InputStream in = file.openInputStream()) {
        Files.copy(in, target);
      }
    }
    try (URLClassLoader loader = loader(folder)) {
      assertThat(run(loader.loadClass("User"), Device.select("check")))
          .isEqualTo(new int[] {-39, 24});
      assertThatThrownBy(() -> run(loader.loadClass("User"), Device.jtp()))
          .hasMessageContainingAll("User.java:9", "a line of its own");
    }
  }

  /** As under IntelliJ IDEA, the processor cannot read what javac has written. */
  private static Processor withoutClassFiles() {
    var kiln = new KilnProcessor();
    return proxy(
        Processor.class,
        (self, method, arguments) ->
            method.invoke(
                kiln,
                method.getName().equals("init")
                    ? new Object[] {withoutClassFiles((ProcessingEnvironment) arguments[0])}
                    : arguments));
  }

  private static ProcessingEnvironment withoutClassFiles(ProcessingEnvironment real) {
    Filer filer =
        proxy(
            Filer.class,
            (self, method, arguments) -> {
              if (method.getName().equals("getResource")
                  && arguments[0] == StandardLocation.CLASS_OUTPUT) {
                throw new FileNotFoundException();
              }
              try {
                return method.invoke(real.getFiler(), arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return proxy(
        ProcessingEnvironment.class,
        (self, method, arguments) ->
            method.getName().equals("getFiler") ? filer : method.invoke(real, arguments));
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(BuildTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static URLClassLoader loader(Path... folders) throws IOException {
    URL[] urls = new URL[folders.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = folders[i].toUri().toURL();
    }
    return new URLClassLoader(urls, BuildTest.class.getClassLoader());
  }
}
