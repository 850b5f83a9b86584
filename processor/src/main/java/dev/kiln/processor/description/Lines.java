package dev.kiln.processor.description;

import dev.kiln.processor.tree.Words;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lines of words. */
final class Lines {
  private final StringBuilder text = new StringBuilder();

  /** A list among the words stands for its items. */
  void add(int depth, Object... words) {
    text.append("  ".repeat(depth));
    text.append(
        Stream.of(words)
            .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
            .map(word -> Words.escape(String.valueOf(word)))
            .collect(Collectors.joining(" ")));
    text.append('\n');
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
