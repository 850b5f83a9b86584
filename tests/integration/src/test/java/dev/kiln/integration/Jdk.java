package dev.kiln.integration;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A JDK to build and run on. */
record Jdk(Path home) {
  /** Makes short-lived JVMs cheaper. */
  static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  /** Those that {@code ./check} names, or else the one that runs the tests. */
  static List<Jdk> all() {
    String homes = System.getProperty("kiln.jdks", System.getProperty("java.home"));
    return Arrays.stream(homes.split(File.pathSeparator)).map(Path::of).map(Jdk::new).toList();
  }

  static Jdk first() {
    return all().get(0);
  }

  Run java(Path folder, String... arguments) throws IOException, InterruptedException {
    return run("java", "", folder, arguments);
  }

  Run javac(Path folder, String... arguments) throws IOException, InterruptedException {
    return run("javac", "-J", folder, arguments);
  }

  /** Runs a command line of the manual, whose first word is one of the JDK's tools. */
  Run command(Path folder, String line) throws IOException, InterruptedException {
    String[] words = line.split(" ", -1);
    return run(words[0], "-J", folder, Arrays.copyOfRange(words, 1, words.length));
  }

  private Run run(String tool, String forJvm, Path folder, String[] arguments)
      throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(home.resolve("bin").resolve(tool).toString()));
    QUICK.forEach(option -> command.add(forJvm + option));
    command.add(forJvm + "-Duser.language=en");
    command.addAll(List.of(arguments));
    return Run.of(new ProcessBuilder(command).directory(folder.toFile()));
  }

  @Override
  public String toString() {
    return all().indexOf(this) + "-" + home.getFileName();
  }
}
