package dev.kiln.examples.llama;

import dev.kiln.examples.llama.Model.Shape;
import dev.kiln.examples.llama.Model.Tensor;
import dev.kiln.math.Half;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The model in plain Java, in double and with no cache. It holds one tensor at a time. */
record PlainLlama(Model model) {
  /** The scores of all tokens, as the one to follow these. */
  double[] logits(int[] tokens) throws IOException {
    ByteBuffer embedding = model.source().read(model.embedding());
    double[][] state = new double[tokens.length][];
    Arrays.setAll(state, t -> row(model.embedding(), embedding, tokens[t]));
    for (Model.Layer layer : model.layers()) {
      double[][] x = normalise(layer.attentionNorm(), state);
      double[][] queries = rotate(times(layer.query(), x));
      double[][] keys = rotate(times(layer.key(), x));
      add(state, times(layer.out(), attend(queries, keys, times(layer.value(), x))));
      x = normalise(layer.feedNorm(), state);
      double[][] gates = times(layer.gate(), x);
      double[][] up = times(layer.up(), x);
      for (int t = 0; t < up.length; t++) {
        for (int i = 0; i < up[t].length; i++) {
          up[t][i] *= gates[t][i] / (1 + Math.exp(-gates[t][i]));
        }
      }
      add(state, times(layer.down(), up));
    }
    return times(model.output(), normalise(model.norm(), state[tokens.length - 1]))[0];
  }

  private double[][] normalise(Tensor tensor, double[]... x) throws IOException {
    double[] gains = row(tensor, model.source().read(tensor), 0);
    double[][] out = new double[x.length][gains.length];
    for (int t = 0; t < x.length; t++) {
      double[] in = x[t];
      double size = Math.sqrt(dot(in, 0, in, 0, in.length) / in.length + model.shape().epsilon());
      Arrays.setAll(out[t], i -> in[i] / size * gains[i]);
    }
    return out;
  }

  private double[][] rotate(double[][] x) {
    for (int t = 0; t < x.length; t++) {
      for (int i = 0; i < x[t].length; i += 2) {
        double angle = t * model.shape().frequencies().get(i % model.shape().headSize() / 2);
        double a = x[t][i];
        x[t][i] = a * Math.cos(angle) - x[t][i + 1] * Math.sin(angle);
        x[t][i + 1] = a * Math.sin(angle) + x[t][i + 1] * Math.cos(angle);
      }
    }
    return x;
  }

  private double[][] attend(double[][] queries, double[][] keys, double[][] values) {
    Shape shape = model.shape();
    int size = shape.headSize();
    double[][] out = new double[queries.length][shape.queryWidth()];
    for (int t = 0; t < queries.length; t++) {
      for (int head = 0; head < shape.heads(); head++) {
        int shared = head * shape.kvHeads() / shape.heads() * size;
        double[] scores = new double[t + 1];
        for (int p = 0; p <= t; p++) {
          scores[p] = dot(queries[t], head * size, keys[p], shared, size) / Math.sqrt(size);
        }
        double highest = Arrays.stream(scores).max().orElseThrow();
        double total = Arrays.stream(scores).map(score -> Math.exp(score - highest)).sum();
        for (int p = 0; p <= t; p++) {
          double share = Math.exp(scores[p] - highest) / total;
          for (int d = 0; d < size; d++) {
            out[t][head * size + d] += share * values[p][shared + d];
          }
        }
      }
    }
    return out;
  }

  private double[][] times(Tensor matrix, double[][] x) throws IOException {
    ByteBuffer bytes = model.source().read(matrix);
    double[][] out = new double[x.length][matrix.rows()];
    IntStream.range(0, matrix.rows())
        .parallel()
        .forEach(
            r -> {
              double[] row = row(matrix, bytes, r);
              for (int t = 0; t < x.length; t++) {
                out[t][r] = dot(row, 0, x[t], 0, row.length);
              }
            });
    return out;
  }

  private static double[] row(Tensor tensor, ByteBuffer bytes, int r) {
    Format format = tensor.format();
    double[] row = new double[tensor.columns()];
    int at = r * (row.length / format.weights) * format.bytes;
    for (int first = 0; first < row.length; first += format.weights, at += format.bytes) {
      for (int i = 0; i < format.weights; i++) {
        row[first + i] = weight(format, bytes, at, i);
      }
    }
    return row;
  }

  /** Weight {@code i} of the block that starts at byte {@code at}. */
  static float weight(Format format, ByteBuffer b, int at, int i) {
    return switch (format) {
      case F32 -> b.getFloat(at + 4 * i);
      case F16 -> half(b, at + 2 * i);
      case Q4_0 -> half(b, at) * (nibble(b, at + 2, i, 16) - 8);
      case Q4_1 -> half(b, at) * nibble(b, at + 4, i, 16) + half(b, at + 2);
      case Q5_0 ->
          half(b, at) * (nibble(b, at + 6, i, 16) + 16 * ((b.getInt(at + 2) >> i) & 1) - 16);
      case Q5_1 ->
          half(b, at) * (nibble(b, at + 8, i, 16) + 16 * ((b.getInt(at + 4) >> i) & 1))
              + half(b, at + 2);
      case Q8_0 -> half(b, at) * b.get(at + 2 + i);
      case Q4_K -> scaled(b, at, i / 32, nibble(b, at + 16, i, 32));
      case Q5_K ->
          scaled(
              b, at, i / 32, nibble(b, at + 48, i, 32) + 16 * bits(b, at + 16 + i % 32, i / 32, 1));
      case Q6_K -> {
        int high = bits(b, at + 128 + i / 128 * 32 + i % 32, i % 128 / 32 * 2, 2);
        yield half(b, at + 208)
            * b.get(at + 192 + i / 16)
            * (nibble(b, at, i, 64) + 16 * high - 32);
      }
    };
  }

  /** Twelve bytes hold a scale and a least value, of six bits each, for each eighth of a block. */
  private static float scaled(ByteBuffer b, int at, int eighth, int number) {
    int j = at + 4 + eighth;
    int scale = eighth < 4 ? bits(b, j, 0, 6) : bits(b, j + 4, 0, 4) + 16 * bits(b, j - 4, 6, 2);
    int least = eighth < 4 ? bits(b, j + 4, 0, 6) : bits(b, j + 4, 4, 4) + 16 * bits(b, j, 6, 2);
    return half(b, at) * scale * number - half(b, at + 2) * least;
  }

  /** A run of bytes holds one run of weights in its low halves, and the next in its high ones. */
  private static int nibble(ByteBuffer b, int at, int i, int run) {
    return bits(b, at + i / (2 * run) * run + i % run, i / run % 2 * 4, 4);
  }

  private static int bits(ByteBuffer b, int at, int from, int count) {
    return (b.get(at) >> from) & ((1 << count) - 1);
  }

  private static float half(ByteBuffer b, int at) {
    return Half.toFloat(b.getShort(at));
  }

  private static double dot(double[] a, int aFrom, double[] b, int bFrom, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
      sum += a[aFrom + i] * b[bFrom + i];
    }
    return sum;
  }

  private static void add(double[][] to, double[][] x) {
    for (int t = 0; t < x.length; t++) {
      for (int i = 0; i < x[t].length; i++) {
        to[t][i] += x[t][i];
      }
    }
  }
}
