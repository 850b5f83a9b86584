package dev.kiln.examples.llama;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.examples.llama.Model.Shape;
import dev.kiln.examples.llama.Model.Tensor;
import dev.kiln.kernels.Attention;
import dev.kiln.kernels.AttentionShape;
import dev.kiln.kernels.Reduction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A model on a device. A prompt goes through it in batches. After that, the token and its position
 * live on the device, so every step makes the same calls, and they are recorded once.
 */
final class Transformer implements AutoCloseable {
  private static final int BATCH = 512;

  /** The rows of the first product are those of each of its matrices in turn. */
  private record Layer(
      DeviceArray<float[]> attentionGains,
      List<Matrix> qkv,
      Matrix out,
      DeviceArray<float[]> feedGains,
      Matrix gate,
      Matrix up,
      Matrix down,
      DeviceArray<short[]> keys,
      DeviceArray<short[]> values) {}

  private final Device device;
  private final Model.Source source;
  private final Shape shape;
  private final Cache cache;
  private final PromptLauncher prompt;
  private final DecodeLauncher decode;
  private final Attention attention;
  private final Reduction<float[]> reduction;
  private final List<DeviceArray<?>> owned = new ArrayList<>();
  private final List<Layer> layers = new ArrayList<>();
  private final Matrix embedding;
  private final DeviceArray<float[]> turns;
  private final DeviceArray<int[]> tokens;
  private final DeviceArray<int[]> position;

  /** What each layer adds to: a row for each token. */
  private final DeviceArray<float[]> state;

  private final DeviceArray<short[]> x;
  private final DeviceArray<float[]> product;
  private final DeviceArray<short[]> queries;
  private final DeviceArray<float[]> logits;
  private final Recording step;

  /** The cache has room for {@code context} tokens. */
  Transformer(Device device, Model model, int context) throws IOException {
    this.device = device;
    source = model.source();
    shape = model.shape();
    if ((long) context * shape.kvWidth() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("A cache of " + context + " tokens is too large.");
    }
    cache = new Cache(shape.headSize(), shape.queryWidth(), shape.kvWidth(), context);
    prompt = new PromptLauncher(device);
    decode = new DecodeLauncher(device);
    attention = Attention.ofHalf(device);
    reduction = Reduction.ofFloat(device);
    for (Model.Layer layer : model.layers()) {
      layers.add(
          new Layer(
              gains(layer.attentionNorm()),
              load(layer.query(), layer.key(), layer.value()),
              load(layer.out()).get(0),
              gains(layer.feedNorm()),
              load(layer.gate()).get(0),
              load(layer.up()).get(0),
              load(layer.down()).get(0),
              allocate(short[].class, context * shape.kvWidth()),
              allocate(short[].class, context * shape.kvWidth())));
    }
    embedding = load(model.embedding()).get(0);
    Matrix output =
        model.output().equals(model.embedding()) ? embedding : load(model.output()).get(0);
    DeviceArray<float[]> outputGains = gains(model.norm());

    int batch = Math.min(BATCH, context);
    int widest = Math.max(shape.width(), Math.max(shape.hidden(), shape.queryWidth()));
    turns = own(device.upload(turns()));
    tokens = allocate(int[].class, batch);
    position = allocate(int[].class, 1);
    state = allocate(float[].class, batch * shape.width());
    x = allocate(short[].class, batch * widest);
    product = allocate(float[].class, batch * 3 * widest);
    queries = allocate(short[].class, batch * shape.queryWidth());
    logits = allocate(float[].class, shape.vocabulary());
    DeviceArray<int[]> outer = allocate(int[].class, Vector.length(widest / 32));
    DeviceArray<int[]> inner = allocate(int[].class, Vector.length(widest / 32));
    step = device.queue().record(() -> step(outer, inner, outputGains, output));
  }

  /** Starts a new text, and returns the likeliest token to follow it. */
  int start(int[] text) {
    int last = text.length - 1;
    for (int first = 0; first < last; first += BATCH) {
      int count = Math.min(BATCH, last - first);
      tokens.slice(0, count).upload(Arrays.copyOfRange(text, first, first + count));
      batch(first, count);
    }
    // Only the last token needs logits, and a step gives them.
    tokens.fill(text[last]);
    position.fill(last);
    return next();
  }

  /** Adds the token that was returned last, and returns the likeliest one to follow it. */
  int next() {
    step.runAsync();
    return tokens.slice(0, 1).download()[0];
  }

  /** The scores from which the last token was chosen. */
  float[] logits() {
    return logits.download();
  }

  private void step(
      DeviceArray<int[]> outer,
      DeviceArray<int[]> inner,
      DeviceArray<float[]> outputGains,
      Matrix output) {
    int blocks = shape.width() / 32;
    float epsilon = shape.epsilon();
    lookUp(1);
    decode.beginAsync(
        groups(shape.width(), Decode.GROUP), blocks, layers.get(0).attentionGains, state, outer);
    for (int i = 0; i < layers.size(); i++) {
      Layer layer = layers.get(i);
      int first = 0;
      for (Matrix m : layer.qkv) {
        decode.projectAsync(
            groups(m.rows(), Decode.ROWS),
            m.format(),
            blocks,
            m.bodies(),
            m.heads(),
            outer,
            epsilon,
            cache,
            first,
            position,
            turns,
            queries,
            layer.keys,
            layer.values);
        first += m.rows();
      }
      decode.attendAsync(
          groups(shape.heads(), 1),
          shape.headSize() / 32,
          shape.heads() / shape.kvHeads(),
          cache,
          position,
          queries,
          layer.keys,
          layer.values,
          inner);
      add(layer.out, inner, layer.feedGains, outer);
      Matrix gate = layer.gate;
      Matrix up = layer.up;
      decode.gateAsync(
          groups(gate.rows(), Decode.ROWS),
          gate.format(),
          up.format(),
          blocks,
          gate.bodies(),
          gate.heads(),
          up.bodies(),
          up.heads(),
          outer,
          epsilon,
          inner);
      add(
          layer.down,
          inner,
          i + 1 < layers.size() ? layers.get(i + 1).attentionGains : outputGains,
          outer);
    }
    decode.scoreAsync(
        groups(output.rows(), Decode.ROWS),
        output.format(),
        blocks,
        output.bodies(),
        output.heads(),
        outer,
        epsilon,
        logits);
    reduction.argMaxAsync(logits, tokens.slice(0, 1));
    decode.advanceAsync(Range.of(1), logits, tokens, position);
  }

  private void add(
      Matrix m, DeviceArray<int[]> in, DeviceArray<float[]> gains, DeviceArray<int[]> out) {
    decode.addAsync(
        groups(m.rows(), Decode.ROWS),
        m.format(),
        m.columns() / 32,
        m.bodies(),
        m.heads(),
        in,
        gains,
        state,
        out);
  }

  private void batch(int first, int count) {
    var sizes =
        new AttentionShape(
            1, count, first + count, shape.heads(), shape.kvHeads(), shape.headSize(), true);
    int pairs = shape.queryWidth() / 2 + shape.kvWidth();
    lookUp(count);
    for (Layer layer : layers) {
      normalise(count, layer.attentionGains);
      multiply(count, layer.qkv, false, product);
      prompt.rotateAsync(
          Range.of(pairs, count),
          cache,
          first,
          pairs,
          product,
          turns,
          queries,
          layer.keys,
          layer.values);
      attention.attendAsync(
          sizes,
          queries.slice(0, sizes.queryLength()),
          layer.keys.slice(0, sizes.keyLength()),
          layer.values.slice(0, sizes.keyLength()),
          x.slice(0, sizes.queryLength()));
      multiply(count, List.of(layer.out), true, state);
      normalise(count, layer.feedGains);
      multiply(count, List.of(layer.gate, layer.up), false, product);
      prompt.gateAsync(Range.of(shape.hidden() / 4, count), shape.hidden() / 4, product, x);
      multiply(count, List.of(layer.down), true, state);
    }
  }

  private void lookUp(int count) {
    int fours = shape.width() / 4;
    new MatrixLauncher(device)
        .lookUpAsync(
            Range.of(fours, count),
            embedding.format(),
            fours,
            embedding.bodies(),
            embedding.heads(),
            tokens,
            state);
  }

  private void normalise(int count, DeviceArray<float[]> gains) {
    prompt.normaliseAsync(
        Range.of(count * Prompt.GROUP), shape.width() / 4, shape.epsilon(), gains, state, x);
  }

  private void multiply(int count, List<Matrix> weights, boolean adds, DeviceArray<float[]> out) {
    boolean many = count > 2 * Prompt.FEW && device.hasTensorCores();
    int width = weights.stream().mapToInt(Matrix::rows).sum();
    int first = 0;
    for (Matrix m : weights) {
      Range tiles =
          Range.of(
              divideUp(count, many ? Prompt.MANY : Prompt.FEW), divideUp(m.rows(), Prompt.ROWS));
      prompt.multiplyAsync(
          tiles,
          m.format(),
          many,
          adds,
          count,
          m.rows(),
          m.columns() / 8,
          m.bodies(),
          m.heads(),
          x,
          first,
          width,
          out);
      first += m.rows();
    }
  }

  private List<Matrix> load(Tensor... tensors) throws IOException {
    List<Matrix> matrices = Matrix.load(device, source, tensors);
    matrices.forEach(m -> owned.addAll(List.of(m.bodies(), m.heads())));
    return matrices;
  }

  private DeviceArray<float[]> gains(Tensor tensor) throws IOException {
    float[] gains = new float[tensor.columns()];
    source.read(tensor).asFloatBuffer().get(gains);
    return own(device.upload(gains));
  }

  /** The cosine and sine for each position and each pair of a head. */
  private float[] turns() {
    int pairs = shape.headSize() / 2;
    float[] table = new float[2 * cache.context() * pairs];
    for (int i = 0; i < table.length / 2; i++) {
      int place = i / pairs;
      double angle = place * shape.frequencies().get(i % pairs);
      table[2 * i] = (float) Math.cos(angle);
      table[2 * i + 1] = (float) Math.sin(angle);
    }
    return table;
  }

  private static Range groups(int rows, int each) {
    return Range.of(divideUp(rows, each) * Decode.GROUP);
  }

  private static int divideUp(int n, int divisor) {
    return (n + divisor - 1) / divisor;
  }

  private <A> DeviceArray<A> allocate(Class<A> type, int length) {
    return own(device.allocate(type, length));
  }

  private <A> DeviceArray<A> own(DeviceArray<A> array) {
    owned.add(array);
    return array;
  }

  @Override
  public void close() {
    step.close();
    attention.close();
    reduction.close();
    owned.forEach(DeviceArray::close);
  }
}
