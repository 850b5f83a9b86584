package dev.kiln.examples.llama;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.examples.llama.Model.Shape;
import dev.kiln.examples.llama.Model.Tensor;
import dev.kiln.math.BFloat16;
import dev.kiln.math.Bytes;
import dev.kiln.math.Half;
import dev.kiln.math.Philox;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;

/** Random weights, made on the device. They cost what trained ones cost, and mean nothing. */
record Seeded(Device device, Format format) implements Model.Source {
  /** The proportions of Llama 3 8B, and at 8,000 million weights its very sizes. */
  static Shape shape(int millions) {
    int steps = (int) Math.max(1, Math.round(16 * Math.cbrt(millions / 8000.0)));
    int width = 256 * steps;
    int hidden = 256 * (7 * steps / 2);
    int vocabulary = 501 * steps * steps;
    int headSize = steps % 2 == 0 ? 128 : 64;
    int heads = width / headSize;
    double perLayer = width * (2.5 * width + 3 * hidden);
    int layers =
        (int) Math.max(1, Math.round((1e6 * millions - 2.0 * vocabulary * width) / perLayer));
    List<Double> frequencies =
        IntStream.range(0, headSize / 2).mapToObj(i -> Math.pow(5e5, -2.0 * i / headSize)).toList();
    return new Shape(
        layers, width, hidden, heads, heads / 4, headSize, vocabulary, 1 << 17, 1e-5f, frequencies);
  }

  @Override
  public Tensor tensor(String name, int rows, int columns) {
    return new Tensor(name, rows == 1 ? Format.F32 : format, rows, columns);
  }

  @Override
  public DeviceArray<byte[]> upload(Tensor tensor) {
    // The spread of a block's integers. Dividing by it gives products the size of their inputs.
    float spread =
        switch (tensor.format()) {
          case F32, F16 -> 1;
          case Q4_0, Q4_1 -> 5;
          case Q5_0, Q5_1 -> 10;
          case Q8_0 -> 75;
          case Q4_K -> 250;
          case Q5_K -> 500;
          case Q6_K -> 1400;
        };
    float scale = tensor.rows() == 1 ? 1 : 1 / spread / (float) Math.sqrt(tensor.columns());
    DeviceArray<byte[]> bytes = device.allocate(byte[].class, tensor.bytes());
    long seed = tensor.name().hashCode();
    new SeededLauncher(device)
        .fillAsync(Range.of(tensor.bytes() / 2), tensor.format(), seed, scale, bytes);
    return bytes;
  }

  @Override
  public ByteBuffer read(Tensor tensor) {
    try (DeviceArray<byte[]> bytes = upload(tensor)) {
      return ByteBuffer.wrap(bytes.download()).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  /** Any bits will do for a block's integers, so only its floats need care. */
  @Kernel
  static void fill(@Index int i, Format format, long seed, float scale, byte[] bytes) {
    int at = 2 * i % format.bytes;
    int random = Philox.bits(seed, i, 0).x();
    float value = scale * 0x1.bp-31f * random;
    short bits = (short) random;
    if (format == Format.F32) {
      bits = i % 2 == 0 ? bits : BFloat16.fromFloat(value);
    } else if (format == Format.F16 || at == format.scaleAt()) {
      bits = Half.fromFloat(value);
    } else if (format.shifted() && at == 2) {
      bits = Half.fromFloat(4 * value);
    }
    Bytes.storeShort(bytes, 2 * i, bits);
  }
}
