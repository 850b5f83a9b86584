package dev.kiln.tests.cli;

import dev.kiln.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The words of a command line after the command. */
record Options(Map<String, String> values, List<String> operands) {
  private static final Set<String> FLAGS = Set.of("--shrink", "--verbose");

  static Options parse(List<String> words, Set<String> known) {
    var values = new LinkedHashMap<String, String>();
    var operands = new ArrayList<String>();
    for (var rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (!word.startsWith("--")) {
        operands.add(word);
      } else if (!known.contains(word)) {
        throw new IllegalArgumentException("Unknown option " + word);
      } else if (FLAGS.contains(word)) {
        values.put(word, "");
      } else if (rest.hasNext()) {
        values.put(word, rest.next());
      } else {
        throw new IllegalArgumentException(word + " needs a value");
      }
    }
    return new Options(values, operands);
  }

  boolean has(String option) {
    return values.containsKey(option);
  }

  String text(String option, String otherwise) {
    return values.getOrDefault(option, otherwise);
  }

  long seed() {
    return Long.parseLong(text("--seed", "1"));
  }

  int positive(String option, int otherwise) {
    int value = Integer.parseInt(text(option, String.valueOf(otherwise)));
    if (value < 1) {
      throw new IllegalArgumentException(option + " must be positive");
    }
    return value;
  }

  List<Device> devices() {
    return Arrays.stream(text("--device", "opencl,jtp").split(",", -1))
        .map(Device::select)
        .toList();
  }
}
