package dev.kiln.examples.llama;

import dev.kiln.DeviceArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A model's sizes and tensors. Their bytes stay in the source until they are asked for. */
record Model(
    Shape shape, Source source, Tensor embedding, List<Layer> layers, Tensor norm, Tensor output) {

  /**
   * The sizes and constants of a model.
   *
   * @param kvHeads the heads of keys and values, each of which serves a group of query heads
   * @param frequencies the angle by which each pair of a head's numbers turns for each position
   */
  record Shape(
      int layers,
      int width,
      int hidden,
      int heads,
      int kvHeads,
      int headSize,
      int vocabulary,
      int longestContext,
      float epsilon,
      List<Double> frequencies) {
    int queryWidth() {
      return heads * headSize;
    }

    int kvWidth() {
      return kvHeads * headSize;
    }
  }

  record Tensor(String name, Format format, int rows, int columns) {
    int blocks() {
      return rows * (columns / format.weights);
    }

    int bytes() {
      return (int) ((long) rows * columns * format.bytes / format.weights);
    }
  }

  record Layer(
      Tensor attentionNorm,
      Tensor query,
      Tensor key,
      Tensor value,
      Tensor out,
      Tensor feedNorm,
      Tensor gate,
      Tensor up,
      Tensor down) {}

  /** A file, or a seed. */
  interface Source {
    Tensor tensor(String name, int rows, int columns) throws IOException;

    /** Puts the tensor on the device as GGUF stores it. The caller closes the array. */
    DeviceArray<byte[]> upload(Tensor tensor) throws IOException;

    /** The same bytes on the host, little-endian. */
    ByteBuffer read(Tensor tensor) throws IOException;
  }

  /** A tied model uses its embedding as its output matrix too. */
  static Model of(Shape s, boolean tied, Source source) throws IOException {
    var layers = new ArrayList<Layer>();
    for (int i = 0; i < s.layers; i++) {
      String layer = "blk." + i;
      layers.add(
          new Layer(
              source.tensor(layer + ".attn_norm.weight", 1, s.width),
              source.tensor(layer + ".attn_q.weight", s.queryWidth(), s.width),
              source.tensor(layer + ".attn_k.weight", s.kvWidth(), s.width),
              source.tensor(layer + ".attn_v.weight", s.kvWidth(), s.width),
              source.tensor(layer + ".attn_output.weight", s.width, s.queryWidth()),
              source.tensor(layer + ".ffn_norm.weight", 1, s.width),
              source.tensor(layer + ".ffn_gate.weight", s.hidden, s.width),
              source.tensor(layer + ".ffn_up.weight", s.hidden, s.width),
              source.tensor(layer + ".ffn_down.weight", s.width, s.hidden)));
    }
    Tensor embedding = source.tensor("token_embd.weight", s.vocabulary, s.width);
    Tensor norm = source.tensor("output_norm.weight", 1, s.width);
    Tensor output = tied ? embedding : source.tensor("output.weight", s.vocabulary, s.width);
    return new Model(s, source, embedding, layers, norm, output);
  }
}
