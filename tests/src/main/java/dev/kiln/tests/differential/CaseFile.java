package dev.kiln.tests.differential;

import dev.kiln.Device;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A source file of kernels to compare with plain Java.
 *
 * @param library the sources in the folder Name.lib beside it, which are compiled to a jar first
 */
public record CaseFile(String name, Source source, List<Source> library) {
  /** The cases that come with the harness. */
  public static List<CaseFile> bundled() {
    try {
      Path home =
          Path.of(CaseFile.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(home)) {
        return at(home.resolve("cases"));
      }
      try (FileSystem jar = FileSystems.newFileSystem(home)) {
        return at(jar.getPath("cases"));
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Cannot read the bundled cases", e);
    }
  }

  /** The case in a file, or those in a folder. */
  public static List<CaseFile> at(Path path) {
    var cases = new ArrayList<CaseFile>();
    try {
      for (Path file : javaFiles(path)) {
        String name = String.valueOf(file.getFileName()).replace(".java", "");
        Path folder = file.resolveSibling(name + ".lib");
        var library = new ArrayList<Source>();
        for (Path part : Files.exists(folder) ? javaFiles(folder) : List.<Path>of()) {
          library.add(read(part));
        }
        cases.add(new CaseFile(name, read(file), library));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return cases;
  }

  /** Compiles the file. The caller runs what is given to {@code cleanUp} when it is done. */
  public List<Subject> compile(Consumer<Runnable> cleanUp) {
    Javac javac = Javac.withKiln();
    if (!library.isEmpty()) {
      Compiled compiled = javac.compile(library).orThrow();
      cleanUp.accept(compiled::close);
      javac = javac.library(compiled.jar());
    }
    var build = new Build(javac, List.of(source));
    cleanUp.accept(build::close);
    return build.kernels();
  }

  /** Runs a kernel of a case file on a device, and describes the first difference from Java. */
  public static Optional<String> check(Subject kernel, Device device) {
    Outcome wanted = kernel.inJava(CaseInputs.make(kernel));
    Case options = kernel.method().getAnnotation(Case.class);
    if (wanted.faulted() != (options != null && (options.faults() || options.message()))) {
      return Optional.of("the case is wrong: plain Java throws " + wanted.faults());
    }
    boolean refusable = options != null && options.wideAtomics() && mayLackWideAtomics(device);
    return kernel
        .check(device, CaseInputs.make(kernel), wanted)
        .or(
            () ->
                kernel
                    .checkOnSlices(device, CaseInputs.make(kernel), wanted, 5)
                    .map(text -> "on slices, " + text))
        .filter(text -> !(refusable && text.contains(kernel.name() + " cannot run on ")));
  }

  private static boolean mayLackWideAtomics(Device device) {
    return !device.extensions().contains("cl_khr_int64_extended_atomics")
        || System.getProperty("kiln.emulate", "").matches(".*(all|atomics64).*");
  }

  private static Source read(Path file) throws IOException {
    return new Source(String.valueOf(file.getFileName()), Files.readString(file));
  }

  private static List<Path> javaFiles(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(file -> file.toString().endsWith(".java")).sorted().toList();
    }
  }
}
