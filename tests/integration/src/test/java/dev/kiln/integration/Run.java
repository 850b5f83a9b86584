package dev.kiln.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A process that has ended, and all that it printed. */
record Run(int status, String output) {
  static final int MOST_SECONDS = 600;

  static Run of(ProcessBuilder command) throws IOException, InterruptedException {
    Path log = Files.createTempFile("kiln-run", ".log");
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = process.waitFor(MOST_SECONDS, TimeUnit.SECONDS);
      String output = Files.readString(log);
      assertThat(ended).as("%s ends after%n%s", command.command(), output).isTrue();
      return new Run(process.exitValue(), output);
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }

  /** The output of a process that must have succeeded. */
  String succeeded() {
    assertThat(status).as("the status after%n%s", output).isZero();
    return output;
  }

  /** The output of a process that must have failed. */
  String failed() {
    assertThat(status).as("the status after%n%s", output).isNotZero();
    return output;
  }
}
