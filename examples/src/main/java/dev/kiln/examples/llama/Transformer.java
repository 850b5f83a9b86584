package dev.kiln.examples.llama;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.examples.llama.Model.Shape;
import dev.kiln.examples.llama.Model.Tensor;
import dev.kiln.kernels.Blas;
import dev.kiln.kernels.MatrixLayout;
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

  /** Each list of matrices is one product, whose rows are those of each matrix in turn. */
  private record Layer(
      DeviceArray<float[]> attentionGains,
      List<Matrix> qkv,
      List<Matrix> out,
      DeviceArray<float[]> feedGains,
      List<Matrix> gateAndUp,
      List<Matrix> down,
      DeviceArray<short[]> keys,
      DeviceArray<short[]> values) {}

  private final Device device;
  private final Model.Source source;
  private final Shape shape;
  private final int context;
  private final LayersLauncher kernels;
  private final MatrixLauncher matrices;
  private final Blas<float[]> blas;
  private final Reduction<float[]> reduction;
  private final List<DeviceArray<?>> owned = new ArrayList<>();

  private final List<Layer> layers = new ArrayList<>();
  private final Matrix embedding;
  private final DeviceArray<float[]> turns;
  private final DeviceArray<int[]> tokens;
  private final DeviceArray<int[]> position;

  /** What each layer adds to: a row for each token. */
  private final DeviceArray<float[]> state;

  private final DeviceArray<float[]> x;
  private final DeviceArray<byte[]> xBytes;
  private final DeviceArray<float[]> xScales;
  private final DeviceArray<float[]> product;
  private final DeviceArray<float[]> queries;
  private final DeviceArray<float[]> expanded;
  private final DeviceArray<float[]> logits;
  private final Recording step;

  /** The cache has room for {@code context} tokens. */
  Transformer(Device device, Model model, int context) throws IOException {
    this.device = device;
    this.context = context;
    source = model.source();
    shape = model.shape();
    if ((long) context * shape.kvWidth() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("A cache of " + context + " tokens is too large.");
    }
    kernels = new LayersLauncher(device);
    matrices = new MatrixLauncher(device);
    blas = Blas.ofFloat(device);
    reduction = Reduction.ofFloat(device);
    for (Model.Layer layer : model.layers()) {
      layers.add(
          new Layer(
              gains(layer.attentionNorm()),
              load(layer.query(), layer.key(), layer.value()),
              load(layer.out()),
              gains(layer.feedNorm()),
              load(layer.gate(), layer.up()),
              load(layer.down()),
              allocate(short[].class, context * shape.kvWidth()),
              allocate(short[].class, context * shape.kvWidth())));
    }
    embedding = load(model.embedding()).get(0);
    List<Matrix> output =
        model.output().equals(model.embedding()) ? List.of(embedding) : load(model.output());
    DeviceArray<float[]> outputGains = gains(model.norm());

    int batch = Math.min(BATCH, context);
    int widest = Math.max(shape.width(), Math.max(shape.hidden(), shape.queryWidth()));
    turns = own(device.upload(turns()));
    tokens = allocate(int[].class, batch);
    position = allocate(int[].class, 1);
    state = allocate(float[].class, batch * shape.width());
    x = allocate(float[].class, batch * widest);
    xBytes = allocate(byte[].class, batch * widest);
    xScales = allocate(float[].class, batch * widest / 32);
    product = allocate(float[].class, batch * 3 * widest);
    queries = allocate(float[].class, batch * shape.queryWidth());
    long largest =
        (long) shape.width()
            * Math.max(2 * shape.hidden(), shape.queryWidth() + 2 * shape.kvWidth());
    expanded = allocate(float[].class, (int) Math.min(largest, Integer.MAX_VALUE));
    logits = allocate(float[].class, shape.vocabulary());
    Runnable decode =
        () -> {
          forward(1);
          normalise(1, outputGains);
          multiply(1, output, false, logits);
          reduction.argMaxAsync(logits, tokens.slice(0, 1));
          kernels.advanceAsync(Range.of(1), logits, tokens, position);
        };
    step = device.queue().record(decode);
  }

  /** Starts a new text, and returns the likeliest token to follow it. */
  int start(int[] prompt) {
    int last = prompt.length - 1;
    for (int first = 0; first < last; first += BATCH) {
      int count = Math.min(BATCH, last - first);
      tokens.slice(0, count).upload(Arrays.copyOfRange(prompt, first, first + count));
      position.fill(first);
      forward(count);
    }
    // Only the last token needs logits, and a step gives them.
    tokens.fill(prompt[last]);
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

  private void forward(int count) {
    int fours = shape.width() / 4;
    matrices.lookUpAsync(
        Range.of(fours, count),
        embedding.format(),
        fours,
        embedding.bodies(),
        embedding.heads(),
        tokens,
        state);
    for (Layer layer : layers) {
      normalise(count, layer.attentionGains);
      multiply(count, layer.qkv, false, product);
      attend(count, layer);
      multiply(count, layer.out, true, state);
      normalise(count, layer.feedGains);
      multiply(count, layer.gateAndUp, false, product);
      kernels.gateAsync(rows(shape.hidden(), count), shape.hidden(), product, x, xBytes, xScales);
      multiply(count, layer.down, true, state);
    }
  }

  private void normalise(int count, DeviceArray<float[]> gains) {
    kernels.normaliseAsync(
        rows(shape.width(), count),
        shape.width(),
        shape.epsilon(),
        gains,
        state,
        x,
        xBytes,
        xScales);
  }

  private void attend(int count, Layer layer) {
    kernels.rotateAsync(
        Range.of((shape.queryWidth() + shape.kvWidth()) / 2, count),
        shape.headSize(),
        shape.queryWidth(),
        shape.kvWidth(),
        position,
        turns,
        product,
        queries,
        layer.keys,
        layer.values);
    kernels.attendAsync(
        Range.of(shape.heads() * Layers.GROUP, count),
        shape.headSize(),
        shape.heads(),
        shape.kvHeads(),
        context,
        position,
        queries,
        layer.keys,
        layer.values,
        x,
        xBytes,
        xScales);
  }

  /** Multiplies each token's row of x by the weights, and stores or adds the result. */
  private void multiply(int count, List<Matrix> weights, boolean add, DeviceArray<float[]> out) {
    int width = weights.stream().mapToInt(Matrix::rows).sum();
    int first = 0;
    for (Matrix m : weights) {
      if (count == 1) {
        matrices.timesVectorAsync(
            Range.of(roundUp(m.rows() * Matrix.LANES, Matrix.GROUP)),
            m.format(),
            m.columns() / 32,
            m.bodies(),
            m.heads(),
            x,
            xBytes.as(int[].class),
            xScales,
            add,
            out.slice(first, m.rows()));
      } else {
        multiplyBatch(m, add, out, MatrixLayout.of(count, m.rows(), first, width));
      }
      first += m.rows();
    }
  }

  /** Many tokens share the cost of expanding one matrix to floats for the library's product. */
  private void multiplyBatch(Matrix m, boolean add, DeviceArray<float[]> out, MatrixLayout place) {
    Range fours = Range.of(m.rows() * m.columns() / 4);
    matrices.expandAsync(fours, m.format(), m.bodies(), m.heads(), expanded);
    MatrixLayout inputs = MatrixLayout.of(place.rows(), m.columns());
    MatrixLayout weights = MatrixLayout.of(m.rows(), m.columns()).transpose();
    blas.gemmAsync(1, x, inputs, expanded, weights, add ? 1 : 0, out, place);
  }

  /** Tensors of one format become one matrix, which saves launches. */
  private List<Matrix> load(Tensor... tensors) throws IOException {
    Format format = tensors[0].format();
    int columns = tensors[0].columns();
    long rows = Arrays.stream(tensors).mapToLong(Tensor::rows).sum();
    if (rows * columns > Integer.MAX_VALUE
        || Arrays.stream(tensors).anyMatch(tensor -> tensor.format() != format)) {
      var apart = new ArrayList<>(load(Arrays.copyOf(tensors, tensors.length - 1)));
      apart.addAll(load(tensors[tensors.length - 1]));
      return apart;
    }
    int ints = format.bytes / 16 * 4;
    int shorts = format.bytes % 16 / 2;
    int blocks = (int) (rows * columns / format.weights);
    DeviceArray<int[]> bodies = allocate(int[].class, blocks * ints);
    DeviceArray<short[]> heads = allocate(short[].class, blocks * shorts);
    int first = 0;
    for (Tensor tensor : tensors) {
      int count = tensor.blocks();
      try (DeviceArray<byte[]> raw = source.upload(tensor)) {
        matrices.splitAsync(
            Range.of(count * ints),
            ints,
            shorts,
            format.scaleAt() == 0,
            raw,
            bodies.slice(first * ints, count * ints),
            heads.slice(first * shorts, count * shorts));
      }
      first += count;
    }
    return List.of(new Matrix(format, (int) rows, columns, bodies, heads));
  }

  private DeviceArray<float[]> gains(Tensor tensor) throws IOException {
    float[] gains = new float[tensor.columns()];
    source.read(tensor).asFloatBuffer().get(gains);
    return own(device.upload(gains));
  }

  /** The cosine and sine for each position and each pair of a head. */
  private float[] turns() {
    int pairs = shape.headSize() / 2;
    float[] table = new float[2 * context * pairs];
    for (int i = 0; i < context * pairs; i++) {
      int place = i / pairs;
      double angle = place * shape.frequencies().get(i % pairs);
      table[2 * i] = (float) Math.cos(angle);
      table[2 * i + 1] = (float) Math.sin(angle);
    }
    return table;
  }

  private static Range rows(int width, int count) {
    return Range.of(roundUp(width, Layers.GROUP), count);
  }

  private static int roundUp(int n, int multiple) {
    return (n + multiple - 1) / multiple * multiple;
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
    blas.close();
    reduction.close();
    owned.forEach(DeviceArray::close);
  }
}
