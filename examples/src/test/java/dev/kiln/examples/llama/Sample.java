package dev.kiln.examples.llama;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.Device;
import dev.kiln.examples.llama.Model.Shape;
import dev.kiln.examples.llama.Model.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A small seeded GGUF file, which a test may alter before it is written. */
public final class Sample {
  static final List<String> NAMES = List.of("floats", "blocks", "k-quants");

  /** What both tokenizers are asked to cut. */
  static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "the kiln",
          "  then   the\tother \n\n  one \r\n",
          "It's THE'LL 1234567 eee eeee ...!?\n",
          "café 窯 🔥 a\u00a0\u00a0b\u3000 ٣٤ x'ſt",
          "<s>the</s> in<|eot_id|><tool>the<tool <unk>");

  private static final List<String> JOINS =
      List.of(
          "t h", "th e", "_ the", "h e", "e e", "i n", "k i", "l n", "ki ln", "_ _", "e r", "1 2",
          "12 3", "3 4", "' s", ". .", "o n", "_ o");

  public final Map<String, Object> settings = new LinkedHashMap<>();
  public final Map<String, Stored> tensors = new LinkedHashMap<>();

  /** Unused bytes before the first tensor. */
  public long gap;

  final String prompt;

  public record Stored(int type, List<Integer> sizes, ByteBuffer bytes) {}

  /**
   * Between them the three have every format, both tokenizers, tied and untied output, each kind of
   * rope, and a prompt that needs two batches.
   */
  public Sample(String name) throws IOException {
    prompt = name.equals("floats") ? "the kiln is 1234 hot. ".repeat(38) : "then the other kiln";
    int vocabulary = name.equals("blocks") ? bytePairs() : sentencePiece();
    switch (name) {
      case "floats" -> {
        weights(shape(2, 64, 96, 2, 2, 32, vocabulary), false, Format.F32, Format.F16);
        settings.put("llama.rope.scaling.factor", 2f);
      }
      case "blocks" -> {
        Shape shape = shape(2, 288, 320, 4, 2, 96, vocabulary);
        weights(shape, true, Format.Q4_0, Format.Q4_1, Format.Q5_0, Format.Q5_1, Format.Q8_0);
        settings.put("llama.rope.freq_base", 500_000f);
        ByteBuffer factors = ByteBuffer.allocate(4 * 48).order(LITTLE_ENDIAN);
        IntStream.range(0, 48).forEach(i -> factors.putFloat(1 + i % 8));
        tensors.put("rope_freqs.weight", new Stored(0, List.of(48), factors));
      }
      default ->
          weights(
              shape(1, 512, 512, 4, 1, 128, vocabulary),
              false,
              Format.Q4_K,
              Format.Q4_K,
              Format.Q6_K,
              Format.Q5_K);
    }
  }

  /**
   * Writes what {@code record.sh} gives llama.cpp: each file, and its texts with the prompt last.
   */
  public static void main(String[] args) throws IOException {
    for (String name : NAMES) {
      var sample = new Sample(name);
      sample.write(Path.of(args[0], name + ".gguf"));
      Files.writeString(
          Path.of(args[0], name + ".texts"), String.join("\0", TEXTS) + "\0" + sample.prompt);
    }
  }

  private Shape shape(
      int layers, int width, int hidden, int heads, int kvHeads, int headSize, int vocabulary) {
    settings.put("general.architecture", "llama");
    settings.put("llama.block_count", layers);
    settings.put("llama.context_length", 1024);
    settings.put("llama.embedding_length", width);
    settings.put("llama.feed_forward_length", hidden);
    settings.put("llama.attention.head_count", heads);
    settings.put("llama.attention.head_count_kv", kvHeads);
    settings.put("llama.attention.key_length", headSize);
    settings.put("llama.attention.value_length", headSize);
    settings.put("llama.attention.layer_norm_rms_epsilon", 1e-4f);
    return new Shape(layers, width, hidden, heads, kvHeads, headSize, vocabulary, 0, 0, List.of());
  }

  /** The matrices take the formats in turn. */
  private void weights(Shape shape, boolean tied, Format... formats) throws IOException {
    var seeded = new Seeded(Device.select("jtp"), Format.F32);
    Model model = Model.of(shape, tied, seeded);
    var all = new ArrayList<Tensor>();
    for (Model.Layer l : model.layers()) {
      all.addAll(List.of(l.attentionNorm(), l.query(), l.key(), l.value(), l.out()));
      all.addAll(List.of(l.feedNorm(), l.gate(), l.up(), l.down()));
    }
    all.addAll(List.of(model.norm(), model.embedding(), model.output()));
    int turn = 0;
    for (Tensor t : all) {
      Format format = t.rows() == 1 ? Format.F32 : formats[turn++ % formats.length];
      List<Integer> sizes = t.rows() == 1 ? List.of(t.columns()) : List.of(t.columns(), t.rows());
      ByteBuffer bytes = seeded.read(new Tensor(t.name(), format, t.rows(), t.columns()));
      tensors.put(t.name(), new Stored(format.id, sizes, bytes));
    }
  }

  private int sentencePiece() {
    var pieces = new ArrayList<>(List.of("<unk>", "</s>", "<s>", "<tool>"));
    var types = new ArrayList<>(List.of(2, 3, 3, 4));
    IntStream.range(0, 256).forEach(b -> pieces.add("<0x%02X>".formatted(b)));
    IntStream.range(0, 256).forEach(b -> types.add(6));
    JOINS.forEach(pair -> pieces.add(pair.replace(" ", "").replace('_', '▁')));
    "▁thekilnro1234.é🔥".codePoints().forEach(c -> pieces.add(Character.toString(c)));
    settings.put("tokenizer.ggml.model", "llama");
    settings.put(
        "tokenizer.ggml.scores",
        IntStream.range(0, pieces.size()).mapToObj(id -> (float) -(id >> 1)).toList());
    return vocabulary(pieces, types);
  }

  private int bytePairs() {
    var pieces = new ArrayList<>(List.of("<|eot_id|>", "</s>", "<s>", "<tool>"));
    var types = new ArrayList<>(List.of(3, 3, 3, 4));
    Tokenizer.LETTERS.chars().forEach(c -> pieces.add(Character.toString(c)));
    var merges = new ArrayList<>(JOINS.stream().map(pair -> pair.replace('_', 'Ġ')).toList());
    // These span characters, so they show where the text was cut into words.
    merges.addAll(List.of("Ċ Ċ", "ł Â", "ł b", "L L", "LL Ġ", "' LL", "¿ t", "? Ċ"));
    merges.forEach(pair -> pieces.add(pair.replace(" ", "")));
    // No merge gives this one, but a whole word needs none.
    pieces.add("Ġeeee");
    settings.put("tokenizer.ggml.model", "gpt2");
    settings.put("tokenizer.ggml.pre", "llama-bpe");
    settings.put("tokenizer.ggml.merges", merges);
    return vocabulary(pieces, types);
  }

  private int vocabulary(List<String> pieces, List<Integer> types) {
    while (types.size() < pieces.size()) {
      types.add(1);
    }
    settings.put("tokenizer.ggml.tokens", pieces);
    settings.put("tokenizer.ggml.token_type", types);
    settings.put("tokenizer.ggml.eos_token_id", 1);
    settings.put("tokenizer.ggml.bos_token_id", 2);
    return pieces.size();
  }

  public Path write(Path path) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(1 << 16).order(LITTLE_ENDIAN);
    header.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(tensors.size()).putLong(settings.size());
    settings.forEach(
        (key, value) -> {
          put(header, key);
          // llama.cpp wants single integers unsigned, and the tokens' types signed.
          put(header.putInt(value instanceof Integer ? 4 : type(value)), value);
        });
    long offset = gap;
    for (Map.Entry<String, Stored> each : tensors.entrySet()) {
      put(header, each.getKey());
      header.putInt(each.getValue().sizes.size());
      each.getValue().sizes.forEach(header::putLong);
      header.putInt(each.getValue().type).putLong(offset);
      offset += padded(each.getValue().bytes.capacity());
    }
    Files.write(path, Arrays.copyOf(header.array(), padded(header.position())));
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      file.position(file.size() + gap);
      for (Stored tensor : tensors.values()) {
        int length = tensor.bytes.capacity();
        file.write(ByteBuffer.allocate(padded(length)).put(0, tensor.bytes, 0, length));
      }
    }
    return path;
  }

  private static int padded(int bytes) {
    return (bytes + 31) & -32;
  }

  private static int type(Object value) {
    return value instanceof Integer
        ? 5
        : value instanceof Float ? 6 : value instanceof String ? 8 : 9;
  }

  private static void put(ByteBuffer out, Object value) {
    if (value instanceof Integer number) {
      out.putInt(number);
    } else if (value instanceof Float number) {
      out.putFloat(number);
    } else if (value instanceof String text) {
      out.putLong(text.getBytes(UTF_8).length).put(text.getBytes(UTF_8));
    } else if (value instanceof List<?> list) {
      out.putInt(type(list.get(0))).putLong(list.size());
      list.forEach(element -> put(out, element));
    }
  }
}
