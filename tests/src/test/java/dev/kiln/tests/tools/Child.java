package dev.kiln.tests.tools;

import dev.kiln.tests.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that has ended, and all that it printed. */
record Child(int status, String output) {
  /** Runs the differential harness in a JVM of its own, with further environment variables. */
  static Child harness(Map<String, String> environment, String arguments)
      throws IOException, InterruptedException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dkiln.cache=off",
            "--enable-native-access=ALL-UNNAMED"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments.split(" ", -1)));
    var builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    return run(builder);
  }

  static Child run(ProcessBuilder builder) throws IOException, InterruptedException {
    Path log = Files.createTempFile("kiln-child", ".log");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      if (!process.waitFor(10, TimeUnit.MINUTES)) {
        throw new AssertionError(builder.command() + " hangs after\n" + Files.readString(log));
      }
      return new Child(process.exitValue(), Files.readString(log));
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }
}
