package dev.kiln.integration;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The repository in which this build has installed Kiln. */
final class Installed {
  static final Path REPOSITORY = Path.of("target", "repository").toAbsolutePath();
  static final String VERSION = System.getProperty("kiln.version");

  /** The repository of the build that runs the tests. */
  static final Path OUTER = Path.of(System.getProperty("maven.repository"));

  private Installed() {}

  static Path jar(String module) {
    String artifact = "kiln-" + module;
    return REPOSITORY.resolve(
        Path.of("dev", "kiln", artifact, VERSION, artifact + "-" + VERSION + ".jar"));
  }

  static String runtimePath() {
    return path(jar("runtime"), jar("compiler"), library("jocl"));
  }

  static String processorPath() {
    return path(jar("processor"), jar("compiler"), library("javapoet"), library("asm"));
  }

  /** A jar on the tests' own class path. */
  static String library(String artifact) {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> new File(entry).getName().matches(artifact + "-[0-9].*"))
        .findFirst()
        .orElseThrow();
  }

  static String path(Object... entries) {
    return Arrays.stream(entries)
        .map(Object::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }
}
