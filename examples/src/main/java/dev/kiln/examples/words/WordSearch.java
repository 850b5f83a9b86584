package dev.kiln.examples.words;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.examples.files.Inputs;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.text.Normalizer.Form;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Counts every place where each word begins, inside longer words too. Case matters. */
@About(
    name = "word-search",
    summary = "Counts words in a file of any size",
    unit = "KiB of generated text",
    small = 41,
    normal = 262_144)
public final class WordSearch implements Example {
  private static final List<String> VOCABULARY =
      List.of(
          "that with have from the clay glaze fire of a kiln is hot and wheel pot than without shave form"
              .split(" ", -1));

  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "The text to search.")
  @Nullable Path input;

  @Option(names = "--encoding", description = "The file's encoding. The default is UTF-8.")
  Charset encoding = UTF_8;

  @Parameters(paramLabel = "WORD", description = "What to count, inside longer words too.")
  List<String> words = List.of("that", "with", "have", "from", "glaze", "kiln");

  @Override
  public void run(Run run) throws IOException {
    if (input != null) {
      refuseWideText(Inputs.requireFile(input));
      if (!words.stream().allMatch(US_ASCII.newEncoder()::canEncode)) {
        refuseOtherEncodings(input);
      }
      search(run, input);
      return;
    }
    Path generated = Files.createTempFile("kiln-words", ".txt");
    generated.toFile().deleteOnExit();
    try {
      generate(generated, run.size());
      search(run, generated);
    } finally {
      Files.delete(generated);
    }
  }

  private void search(Run run, Path file) throws IOException {
    List<String> spellings = words.stream().flatMap(this::spellings).distinct().toList();
    byte[][] sought =
        spellings.stream().map(text -> text.getBytes(encoding)).toArray(byte[][]::new);
    long size = Files.size(file);
    run.say("Searching " + size + " bytes for words in " + encoding);

    var counter = new WordCounter(run.device(), sought, size);
    long[] counts = run.time("Kiln, with reading and copies", () -> counter.countIn(file, run));
    long[] expected =
        run.time("Parallel Java, with reading", () -> PlainCounter.count(file, size, sought));
    run.check().same("counts", counts, expected);
    for (String word : words) {
      run.say(word + ": " + spellings(word).mapToLong(one -> counts[spellings.indexOf(one)]).sum());
    }
  }

  /** Unicode has two ways to write é: as one character, and as e followed by an accent. */
  private Stream<String> spellings(String word) {
    check(Normalizer.normalize(word, Form.NFC));
    return Stream.of(
            word, Normalizer.normalize(word, Form.NFC), Normalizer.normalize(word, Form.NFD))
        .distinct()
        .filter(encoding.newEncoder()::canEncode);
  }

  private void check(String word) {
    if (word.contains("\uFFFD")) {
      throw new IllegalArgumentException(
          "Java could not read the word \"" + word + "\" in this locale. Set LC_ALL=C.UTF-8.");
    }
    if (word.isEmpty()) {
      throw new IllegalArgumentException("A word to count is empty.");
    }
    if (!encoding.canEncode() || !encoding.newEncoder().canEncode(word)) {
      throw new IllegalArgumentException("\"" + word + "\" cannot be written in " + encoding + ".");
    }
    if ("a".getBytes(encoding).length > 1 || word.contains("\0")) {
      throw new IllegalArgumentException("Words with zero bytes, as in UTF-16, cannot be counted.");
    }
  }

  private static void refuseWideText(Path file) throws IOException {
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      if (in.hasBOM()) {
        throw new IOException(file + " is " + in.getBOMCharsetName() + " text. Save it as UTF-8.");
      }
    }
  }

  /** In a file of another encoding, a word with an accent would just never be found. */
  private void refuseOtherEncodings(Path file) throws IOException {
    try (Reader text = Files.newBufferedReader(file, encoding)) {
      text.transferTo(Writer.nullWriter());
    } catch (CharacterCodingException e) {
      throw new IOException(
          file + " is not " + encoding + " text. Give its --encoding, such as windows-1252.", e);
    }
  }

  private static void generate(Path file, int kibibytes) throws IOException {
    var random = new SplittableRandom(1);
    var text = new StringBuilder();
    while (text.length() < 1 << 20) {
      text.append(VOCABULARY.get(random.nextInt(VOCABULARY.size()))).append(' ');
    }
    byte[] stock = text.toString().getBytes(UTF_8);
    try (OutputStream out = Files.newOutputStream(file)) {
      for (long left = 1024L * kibibytes; left > 0; left -= 1 << 16) {
        out.write(stock, random.nextInt(stock.length - (1 << 16)), (int) Math.min(left, 1 << 16));
      }
    }
  }
}
