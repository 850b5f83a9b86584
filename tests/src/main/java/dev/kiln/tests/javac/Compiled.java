package dev.kiln.tests.javac;

import static java.util.stream.Collectors.joining;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.Description;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** What one run of javac said and wrote. Classes are loaded with assertions enabled. */
public final class Compiled implements AutoCloseable {
  private final Path folder;
  private final boolean succeeded;
  private final List<Diagnostic<? extends JavaFileObject>> diagnostics;
  private final String output;
  private final URLClassLoader loader;

  Compiled(
      Path folder,
      List<Path> libraries,
      boolean succeeded,
      List<Diagnostic<? extends JavaFileObject>> diagnostics,
      String output)
      throws IOException {
    this.folder = folder;
    this.succeeded = succeeded;
    this.diagnostics = diagnostics;
    this.output = output;
    var urls = new ArrayList<>(List.of(folder.toUri().toURL()));
    for (Path library : libraries) {
      urls.add(library.toUri().toURL());
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), Compiled.class.getClassLoader());
    loader.setDefaultAssertionStatus(true);
  }

  /** Whether javac would have exited with 0. */
  public boolean succeeded() {
    return succeeded;
  }

  /** Errors, warnings and notes, in order. */
  public List<Diagnostic<? extends JavaFileObject>> diagnostics() {
    return diagnostics;
  }

  /** The errors alone. */
  public List<Diagnostic<? extends JavaFileObject>> errors() {
    return diagnostics.stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).toList();
  }

  /** All that javac would have printed. */
  public String log() {
    return diagnostics.stream().map(d -> d + "\n").collect(joining()) + output;
  }

  /** Returns this, or deletes the output and throws the log if the compilation failed. */
  public Compiled orThrow() {
    if (!succeeded) {
      close();
      throw new IllegalStateException("Does not compile:\n" + log());
    }
    return this;
  }

  /** The folder of the classes, the generated sources and the resources. */
  public Path folder() {
    return folder;
  }

  /** A file that was written, such as {@code META-INF/kiln/a.B.cl} or {@code a/BLauncher.java}. */
  public String text(String path) {
    try {
      return Files.readString(folder.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Replaces the parts of each description, and of its OpenCL C, as if the processor had made them
   * so.
   */
  public void edit(UnaryOperator<Object> parts, UnaryOperator<String> openCl) {
    for (String file : files(".kiln")) {
      try {
        String sourceFile = file.replaceFirst("kiln$", "cl");
        String source = openCl.apply(text(sourceFile));
        Description old = description(file);
        var sealed =
            new Description(
                old.className(),
                old.fingerprint(),
                Description.checksum(source),
                old.uses(),
                old.methods(),
                old.types(),
                old.kernels());
        Files.writeString(folder.resolve(sourceFile), source);
        Files.write(folder.resolve(file), Codec.write(sealed, parts));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public Description description(String file) throws IOException {
    return Codec.read(Files.readAllBytes(folder.resolve(file)), Description.class);
  }

  /** The relative paths of the written files with this ending, sorted. */
  public List<String> files(String ending) {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString().replace(File.separatorChar, '/'))
          .filter(name -> name.endsWith(ending))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Loads a class by its binary name. */
  public Class<?> load(String name) {
    try {
      return loader.loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("javac wrote no class " + name, e);
    }
  }

  /** Packs the classes and resources into a jar, which lasts until this is closed. */
  public Path jar() {
    Path jar = folder.resolve("classes.jar");
    List<String> names =
        files("").stream().filter(n -> !n.endsWith(".java") && !n.endsWith(".jar")).toList();
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String name : names) {
        out.putNextEntry(new JarEntry(name));
        Files.copy(folder.resolve(name), out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return jar;
  }

  @Override
  public void close() {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> all = Files.walk(folder)) {
      loader.close();
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
