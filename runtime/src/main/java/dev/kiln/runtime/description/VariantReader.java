package dev.kiln.runtime.description;

import dev.kiln.runtime.description.Variant.Argument;
import dev.kiln.runtime.description.Variant.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the statements of one variant. */
final class VariantReader {
  /** Lines of the OpenCL C, counted from 1, with both ends included. */
  private record Lines(int first, int last) {}

  private final String label;
  private final String entry;
  private final List<String> source;
  private final KernelReader kernel;
  private final List<Lines> lines = new ArrayList<>();
  private final List<Integer> conditions = new ArrayList<>();
  private final List<Argument> arguments = new ArrayList<>();
  private @Nullable HandWritten handWritten;
  private boolean distinct;
  private int width = 1;

  VariantReader(String label, String entry, List<String> source, KernelReader kernel) {
    this.label = label;
    this.entry = entry;
    this.source = source;
    this.kernel = kernel;
  }

  void statement(String keyword, Words words) {
    switch (keyword) {
      case "lines" -> words.rest().forEach(word -> lines.add(lines(word)));
      case "source" -> handWritten = new HandWritten(words.word(), words.rest());
      case "distinct" -> distinct = true;
      case "when" -> {
        while (words.hasNext()) {
          conditions.add(kernel.aTerm(words));
        }
      }
      case "width" -> width = words.number(1, 1024);
      case "args" -> words.rest().forEach(word -> arguments.add(argument(word)));
      default -> throw new IllegalArgumentException("'" + keyword + "' is no statement");
    }
  }

  Variant finish() {
    HandWritten written = handWritten;
    Function<String, String> files = kernel.files;
    Words.require(written != null || !lines.isEmpty(), entry + " has no lines");
    return new Variant(
        label,
        entry,
        written != null ? () -> written.program(files) : this::generated,
        distinct,
        conditions,
        width,
        arguments);
  }

  List<String> files() {
    return handWritten == null ? List.of() : handWritten.files();
  }

  boolean isHandWritten() {
    return handWritten != null;
  }

  private String generated() {
    var text = new StringBuilder();
    for (Lines part : lines) {
      source.subList(part.first() - 1, part.last()).forEach(line -> text.append(line).append('\n'));
    }
    return text.toString();
  }

  private Lines lines(String word) {
    var ends = new Words(word.replace('-', ' '));
    int first = ends.number(1, source.size());
    return new Lines(first, ends.number(first, source.size()));
  }

  private Argument argument(String word) {
    var parts = new Words(word.replace(':', ' ').replace('.', ' '));
    Kind kind = parts.choice(Kind.class);
    int index =
        switch (kind) {
          case LOCALBYTES -> parts.number(1, Integer.MAX_VALUE);
          case VALUE, LENGTH, LOCAL, SAMPLER -> kernel.anInput(parts);
          case BUFFER, IMAGE, START, ROWS -> kernel.anArray(parts);
          case ORIGIN, SIZE, END -> parts.number(0, 2);
          case FAULT, PARTIALS, SCRATCH -> 0;
        };
    return new Argument(kind, index, parts.numbers(0, Integer.MAX_VALUE));
  }
}
