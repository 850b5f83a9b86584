package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs a test's main class in a process of its own. */
public final class NewJvm {
  record Ended(int status, String output) {}

  private NewJvm() {}

  /** Gives all that it printed, which goes through a file in the folder. */
  public static String run(
      Class<?> main, Path folder, Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    return end(main, folder, environment, options).output();
  }

  /** Like {@link #run}, with the exit status. */
  static Ended end(Class<?> main, Path folder, Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Path log = folder.resolve("log");
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().remove("KILN_DEVICE");
    builder.environment().remove("POCL_SIGFPE_HANDLER");
    if (environment.containsKey("OCL_ICD_VENDORS")) {
      // Some loaders add these drivers to those of the test's folder.
      builder.environment().remove("OCL_ICD_FILENAMES");
    }
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the process ends").isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Ended(process.exitValue(), Files.readString(log));
  }
}
