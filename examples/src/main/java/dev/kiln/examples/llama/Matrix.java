package dev.kiln.examples.llama;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.examples.llama.Model.Tensor;
import dev.kiln.math.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Weights on the device, as small as in their file. A block of 18 bytes, say, allows no wide loads.
 * So each is split into a body of a multiple of 16 bytes, and a head with the rest.
 */
record Matrix(
    Format format, int rows, int columns, DeviceArray<int[]> bodies, DeviceArray<short[]> heads) {
  /** Tensors of one format become one matrix, which saves launches. */
  static List<Matrix> load(Device device, Model.Source source, Tensor... tensors)
      throws IOException {
    Format format = tensors[0].format();
    int columns = tensors[0].columns();
    long rows = Arrays.stream(tensors).mapToLong(Tensor::rows).sum();
    if (rows * columns > Integer.MAX_VALUE
        || Arrays.stream(tensors).anyMatch(tensor -> tensor.format() != format)) {
      var apart = new ArrayList<>(load(device, source, Arrays.copyOf(tensors, tensors.length - 1)));
      apart.addAll(load(device, source, tensors[tensors.length - 1]));
      return apart;
    }
    int ints = format.bytes / 16 * 4;
    int shorts = format.bytes % 16 / 2;
    int blocks = (int) (rows * columns / format.weights);
    DeviceArray<int[]> bodies = device.allocate(int[].class, blocks * ints);
    DeviceArray<short[]> heads = device.allocate(short[].class, blocks * shorts);
    int first = 0;
    for (Tensor tensor : tensors) {
      int count = tensor.blocks();
      try (DeviceArray<byte[]> raw = source.upload(tensor)) {
        new MatrixLauncher(device)
            .splitAsync(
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

  /** Each item copies an int of a body, and the first few of a block also a short of its head. */
  @Kernel
  static void split(
      @Index int i,
      int ints,
      int shorts,
      boolean headFirst,
      byte[] raw,
      int[] bodies,
      short[] heads) {
    int block = i / ints;
    int j = i % ints;
    int start = block * (4 * ints + 2 * shorts);
    bodies[i] = Bytes.loadInt(raw, start + (headFirst ? 2 * shorts : 0) + 4 * j);
    if (j < shorts) {
      heads[block * shorts + j] = Bytes.loadShort(raw, start + (headFirst ? 0 : 4 * ints) + 2 * j);
    }
  }

  /** Expands the row of each token. */
  @Kernel
  static void lookUp(
      @Index int i,
      @Index int t,
      @Specialize Format format,
      int fours,
      int[] bodies,
      short[] heads,
      int[] tokens,
      float[] out) {
    Block.four(format, bodies, heads, tokens[t] * fours + i).store(out, 4 * (t * fours + i));
  }
}
