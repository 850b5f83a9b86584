package dev.kiln.benchmarks;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.benchmarks.measure.Chart;
import dev.kiln.benchmarks.measure.Row;
import dev.kiln.benchmarks.suites.Size;
import dev.kiln.benchmarks.suites.Suite;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;

/** Runs the suites and prints their report. */
@Command(
    name = "benchmarks.jar",
    description = "Prints Markdown. -Dkiln.device chooses the device.",
    footerHeading = "%nExit status: 1 if a suite failed, 2 if none could run.%n%nSuites:%n")
public final class Main implements Callable<Integer> {
  @Parameters(paramLabel = "SUITE", description = "What to run. The default is all.")
  List<Suite> suites = new ArrayList<>();

  @Option(names = "--small", description = "Tiny sizes, to try every suite on any device.")
  boolean small;

  @Option(names = "--slow", description = "Full sizes for the rivals too, which can take minutes.")
  boolean slow;

  @Option(
      names = "--rows",
      paramLabel = "REGEX",
      description =
          "Only the rows of the suites kernels, plain and library whose titles contain this.")
  Pattern rows = Pattern.compile(".*");

  @Option(
      names = "--limit",
      paramLabel = "SECONDS",
      description = "Stops a suite after this long (${DEFAULT-VALUE}).")
  int limitSeconds = 600;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draws the ratios as SVG.")
  @Nullable Path chart;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Runs nothing, and draws the chart of a saved report.")
  @Nullable Path from;

  @Option(names = "--help", usageHelp = true, description = "Shows this text.")
  boolean help;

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
    var line = new CommandLine(new Main(out));
    line.getCommandSpec()
        .usageMessage()
        .footer(
            Stream.of(Suite.values())
                .map(suite -> "  %-13s %s".formatted(suite.word(), suite.title()))
                .toArray(String[]::new));
    return line.setOut(new PrintWriter(out, true, Charset.defaultCharset()))
        .setErr(new PrintWriter(err, true, Charset.defaultCharset()))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100)
        .setExecutionExceptionHandler(Main::refuse)
        .execute(args.toArray(String[]::new));
  }

  private static int refuse(Exception e, CommandLine line, ParseResult parsed) throws Exception {
    if (!(e instanceof IllegalArgumentException
        || e instanceof KilnException
        || e instanceof IOException)) {
      throw e;
    }
    line.getErr().println(e instanceof IOException ? e : e.getMessage());
    return CommandLine.ExitCode.USAGE;
  }

  @Override
  public Integer call() throws IOException {
    if (limitSeconds < 1) {
      throw new IllegalArgumentException("--limit must be positive");
    } else if (small && slow) {
      throw new IllegalArgumentException("Give --small or --slow, not both");
    } else if (from != null && (chart == null || !suites.isEmpty())) {
      throw new IllegalArgumentException("--from needs --chart, and takes no suites");
    }
    boolean passed = true;
    if (from != null) {
      report.addAll(Files.readAllLines(from));
    } else {
      Size size = small ? Size.SMALL : slow ? Size.SLOW : Size.FULL;
      describeMachine(size);
      for (Suite suite : suites.isEmpty() ? List.of(Suite.values()) : suites) {
        passed &= run(suite, size);
      }
    }
    if (chart != null) {
      Files.writeString(chart, Chart.of(report));
    }
    return passed ? 0 : 1;
  }

  private boolean run(Suite suite, Size size) {
    print("\n## " + suite.title() + "\n\n" + Row.HEADER);
    long start = System.nanoTime();
    try {
      suite.fork(size, rows, limitSeconds, this::print);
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
