package dev.kiln.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Reduce;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The package gives the same bits through OpenCL as in plain Java. */
class OnDeviceTest {
  private static final int N = 1000;

  private final OnDeviceTestLauncher launcher = new OnDeviceTestLauncher(Device.select("opencl"));
  private final Random random = new Random(1);

  @Kernel
  static void randoms(@Index int i, long seed, float[] floats, double[] doubles) {
    Float8.of(Philox.uniform(seed, i, 0), Philox.normal(seed, i, -1)).store(floats, 8 * i);
    Philox.uniformDouble(seed, i, 1).store(doubles, 2 * i);
  }

  @Test
  void randomNumbers() {
    float[][] floats = new float[2][8 * N];
    double[][] doubles = new double[2][2 * N];
    launcher.randoms(Range.of(N), -77, floats[0], doubles[0]);
    IntStream.range(0, N).forEach(i -> randoms(i, -77, floats[1], doubles[1]));
    assertThat(floats[0]).isEqualTo(floats[1]);
    assertThat(doubles[0]).isEqualTo(doubles[1]);
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static int insideCircle(@Index int i, long seed) {
    return Philox.uniform(seed, i, 0).low().length() < 1 ? 1 : 0;
  }

  @Test
  void randomNumbersInAReduction() {
    assertThat(launcher.insideCircle(Range.of(N), 3))
        .isEqualTo(IntStream.range(0, N).map(i -> insideCircle(i, 3)).sum());
  }

  @Kernel
  static void halves(@Index int i, float[] values, short[] rounded) {
    values[i] = Half.toFloat((short) i);
    // A product need not keep the payload of a NaN, but the conversions do.
    Half.store(rounded, i, Float.isNaN(values[i]) ? values[i] : values[i] * 0.75f);
  }

  @Test
  void everyHalf() {
    float[][] values = new float[2][1 << 16];
    short[][] rounded = new short[2][1 << 16];
    launcher.halves(Range.of(1 << 16), values[0], rounded[0]);
    IntStream.range(0, 1 << 16).forEach(i -> halves(i, values[1], rounded[1]));
    assertThat(values[0]).isEqualTo(values[1]);
    assertThat(rounded[0]).isEqualTo(rounded[1]);
  }

  @Kernel
  static void narrow(@Index int i, int[] bits, short[] halves, short[] brains, int[] back) {
    Float8 values = Float8.fromBits(Int8.load(bits, 8 * i));
    Half.store8(halves, 8 * i, values);
    BFloat16.store4(brains, 8 * i, values.low());
    BFloat16.store4(brains, 8 * i + 4, values.high());
    Float8 wide = Float8.of(Half.load4(halves, 8 * i), Half.load4(halves, 8 * i + 4));
    wide.toBits()
        .xor(BFloat16.load8(brains, 8 * i).toBits().shiftRightUnsigned(16))
        .store(back, 8 * i);
  }

  /** The 13 bits that a half drops are a tie, or next to one or to zero. */
  @Test
  void roundingKeepsEveryBitOfJavas() {
    int[] ends = {0, 1, 0xFFF, 0x1000, 0x1001, 0x1FFF};
    int[] bits = IntStream.range(0, 6 << 19).map(i -> ((i / 6) << 13) | ends[i % 6]).toArray();
    short[][] narrow = new short[4][bits.length];
    int[][] back = new int[2][bits.length];
    launcher.narrow(Range.of(bits.length / 8), bits, narrow[0], narrow[1], back[0]);
    IntStream.range(0, bits.length / 8)
        .forEach(i -> narrow(i, bits, narrow[2], narrow[3], back[1]));
    assertThat(Arrays.mismatch(narrow[0], narrow[2])).isEqualTo(-1);
    assertThat(Arrays.mismatch(narrow[1], narrow[3])).isEqualTo(-1);
    assertThat(Arrays.mismatch(back[0], back[1])).isEqualTo(-1);
  }

  @Kernel
  static void packed(@Index int i, byte[] in, byte[] out) {
    Byte16 bytes = Byte16.load(in, i);
    int dot = Bytes.dot(Bytes.loadInt(in, i), Bytes.loadShort(in, i + 1), bytes.dot(bytes.not()));
    Bytes.storeLong(out, 25 * i, Bytes.loadLong(in, i + 3) + dot);
    bytes.mul(bytes).sub(bytes.abs()).shiftRightUnsigned(1).store(out, 25 * i + 9);
  }

  @Test
  void packedDataAtEveryAlignment() {
    byte[] in = new byte[N + 15];
    random.nextBytes(in);
    byte[][] out = new byte[2][25 * N];
    launcher.packed(Range.of(N), in, out[0]);
    IntStream.range(0, N).forEach(i -> packed(i, in, out[1]));
    assertThat(out[0]).isEqualTo(out[1]);
    assertThatThrownBy(() -> launcher.packed(Range.of(N), new byte[N + 14], out[0]))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Kernel
  static void lanes(@Index int i, float[] in, float[] out) {
    Float16 v = Float16.load(in, i);
    Float16 shuffled = v.shuffle(v.toInt().mul(0x7FFFFFF1)).with(i % 16, v.get(i / 64));
    Float8 chosen = Float16.select(v.lt(shuffled), v.rem(7f), v.abs().sqrt()).high();
    Float4 normal = chosen.low().cross(chosen.high()).normalize();
    float mixed = FloatMath.bitselect(i << 22, chosen.minLane(), FloatMath.mix(1, v.sum(), 0.3f));
    Float8.of(normal.fma(normal, normal.rint()), normal.with(3, mixed)).store(out, 8 * i);
  }

  @Test
  void vectors() {
    float[] in = new float[N + 15];
    IntStream.range(0, in.length).forEach(i -> in[i] = random.nextFloat(-100, 100));
    float[][] out = new float[2][8 * N];
    launcher.lanes(Range.of(N), in, out[0]);
    IntStream.range(0, N).forEach(i -> lanes(i, in, out[1]));
    assertThat(out[0]).isEqualTo(out[1]);
  }
}
