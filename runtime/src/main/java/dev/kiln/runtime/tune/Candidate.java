package dev.kiln.runtime.tune;

import dev.kiln.compiler.merge.Merge;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One way to run a kernel.
 *
 * @param group a size for each dimension, or none to let the back end choose
 */
public record Candidate(Merge merge, List<Integer> group) {
  static final Candidate PLAIN = new Candidate(Merge.NONE, List.of());

  /** Reads what {@link #toString} gives. */
  static Candidate parse(String text) {
    String[] words = text.split(" ", -1);
    return new Candidate(words[0].isEmpty() ? Merge.NONE : Merge.parse(words[0]), group(words[1]));
  }

  /** Reads sizes like {@code 32x4}. */
  static List<Integer> group(String text) {
    return text.isEmpty()
        ? List.of()
        : Stream.of(text.split("x", -1)).map(Integer::valueOf).toList();
  }

  String groupText() {
    return group.stream().map(String::valueOf).collect(Collectors.joining("x"));
  }

  @Override
  public String toString() {
    return (merge.isNone() ? "" : merge) + " " + groupText();
  }
}
