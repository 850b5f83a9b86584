package dev.kiln.benchmarks;

import dev.kiln.benchmarks.suites.Size;
import dev.kiln.benchmarks.suites.Suite;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The command line.
 *
 * @param suites what to run
 * @param size how much work each does
 * @param rows what the titles of the library's rows must contain
 * @param limitSeconds after how long a suite is stopped
 * @param chart where to draw the ratios
 * @param from a saved report to draw, in place of a run
 */
record Options(
    List<Suite> suites,
    Size size,
    Pattern rows,
    int limitSeconds,
    Optional<Path> chart,
    Optional<Path> from) {
  static String usage() {
    return """
        Usage: java -jar benchmarks.jar [OPTION...] [SUITE...]
        Prints Markdown. Without a suite it runs them all. -Dkiln.device chooses the device.

          --small          tiny sizes, to try every suite on any device
          --slow           full sizes for the rivals too, which can take minutes
          --rows REGEX     only the rows of the library suite whose titles contain this
          --limit SECONDS  stop a suite after this long (default 600)
          --chart FILE     draw the ratios as SVG
          --from FILE      run nothing, and draw the chart of a saved report

        """
        + Arrays.stream(Suite.values())
            .map(suite -> "  %-16s %s\n".formatted(suite.word(), suite.title()))
            .collect(Collectors.joining());
  }

  /** Reads the arguments, or throws an {@link IllegalArgumentException} that says what is wrong. */
  static Options parse(List<String> args) {
    List<Suite> suites = new ArrayList<>();
    Size size = Size.FULL;
    Pattern rows = Pattern.compile(".*");
    int limit = 600;
    Optional<Path> chart = Optional.empty();
    Optional<Path> from = Optional.empty();
    for (Iterator<String> rest = args.iterator(); rest.hasNext(); ) {
      String arg = rest.next();
      switch (arg) {
        case "--small" -> size = Size.SMALL;
        case "--slow" -> size = Size.SLOW;
        case "--rows" -> rows = Pattern.compile(value(arg, rest));
        case "--limit" -> limit = seconds(value(arg, rest));
        case "--chart" -> chart = Optional.of(Path.of(value(arg, rest)));
        case "--from" -> from = Optional.of(Path.of(value(arg, rest)));
        default -> suites.add(suite(arg));
      }
    }
    if (from.isPresent() && (chart.isEmpty() || !suites.isEmpty())) {
      throw new IllegalArgumentException("--from needs --chart, and takes no suites");
    }
    return new Options(
        suites.isEmpty() ? List.of(Suite.values()) : suites, size, rows, limit, chart, from);
  }

  private static String value(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return rest.next();
  }

  private static int seconds(String word) {
    if (!word.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException("--limit needs a number of seconds, not " + word);
    }
    return Integer.parseInt(word);
  }

  private static Suite suite(String word) {
    return Arrays.stream(Suite.values())
        .filter(suite -> suite.word().equals(word))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("No such suite or option: " + word));
  }
}
