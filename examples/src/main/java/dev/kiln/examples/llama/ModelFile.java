package dev.kiln.examples.llama;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.examples.llama.Model.Shape;
import dev.kiln.examples.llama.Model.Tensor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Finds a Llama model in a GGUF file. It checks every tensor before anything is allocated. */
final class ModelFile implements Model.Source {
  private static final String ROPE_FACTORS = "rope_freqs.weight";

  private final Device device;
  private final Gguf header;
  private final FileChannel file;
  private final Map<String, Long> starts = new HashMap<>();

  /** Where each tensor so far ends, by where it begins. */
  private final NavigableMap<Long, Long> ends = new TreeMap<>();

  private ModelFile(Device device, Gguf header, FileChannel file) {
    this.device = device;
    this.header = header;
    this.file = file;
  }

  static Model open(Device device, Gguf header, FileChannel file) throws IOException {
    String kind = header.get("general.architecture", String.class);
    header.require(kind.equals("llama"), "its architecture is " + kind + ", not llama");
    header.require(header.get("split.count", Long.class, 1L) <= 1, "it is one part of several");
    header.require(header.get("llama.expert_count", Long.class, 0L) == 0, "it has experts");
    var source = new ModelFile(device, header, file);
    Model model = Model.of(source.shape(), !header.tensors.containsKey("output.weight"), source);
    for (String name : header.tensors.keySet()) {
      // To leave out a bias, say, would give wrong text with no sign of it.
      header.require(source.starts.containsKey(name), "its tensor " + name + " is not supported");
    }
    return model;
  }

  private Shape shape() throws IOException {
    int width = header.size("llama.embedding_length");
    int hidden = header.size("llama.feed_forward_length");
    int heads = header.size("llama.attention.head_count");
    int kvHeads = header.size("llama.attention.head_count_kv", heads);
    int headSize = header.size("llama.attention.key_length", width / heads);
    header.require(heads % kvHeads == 0, "its query heads do not form equal groups");
    header.require(
        (width | hidden | headSize) % 32 == 0 && headSize > 0 && headSize <= 256,
        "its widths and head size must be multiples of 32, and a head at most " + 256);
    header.require(
        Math.max(Math.max(width, hidden), (long) heads * headSize) <= 1 << 16,
        "it is wider than 65,536");
    header.require(
        header.size("llama.rope.dimension_count", headSize) == headSize,
        "its rope does not turn whole heads");
    int vocabulary = header.list("tokenizer.ggml.tokens", String.class).size();
    header.require(vocabulary > 1, "it has no vocabulary");
    header.require(
        header.size("llama.attention.value_length", headSize) == headSize,
        "its keys and values differ in length");
    float epsilon = header.get("llama.attention.layer_norm_rms_epsilon", Double.class).floatValue();
    header.require(epsilon >= 0 && epsilon < 1, "the epsilon of its norms is " + epsilon);
    return new Shape(
        header.size("llama.block_count"),
        width,
        hidden,
        heads,
        kvHeads,
        headSize,
        vocabulary,
        header.size("llama.context_length"),
        epsilon,
        frequencies(headSize / 2));
  }

  private List<Double> frequencies(int pairs) throws IOException {
    String scaling = header.get("llama.rope.scaling.type", String.class, "linear");
    header.require(scaling.matches("none|linear"), scaling + " rope scaling is not supported");
    double base = header.get("llama.rope.freq_base", Double.class, 10_000.0);
    double stretch = header.get("llama.rope.scale_linear", Double.class, 1.0);
    stretch = header.get("llama.rope.scaling.factor", Double.class, stretch);
    if (stretch == 0 || scaling.equals("none")) {
      stretch = 1;
    }
    header.require(
        base > 0 && stretch > 0 && Double.isFinite(base * stretch),
        "its rope has the base " + base + " and the factor " + stretch);
    float[] factors = new float[pairs];
    Arrays.fill(factors, 1);
    if (header.tensors.containsKey(ROPE_FACTORS)) {
      read(tensor(ROPE_FACTORS, 1, pairs)).asFloatBuffer().get(factors);
    }
    var frequencies = new ArrayList<Double>();
    for (int i = 0; i < pairs; i++) {
      frequencies.add(Math.pow(base, -(double) i / pairs) / factors[i] / stretch);
    }
    return frequencies;
  }

  @Override
  public Tensor tensor(String name, int rows, int columns) throws IOException {
    Gguf.Entry entry = header.tensors.get(name);
    if (entry == null) {
      throw header.refusal("it has no tensor " + name);
    }
    List<Long> sizes = rows == 1 ? List.of((long) columns) : List.of((long) columns, (long) rows);
    header.require(entry.sizes().equals(sizes), name + " is " + entry.sizes() + ", not " + sizes);
    List<Format> formats = rows == 1 ? List.of(Format.F32) : List.of(Format.values());
    Format format =
        formats.stream()
            .filter(each -> each.id == entry.type())
            .findAny()
            .orElseThrow(
                () -> header.refusal(name + " has type " + entry.type() + ", not " + formats));
    header.require(
        rows == 1 || columns % format.weights == 0, name + " has rows that end inside a block");
    long weights = (long) rows * columns;
    long bytes = weights * format.bytes / format.weights;
    header.require(Math.max(weights, bytes) <= Integer.MAX_VALUE, name + " passes 2 GiB");
    long offset = entry.offset();
    header.require(offset >= 0 && offset % header.alignment == 0, name + " has a damaged offset");
    header.require(offset <= file.size() - header.dataStart - bytes, "it is cut short in " + name);
    Map.Entry<Long, Long> before = ends.lowerEntry(offset + bytes);
    header.require(
        before == null || before.getValue() <= offset, name + " overlaps another tensor");
    ends.put(offset, offset + bytes);
    starts.put(name, header.dataStart + offset);
    return new Tensor(name, format, rows, columns);
  }

  @Override
  public DeviceArray<byte[]> upload(Tensor tensor) throws IOException {
    DeviceArray<byte[]> bytes = device.allocate(byte[].class, tensor.bytes());
    bytes.upload(file, start(tensor), LITTLE_ENDIAN);
    return bytes;
  }

  @Override
  public ByteBuffer read(Tensor tensor) throws IOException {
    return file.map(FileChannel.MapMode.READ_ONLY, start(tensor), tensor.bytes())
        .order(LITTLE_ENDIAN);
  }

  private long start(Tensor tensor) {
    return Objects.requireNonNull(starts.get(tensor.name()));
  }
}
