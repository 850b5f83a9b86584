package dev.kiln.tests.campaign;

import dev.kiln.Device;
import dev.kiln.tests.generator.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Deletes statements and members of a failing program for as long as it fails alike. */
public final class Shrinker {
  /** A kernel's parameter that is not its first. */
  private static final Pattern PARAMETER = Pattern.compile(", [a-z]+(?:\\[])* (\\w+\\d)(?=[,)])");

  private final List<Device> devices;
  private final Plant plant;
  private Failure smallest;

  private Shrinker(Failure failure, List<Device> devices, Plant plant) {
    this.smallest = failure;
    this.devices = devices;
    this.plant = plant;
  }

  /** The failure of the smallest program found. */
  public static Failure shrink(Failure failure, List<Device> devices, Plant plant) {
    var shrinker = new Shrinker(failure, devices, plant);
    List<String> lines = failure.program().source().lines().toList();
    for (int at = lines.size() - 1; at >= 0; at--) {
      lines = shrinker.without(lines, at);
    }
    shrinker.dropParameters();
    return shrinker.smallest;
  }

  private List<String> without(List<String> lines, int at) {
    String line = lines.get(at);
    if (!line.startsWith("  ")
        || line.strip().startsWith("}")
        || line.contains("@Kernel")
        || line.endsWith(Program.NEEDED)) {
      return lines;
    }
    int end = at;
    for (int open = opened(line); open > 0; open += opened(lines.get(end))) {
      end++;
    }
    var rest = new ArrayList<>(lines);
    List<String> removed = rest.subList(at, end + 1);
    // Without its barriers, the code around a block could race.
    if (line.startsWith("   ") && removed.stream().anyMatch(l -> l.contains("barrier"))) {
      return lines;
    }
    removed.clear();
    return stillFails(String.join("\n", rest) + "\n") ? rest : lines;
  }

  private void dropParameters() {
    String text = smallest.program().source();
    int kernel = text.indexOf("@Kernel");
    String code = text.substring(kernel);
    stillFails(
        text.substring(0, kernel)
            + PARAMETER
                .matcher(code)
                .replaceAll(
                    m -> code.split("\\b" + m.group(1) + "\\b", -1).length == 2 ? "" : m.group()));
  }

  private boolean stillFails(String text) {
    var failures = new ArrayList<Failure>();
    new Batch(devices, plant, new Tally(), failures::add)
        .run(List.of(smallest.program().withSource(text)), program -> true);
    Optional<Failure> alike =
        failures.stream().filter(f -> kind(f).equals(kind(smallest))).findAny();
    alike.ifPresent(failure -> smallest = failure);
    return alike.isPresent();
  }

  /** The device, or the number of the compiler's error. */
  private static String kind(Failure failure) {
    String[] words = failure.what().split(" ", -1);
    return words[0].equals("refused:") ? words[1] : words[0];
  }

  private static int opened(String line) {
    return line.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
  }
}
