package dev.kiln.benchmarks.library;

import dev.kiln.benchmarks.measure.Timing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Runs {@code vendor.py}. The property {@code kiln.python} names the interpreter. */
public final class Vendor {
  private Vendor() {}

  /** Returns NVIDIA's time for each job. */
  public static List<Timing> times(List<LibraryJob> jobs) {
    String python = System.getProperty("kiln.python", "python3");
    List<String> command = new ArrayList<>(List.of(python, "-"));
    for (LibraryJob job : jobs) {
      command.add(
          job.sizes().stream()
              .map(String::valueOf)
              .collect(Collectors.joining(" ", job.name() + " ", "")));
    }
    try (InputStream script =
        Objects.requireNonNull(Vendor.class.getResourceAsStream("vendor.py"))) {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      try (OutputStream input = process.getOutputStream()) {
        script.transferTo(input);
      }
      List<String> lines;
      try (var output = process.inputReader()) {
        lines = output.lines().toList();
      }
      if (process.onExit().join().exitValue() != 0 || lines.size() != jobs.size()) {
        throw new IllegalStateException(
            "vendor.py failed. It needs " + python + " with PyTorch and CuPy");
      }
      return lines.stream()
          .map(line -> Timing.of(Arrays.stream(line.split(" ")).map(Double::valueOf).toList()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot run vendor.py with " + python, e);
    }
  }
}
