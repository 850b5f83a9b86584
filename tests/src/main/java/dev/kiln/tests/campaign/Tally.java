package dev.kiln.tests.campaign;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts of what a campaign did. Any thread may add to it. */
public final class Tally {
  /** The number of programs tried. */
  public static final String PROGRAMS = "programs";

  /** The number of programs that showed a difference. */
  public static final String FAILED = "programs that failed";

  private static final Pattern LINE = Pattern.compile("# +(\\d+) (.+)");

  private final Map<String, Long> counts =
      new ConcurrentSkipListMap<>(Map.of(PROGRAMS, 0L, FAILED, 0L));

  void add(String what) {
    counts.merge(what, 1L, Long::sum);
  }

  /** Adds a line that another tally printed, or tells that it is no such line. */
  public boolean addLine(String line) {
    Matcher matcher = LINE.matcher(line);
    if (!matcher.matches()) {
      return false;
    }
    counts.merge(matcher.group(2), Long.parseLong(matcher.group(1)), Long::sum);
    return true;
  }

  /** The count of that name. */
  public long get(String what) {
    return counts.getOrDefault(what, 0L);
  }

  @Override
  public String toString() {
    return counts.entrySet().stream()
        .map(count -> "# %8s %s".formatted(count.getValue(), count.getKey()))
        .collect(joining("\n"));
  }
}
