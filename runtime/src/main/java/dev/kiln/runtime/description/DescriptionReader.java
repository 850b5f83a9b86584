package dev.kiln.runtime.description;

import dev.kiln.KilnException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.CRC32;

/** Parses a description. */
public final class DescriptionReader {
  private static final String HEADER = "kiln-description 1";

  private final List<String> source;
  private final Function<String, String> files;
  private final Map<String, String> uses = new LinkedHashMap<>();
  private final Map<String, List<String>> enums = new LinkedHashMap<>();
  private final Map<String, List<String>> records = new LinkedHashMap<>();
  private final List<KernelReader> kernels = new ArrayList<>();
  private String className = "";
  private String fingerprint = "";

  private DescriptionReader(String source, Function<String, String> files) {
    this.files = files;
    this.source = source.lines().toList();
  }

  /**
   * Reads the text of a description.
   *
   * @param name what errors call it
   * @param source the OpenCL C that belongs to it
   * @param files gives the text of a hand-written file, when a program needs it
   * @throws KilnException if it is damaged, or of another version
   */
  public static Description read(
      String name, String text, String source, Function<String, String> files) {
    List<String> lines = text.lines().toList();
    if (lines.isEmpty() || !lines.get(0).strip().equals(HEADER)) {
      throw new KilnException(
          name + " does not start with '" + HEADER + "'. Use a runtime as new as the processor.");
    }
    var reader = new DescriptionReader(source, files);
    int line = 1;
    try {
      for (; line < lines.size(); line++) {
        if (!lines.get(line).isBlank()) {
          var words = new Words(lines.get(line));
          String keyword = words.word();
          if (line == 1 && keyword.equals("checksums")) {
            verify(name, lines.subList(2, lines.size()), words.word());
            verify("The OpenCL C of " + name, reader.source, words.word());
          } else {
            reader.statement(keyword, words);
          }
          Words.require(!words.hasNext(), "the statement has too many words");
        }
      }
      return reader.finish();
    } catch (IllegalArgumentException e) {
      String where = line < lines.size() ? " at line " + (line + 1) : "";
      throw new KilnException(
          name + " is damaged" + where + ": " + e.getMessage() + ". Rebuild the project.", e);
    }
  }

  /** A lost condition or a changed index would still parse, and then touch foreign memory. */
  private static void verify(String name, List<String> lines, String expected) {
    var sum = new CRC32();
    // Git and archivers may change line ends.
    lines.forEach(line -> sum.update((line + "\n").getBytes(StandardCharsets.UTF_8)));
    if (!HexFormat.of().toHexDigits((int) sum.getValue()).equals(expected)) {
      throw new KilnException(
          name
              + " is damaged, or comes from another build. Rebuild the project, and do not"
              + " filter META-INF/kiln.");
    }
  }

  private void statement(String keyword, Words words) {
    switch (keyword) {
      case "class" -> {
        className = words.word();
        fingerprint = words.word();
      }
      case "uses" -> uses.put(words.word(), words.word());
      case "enum" -> enums.put(words.word(), words.rest());
      case "record" -> records.put(words.word(), words.rest());
      case "kernel" -> kernels.add(new KernelReader(words.word(), source, files));
      default -> {
        Words.require(!kernels.isEmpty(), "'" + keyword + "' is outside a kernel");
        kernels.get(kernels.size() - 1).statement(keyword, words);
      }
    }
  }

  private Description finish() {
    Words.require(!className.isEmpty(), "it names no class");
    var specs = new LinkedHashMap<String, KernelSpec>();
    kernels.stream().map(KernelReader::finish).forEach(spec -> specs.put(spec.name(), spec));
    return new Description(className, fingerprint, uses, enums, records, specs);
  }
}
