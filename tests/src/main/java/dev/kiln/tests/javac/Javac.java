package dev.kiln.tests.javac;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import javax.annotation.processing.Processor;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** An immutable way to call javac: {@code Javac.withKiln().compile(Source.of("a.B", text))}. */
public final class Javac {
  private final List<String> options;
  private final List<Path> libraries;

  private Javac(List<String> options, List<Path> libraries) {
    this.options = options;
    this.libraries = libraries;
  }

  /** Compiles with Kiln's processor. */
  public static Javac withKiln() {
    return new Javac(List.of(), List.of());
  }

  /** Adds options for javac. */
  public Javac options(String... more) {
    return new Javac(joined(options, List.of(more)), libraries);
  }

  /** Adds a jar or a folder of classes to the class path, for compiling and for loading. */
  public Javac library(Path library) {
    return new Javac(options, joined(libraries, List.of(library)));
  }

  /** Compiles into a new temporary folder, which closing the result deletes. */
  public Compiled compile(Source... sources) {
    return compile(List.of(sources));
  }

  /** Compiles into a new temporary folder, which closing the result deletes. */
  public Compiled compile(List<Source> sources) {
    return compile(sources, List.of());
  }

  /** Compiles with further processors, which run before Kiln's. */
  public Compiled compile(List<Source> sources, List<Processor> observers) {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IllegalStateException("This Java runtime lacks the jdk.compiler module.");
    }
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      Path folder = Files.createTempDirectory("kiln-javac");
      var output = new StringWriter();
      var units = sources.stream().map(Source::asFile).toList();
      var task = compiler.getTask(output, files, diagnostics, arguments(folder), null, units);
      task.setLocale(Locale.ROOT);
      task.setProcessors(joined(observers, processors()));
      boolean succeeded = task.call();
      return new Compiled(
          folder, libraries, succeeded, diagnostics.getDiagnostics(), output.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> arguments(Path folder) {
    var classPath = new StringBuilder(System.getProperty("java.class.path"));
    libraries.forEach(library -> classPath.append(File.pathSeparator).append(library));
    return joined(
        List.of(
            "-parameters",
            "-Xmaxerrs",
            "10000",
            "-d",
            folder.toString(),
            "-cp",
            classPath.toString()),
        options);
  }

  /** Loaded by our own class loader, so that the JIT's work on them outlives one compilation. */
  private static List<Processor> processors() {
    var found = new ArrayList<Processor>();
    ServiceLoader.load(Processor.class, Javac.class.getClassLoader()).stream()
        .filter(provider -> provider.type().getName().startsWith("dev.kiln."))
        .forEach(provider -> found.add(provider.get()));
    if (found.isEmpty()) {
      throw new IllegalStateException("Kiln's processor is not on the class path.");
    }
    return found;
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    var all = new ArrayList<>(first);
    all.addAll(second);
    return List.copyOf(all);
  }
}
