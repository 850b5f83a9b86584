package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.examples.llama.Sample;
import dev.kiln.examples.llama.Sample.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LlamaTest {
  @TempDir Path folder;

  /** The three bytes of 窯 come as three tokens, and a stray byte follows them. */
  @Test
  void streamsWholeCharactersUntilTheEndFromBeyondFourGibibytes() throws IOException {
    Sample sample = reciting(2, 4 + 0xE7, 4 + 0xAA, 4 + 0xAF, 4 + 0x80, 4 + '!', 1);
    sample.gap = 1L << 32;
    Demo demo = run(sample.write(folder.resolve("model")), "");
    assertThat(demo.err()).isEmpty();
    assertThat(demo.out().lines()).contains("窯\uFFFD!");
    assertThat(demo.status()).isZero();
  }

  @Test
  void stopsAfterTheTokensAskedFor() throws IOException {
    Path model = reciting(2, 4 + 'a', 4 + 'b', 4 + 'c', 1).write(folder.resolve("model"));
    assertThat(run(model, "", "-n", "2").out().lines()).contains("ab");
    assertRefused(
        run(model, "", "-n", "1024"), "takes 1024 tokens, not a prompt of 1 and 1024 more");
  }

  @Test
  void aPromptMayBeTheNameOfACommand() throws IOException {
    Path model = new Sample("floats").write(folder.resolve("model"));
    assertThat(run(model, "list", "-n", "1").out()).contains("\nlist").doesNotContain("mandelbrot");
    assertRefused(run(model, "list", "--format", "Q8_0"), "for synthetic weights");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        setting("general.architecture", "gemma", "its architecture is gemma, not llama"),
        setting("llama.block_count", 1 << 24, "it has no tensor blk.2.attn_norm.weight"),
        setting("llama.block_count", "two", "llama.block_count has the wrong type"),
        setting("llama.attention.head_count", 0, "head_count cannot be 0"),
        setting("llama.attention.key_length", 48, "multiples of 32"),
        setting("llama.feed_forward_length", 128, "is [64, 96], not [64, 128]"),
        setting("llama.rope.scaling.type", "yarn", "yarn rope scaling is not supported"),
        setting("llama.rope.scaling.factor", -1f, "and the factor -1.0"),
        setting("llama.attention.value_length", 64, "its keys and values differ in length"),
        setting("llama.attention.layer_norm_rms_epsilon", -1f, "the epsilon of its norms is -1.0"),
        setting("tokenizer.ggml.model", "bert", "its tokenizer bert is not supported"),
        setting("tokenizer.ggml.bos_token_id", 9999, "no token to begin a text"),
        tensor("blk.0.attn_q.bias", 0, List.of(64), "blk.0.attn_q.bias is not supported"),
        tensor("blk.0.attn_q.weight", 10, List.of(64, 64), "has type 10, not [F32, F16, Q4_0"),
        tensor("blk.0.attn_q.weight", 12, List.of(64, 64), "rows that end inside a block"),
        tensor("output_norm.weight", 0, List.of(64), "The model is damaged: it gives NaN"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesWhatItCannotRun(Consumer<Sample> change, String cause) throws IOException {
    var sample = new Sample("floats");
    change.accept(sample);
    assertRefused(run(sample.write(folder.resolve("model"))), cause);
  }

  @Test
  void refusesCutFilesAndWildCounts() throws IOException {
    Path model = new Sample("floats").write(folder.resolve("model"));
    byte[] whole = Files.readAllBytes(model);
    assertRefused(run(Files.writeString(model, "<html>")), "not a GGUF file");
    for (int length : new int[] {6, 30, 3000, whole.length / 2, whole.length - 1}) {
      assertRefused(run(Files.write(model, Arrays.copyOf(whole, length))), "cut short");
    }
    // The counts of tensors and of settings, and the length of the first key.
    for (int at : new int[] {8, 16, 24}) {
      for (long count : new long[] {-1, Integer.MAX_VALUE - 8, 1L << 40}) {
        ByteBuffer damaged = ByteBuffer.wrap(whole.clone()).order(ByteOrder.LITTLE_ENDIAN);
        assertRefused(run(Files.write(model, damaged.putLong(at, count).array())), "damaged");
      }
    }
  }

  @Test
  void refusesTensorsThatOverlap() throws IOException {
    var sample = new Sample("floats");
    sample.tensors.put(
        "blk.0.attn_q.weight", new Stored(0, List.of(64, 64), ByteBuffer.allocate(32)));
    assertRefused(run(sample.write(folder.resolve("model"))), "attn_k.weight overlaps another");
  }

  /** A model whose layers add nothing, and whose output follows each token with the next. */
  private static Sample reciting(int... tokens) throws IOException {
    var sample = new Sample("floats");
    sample.tensors.replaceAll(
        (name, old) -> {
          int count = old.sizes().stream().reduce(1, Math::multiplyExact);
          ByteBuffer floats = ByteBuffer.allocate(4 * count).order(ByteOrder.LITTLE_ENDIAN);
          for (int i = 0; i + 1 < tokens.length; i++) {
            switch (name) {
              case "token_embd.weight" -> floats.putFloat(4 * (64 * tokens[i] + i), 1);
              case "output_norm.weight" -> floats.putFloat(4 * i, 1);
              case "output.weight" -> floats.putFloat(4 * (64 * tokens[i + 1] + i), 1);
              default -> {}
            }
          }
          return new Stored(0, old.sizes(), floats);
        });
    return sample;
  }

  private static Arguments setting(String key, Object value, String cause) {
    return Arguments.of((Consumer<Sample>) sample -> sample.settings.put(key, value), cause);
  }

  private static Arguments tensor(String name, int type, List<Integer> sizes, String cause) {
    byte[] notNumbers = new byte[1 << 14];
    Arrays.fill(notNumbers, (byte) -1);
    var stored = new Stored(type, sizes, ByteBuffer.wrap(notNumbers));
    return Arguments.of((Consumer<Sample>) sample -> sample.tensors.put(name, stored), cause);
  }

  private static Demo run(Path model, String... more) {
    return Demo.run(
        Stream.concat(Stream.of("llama", "--device", "jtp", "--input", model), Stream.of(more))
            .toArray());
  }

  private static void assertRefused(Demo demo, String cause) {
    assertThat(demo.err()).contains(cause);
    assertThat(demo.status()).isEqualTo(Runner.REFUSED);
  }
}
