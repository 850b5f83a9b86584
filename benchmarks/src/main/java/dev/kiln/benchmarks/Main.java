package dev.kiln.benchmarks;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.benchmarks.measure.Chart;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.suites.Size;
import dev.kiln.benchmarks.suites.Suite;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Runs the suites and prints their report. It ends with 1 if one failed, and 2 on bad arguments.
 */
public final class Main {
  private final PrintStream out;
  private final List<String> report = new ArrayList<>();

  private Main(PrintStream out) {
    this.out = out;
  }

  /** See {@code --help}. */
  public static void main(String[] args) {
    System.exit(run(List.of(args), System.out, System.err));
  }

  static int run(List<String> args, PrintStream out, PrintStream err) {
    if (args.contains("--help")) {
      out.print(Options.usage());
      return 0;
    }
    try {
      return new Main(out).run(Options.parse(args)) ? 0 : 1;
    } catch (IllegalArgumentException e) {
      err.print(e.getMessage() + "\n\n" + Options.usage());
    } catch (KilnException | IOException e) {
      err.println(e);
    }
    return 2;
  }

  private boolean run(Options options) throws IOException {
    boolean passed = true;
    if (options.from().isPresent()) {
      report.addAll(Files.readAllLines(options.from().get()));
    } else {
      describeMachine(options.size());
      for (Suite suite : options.suites()) {
        passed &= run(suite, options);
      }
    }
    if (options.chart().isPresent()) {
      Files.writeString(options.chart().get(), Chart.of(report));
    }
    return passed;
  }

  private boolean run(Suite suite, Options options) {
    print("\n## " + suite.title() + "\n\n" + Row.HEADER);
    long start = System.nanoTime();
    try {
      suite.fork(options.size(), options.rows(), options.limitSeconds(), this::print);
      print(
          String.format(
              Locale.ROOT,
              "%nSuite `%s` took %.1f s.",
              suite.word(),
              (System.nanoTime() - start) * 1e-9));
      return true;
    } catch (IllegalStateException e) {
      print("\nSuite `" + suite.word() + "` FAILED: " + e.getMessage() + ".");
      return false;
    }
  }

  private void describeMachine(Size size) throws IOException {
    Device device = Device.best();
    print("# Kiln benchmarks" + (size == Size.SMALL ? " (small sizes)" : "") + "\n");
    print(
        "- Device: %s, %d compute units, %s"
            .formatted(device.name(), device.computeUnits(), device.driver()));
    print(
        "- Host: %s, %d cores, %s"
            .formatted(
                processor(),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name")));
    print("- Java: " + System.getProperty("java.vm.name") + " " + Runtime.version());
    print("- Times are medians, +- half the distance between the quartiles.");
    print("- They are by the host's clock, unless a suite says otherwise.");
    print(
        "- A ratio is Kiln's time over its rival's, and a target is the greatest ratio aimed for.");
  }

  private static String processor() throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    List<String> lines = Files.isReadable(info) ? Files.readAllLines(info) : List.of();
    return lines.stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).trim())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }

  private void print(String text) {
    out.println(text);
    report.addAll(text.lines().toList());
  }
}
