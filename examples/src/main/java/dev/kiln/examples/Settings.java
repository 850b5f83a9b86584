package dev.kiln.examples;

import dev.kiln.Device;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every example takes, before or after its name. */
final class Settings {
  @Option(
      names = {"-d", "--device"},
      paramLabel = "SELECTOR",
      scope = ScopeType.INHERIT,
      description =
          "gpu, cpu, opencl, jtp, check, gpu:1 or part of a name. The default is the best device."
              + " Repeat it to split kmeans across several.")
  void device(List<String> given) {
    selectors.addAll(given.subList(Math.max(given.size() - 1, 0), given.size()));
  }

  @Option(
      names = {"-s", "--size"},
      scope = ScopeType.INHERIT,
      description = "small, normal (the default), or a number in the example's own unit.")
  private String size = "normal";

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FOLDER",
      scope = ScopeType.INHERIT,
      description = "Where pictures and other results go. The default is ./out.")
  private Path folder = Path.of("out");

  @Option(
      names = "--once",
      scope = ScopeType.INHERIT,
      description = "Runs each side once, so that its time includes builds and warm-up.")
  private boolean once;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  // Picocli starts a list afresh after an example's name, which would drop the devices before it.
  private final List<String> selectors = new ArrayList<>();

  List<Device> devices() {
    return selectors.isEmpty()
        ? List.of(Device.best())
        : selectors.stream().map(Device::select).toList();
  }

  Path folder() {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IllegalArgumentException("--out must name a folder, but " + folder + " is a file.");
    }
    return folder;
  }

  /** Small runs are for checking, so they are not repeated to steady their times. */
  Run.Timing timing() {
    return once ? Run.Timing.COLD : size.equals("small") ? Run.Timing.WARM : Run.Timing.STEADY;
  }

  int size(About about, boolean alone) {
    if (size.equals("small") || size.equals("normal")) {
      return size.equals("small") ? about.small() : about.normal();
    }
    if (!alone) {
      throw new IllegalArgumentException(
          "Each example has its own unit, so for several, --size must be small or normal.");
    }
    long number = size.matches("\\d{1,18}") ? Long.parseLong(size) : 0;
    if (number < 1 || number > about.most()) {
      throw new IllegalArgumentException(
          "The --size of %s must be small, normal, or from 1 to %s %s, not %s."
              .formatted(about.name(), about.most(), about.unit(), size));
    }
    return (int) number;
  }
}
