package dev.kiln.examples.llama;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares with the answers of llama.cpp, which {@code src/test/llama/record.sh} records. */
class LlamaCppTest {
  @ParameterizedTest
  @ValueSource(strings = {"floats", "blocks"})
  void cutsAndSpellsTextsAlike(String name, @TempDir Path folder) throws IOException {
    Properties answers = answers(name);
    Path path = new Sample(name).write(folder.resolve(name));
    try (FileChannel file = FileChannel.open(path)) {
      var tokenizer = new Tokenizer(new Gguf(path, file));
      for (int i = 0; i < Sample.TEXTS.size(); i++) {
        String text = Sample.TEXTS.get(i);
        assertThat(tokenizer.encode(text)).as(text).isEqualTo(integers(answers, "text" + i));
      }
      String[] bytes = answers.getProperty("bytes").split(",", -1);
      assertThat(
              IntStream.range(0, bytes.length)
                  .mapToObj(tokenizer::decode)
                  .map(HexFormat.of()::formatHex))
          .containsExactly(bytes);
    }
  }

  /** Each side rounds the inputs of quantised products to eight bits, at different places. */
  @ParameterizedTest
  @CsvSource({
    "floats, jtp, 0.001",
    "blocks, jtp, 0.05",
    "k-quants, jtp, 0.05",
    "k-quants, opencl, 0.05"
  })
  void givesTheSameTokensAndLogits(String name, String selector, double limit, @TempDir Path folder)
      throws IOException {
    Properties answers = answers(name);
    Device device = Device.select(selector);
    var sample = new Sample(name);
    Path path = sample.write(folder.resolve(name));
    try (FileChannel file = FileChannel.open(path)) {
      var header = new Gguf(path, file);
      Model model = ModelFile.open(device, header, file);
      int[] prompt = new Tokenizer(header).encode(sample.prompt);
      int[] expected = integers(answers, "tokens");
      double[] first = numbers(answers, "firstLogits");
      try (var transformer = new Transformer(device, model, prompt.length + expected.length)) {
        int[] tokens = new int[expected.length];
        tokens[0] = transformer.start(prompt);
        assertThat(Llama.error(transformer.logits(), first)).isLessThan(limit);
        for (int i = 1; i < tokens.length; i++) {
          tokens[i] = transformer.next();
        }
        assertThat(tokens).isEqualTo(expected);
        assertThat(Llama.error(transformer.logits(), numbers(answers, "lastLogits")))
            .isLessThan(limit);
      }
    }
  }

  private static Properties answers(String name) throws IOException {
    try (InputStream in = LlamaCppTest.class.getResourceAsStream(name + ".properties")) {
      var answers = new Properties();
      answers.load(in);
      return answers;
    }
  }

  private static double[] numbers(Properties answers, String key) {
    return Arrays.stream(answers.getProperty(key).split(" "))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private static int[] integers(Properties answers, String key) {
    return Arrays.stream(numbers(answers, key)).mapToInt(number -> (int) number).toArray();
  }
}
