package dev.kiln.runtime.check;

import dev.kiln.KilnException;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Reads one kernel from the checker's code of its class. */
final class ListingReader {
  private static final String HEADER = "kiln-check 1 ";

  private final List<Instruction> code = new ArrayList<>();
  private final List<Listing.Declared> memories = new ArrayList<>();
  private final List<Listing.Place> places = new ArrayList<>();
  private final Map<String, Integer> givens = new HashMap<>();
  private int registers;

  private ListingReader() {}

  /**
   * Gives nothing for a Java twin that is not in the kernel language.
   *
   * @param name what errors call the file
   * @throws KilnException if it is damaged, of another version, or not that of the description
   */
  static Optional<Listing> read(String name, String text, String description, String kernel) {
    List<String> lines = text.lines().toList();
    if (lines.isEmpty() || !lines.get(0).startsWith(HEADER)) {
      throw new KilnException(
          "%s does not start with '%s'. Use a runtime as new as the processor."
              .formatted(name, HEADER.strip()));
    }
    try {
      var checksum = new CRC32();
      Stream.concat(description.lines(), lines.stream().skip(1))
          .forEach(line -> checksum.update((line + "\n").getBytes(StandardCharsets.US_ASCII)));
      Words.require(
          lines.get(0).equals(HEADER + HexFormat.of().toHexDigits((int) checksum.getValue())),
          "its checksum differs");
      return find(lines, kernel);
    } catch (IllegalArgumentException e) {
      throw new KilnException(
          "%s is damaged, or comes from another build than its description: %s. Rebuild the project."
              .formatted(name, e.getMessage()),
          e);
    }
  }

  private static Optional<Listing> find(List<String> lines, String kernel) {
    for (int at = 1; at < lines.size(); at++) {
      if (startsKernel(lines.get(at))) {
        var words = new Words(lines.get(at));
        boolean seen = words.word().equals("kernel");
        if (words.word().equals(kernel)) {
          return seen ? Optional.of(kernel(lines.subList(at + 1, lines.size()))) : Optional.empty();
        }
      }
    }
    throw new IllegalArgumentException("it lacks " + kernel);
  }

  private static boolean startsKernel(String line) {
    return line.startsWith("kernel ") || line.startsWith("unseen ");
  }

  private static Listing kernel(List<String> lines) {
    var reader = new ListingReader();
    lines.stream()
        .takeWhile(line -> !startsKernel(line))
        .map(Words::new)
        .forEach(reader::statement);
    Words.require(reader.code.size() < Shadow.MOST_INSTRUCTIONS, "a kernel is too long");
    return new Listing(
        reader.code,
        reader.memories,
        reader.places,
        Listing.IDS + reader.registers + reader.givens.size(),
        reader.givens);
  }

  private void statement(Words words) {
    String keyword = words.word();
    switch (keyword) {
      case "memory" ->
          memories.add(
              new Listing.Declared(
                  words.choice(Listing.Space.class),
                  words.word(),
                  words.number(-1, Integer.MAX_VALUE),
                  words.rest().stream().map(ListingReader::leaf).toList()));
      case "place" ->
          places.add(
              new Listing.Place(
                  words.number(-1, places.size() - 1),
                  new StackTraceElement(
                      words.word(), words.word(), words.word(), Integer.parseInt(words.word()))));
      case "code" -> registers = words.number(0, Shadow.MOST_INSTRUCTIONS);
      default -> code.add(instruction(Op.valueOf(keyword.toUpperCase(Locale.ROOT)), words));
    }
  }

  private static Listing.Leaf leaf(String word) {
    Words.require(word.matches("[ZBSCIJFD]\\d{1,9}"), "'" + word + "' is no leaf");
    return new Listing.Leaf(word.charAt(0), Integer.parseInt(word.substring(1)));
  }

  private Instruction instruction(Op op, Words words) {
    MethodHandle method = op == Op.BUILTIN ? Builtins.find(words.word()) : null;
    int first = op.numbers > 0 ? Integer.parseInt(words.word()) : 0;
    int second = op.numbers > 1 ? Integer.parseInt(words.word()) : 0;
    int[] operands = words.rest().stream().mapToInt(this::register).toArray();
    return new Instruction(op, first, second, operands, method);
  }

  private int register(String word) {
    if (word.startsWith("i")) {
      return below(Listing.IDS, word.substring(1));
    } else if (word.startsWith("#") || word.startsWith("v") || word.startsWith("n")) {
      int next = Listing.IDS + registers + givens.size();
      return givens.computeIfAbsent(word, unused -> next);
    }
    return Listing.IDS + below(registers, word);
  }

  private static int below(int limit, String word) {
    int number = Integer.parseInt(word);
    Words.require(number >= 0 && number < limit, "there is no register " + word);
    return number;
  }
}
