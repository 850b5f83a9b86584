package dev.kiln.benchmarks.measure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs a class of the benchmarks in a new JVM with the options of this one. */
public final class Jvm {
  private final List<String> options =
      new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
  private final ProcessBuilder builder =
      new ProcessBuilder().redirectError(ProcessBuilder.Redirect.INHERIT);

  /** Starts from the environment that this JVM was started with. */
  public Jvm() {
    // An OpenCL loader may cut the native copy of OCL_ICD_FILENAMES short, which would hide
    // drivers.
    builder.environment().putAll(System.getenv());
  }

  /** Sets a system property. */
  public Jvm property(String name, Object value) {
    options.add("-D" + name + "=" + value);
    return this;
  }

  /** Sets environment variables. */
  public Jvm environment(Map<String, String> variables) {
    builder.environment().putAll(variables);
    return this;
  }

  /**
   * Hands over each line of standard output as it comes, and returns when the JVM has ended.
   *
   * @throws IllegalStateException if it failed, or had to be stopped at the limit
   */
  public void run(Class<?> main, List<String> args, int limitSeconds, Consumer<String> output) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(args);
    try {
      Process process = builder.command(command).start();
      CompletableFuture<Boolean> inTime =
          process
              .onExit()
              .thenApply(ended -> true)
              .completeOnTimeout(false, limitSeconds, TimeUnit.SECONDS)
              .thenApply(ended -> ended || stop(process));
      try (var lines = process.inputReader()) {
        lines.lines().forEach(output);
      }
      if (!inTime.join()) {
        throw new IllegalStateException("stopped after " + limitSeconds + " s");
      }
      if (process.exitValue() != 0) {
        throw new IllegalStateException("exit status " + process.exitValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean stop(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    // Unlike Process's own method, this leaves the output open to be read to its end.
    process.toHandle().destroyForcibly();
    return false;
  }
}
