package dev.kiln.tests.cli;

import dev.kiln.Device;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code cases} and {@code random} share. */
final class Options {
  @Option(
      names = "--device",
      split = ",",
      defaultValue = "opencl,jtp",
      paramLabel = "SELECTOR",
      description = "Where the kernels run (${DEFAULT-VALUE}).")
  List<String> selectors = new ArrayList<>();

  @Option(
      names = "--threads",
      converter = Commands.Positive.class,
      paramLabel = "N",
      description = "How many kernels are checked at once.")
  @Nullable Integer threads;

  @Option(names = "--verbose", description = "Names each kernel or seed before it runs.")
  boolean verbose;

  List<Device> devices() {
    return selectors.stream().map(Device::select).toList();
  }
}
