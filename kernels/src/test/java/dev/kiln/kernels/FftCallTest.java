package dev.kiln.kernels;

import static dev.kiln.kernels.Spectra.narrow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a transform does to memory and queues, and what it refuses. */
class FftCallTest {
  private final Device device = Device.select("opencl");
  private final Target chunks = new Target(device, false);

  @Test
  void slicesAreTransformedInPlaceOrApart() {
    FftShape shape = FftShape.of(1 << 14);
    int n = shape.extent();
    float[] in = narrow(Spectra.noise(shape));
    float[] expected = new float[n];
    try (var fft = chunks.open(Fft::ofFloat);
        DeviceArray<float[]> all = device.allocate(float[].class, 2 * n + 2)) {
      fft.forward(shape, in, expected);
      all.slice(1, n).upload(in);
      chunks.assertProved(fft.forwardAsync(shape, all.slice(1, n), all.slice(n + 1, n)));
      assertThat(all.slice(1, n).download()).isEqualTo(in);
      chunks.assertProved(fft.forwardAsync(shape, all.slice(1, n), all.slice(1, n)));
      float[] after = all.download();
      assertThat(Arrays.copyOfRange(after, 1, n + 1)).isEqualTo(expected);
      assertThat(Arrays.copyOfRange(after, n + 1, 2 * n + 1)).isEqualTo(expected);
      assertThat(new float[] {after[0], after[2 * n + 1]}).containsOnly(0);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> fft.forwardAsync(shape, all.slice(0, n), all.slice(2, n)))
          .withMessageStartingWith("out overlaps in");
    }
  }

  @Test
  void threadsAndQueuesShareTheScratch() {
    try (var fft = chunks.open(Fft::ofFloat)) {
      List<FftShape> shapes = List.of(FftShape.of(9000), FftShape.of(1009), FftShape.of(41, 37));
      IntStream.range(0, 24)
          .parallel()
          .forEach(
              i -> {
                try (CommandQueue queue = device.newQueue()) {
                  FftTest.checkFloat(fft.on(queue), shapes.get(i % 3), i % 2 == 0, true);
                }
              });
    }
  }

  @Test
  void scratchIsAsTheManualStates() {
    assertThat(copiesInScratch(FftShape.of(64, 256), true)).isZero();
    assertThat(copiesInScratch(FftShape.of(1 << 15), false)).isZero();
    assertThat(copiesInScratch(FftShape.of(1 << 15), true)).isEqualTo(1);
    assertThat(copiesInScratch(FftShape.of(257).withBatch(1100), true)).isBetween(0.4, 1.1);
    assertThat(copiesInScratch(FftShape.of(257, 1100), false)).isBetween(0.4, 1.1);
    assertThat(copiesInScratch(FftShape.of(4099).withBatch(70), true)).isBetween(0.8, 1.1);
    assertThat(copiesInScratch(FftShape.of(16_411), true)).isBetween(6.0, 7.5);
  }

  private double copiesInScratch(FftShape shape, boolean inPlace) {
    try (var fft = chunks.open(Fft::ofFloat)) {
      FftTest.checkFloat(fft, shape, false, inPlace);
      return fft.scratchBytes() / (4.0 * shape.extent());
    }
  }

  @Test
  void badArgumentsAreNamed() {
    var fft = Fft.ofFloat(Device.jtp());
    FftShape four = FftShape.of(4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fft.forward(four, new float[4], new float[8]))
        .withMessage("in has 4 elements, and must have 8");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fft.inverse(four, new float[8], new float[9]))
        .withMessage("out has 9 elements, and must have 8");
    assertThatNullPointerException()
        .isThrownBy(() -> fft.forward(four, new float[8], null))
        .withMessage("out is null");
    try (DeviceArray<float[]> foreign = device.allocate(float[].class, 8)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> fft.forwardAsync(four, foreign, foreign))
          .withMessageStartingWith("in is on ");
    }
    fft.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> fft.forward(four, new float[8], new float[8]));
  }

  @Test
  void aShapeMustFitAnArray() {
    assertThat(FftShape.of(3, 5).withBatch(7).extent()).isEqualTo(210);
    assertThat(FftShape.of(1 << 30, 1 << 30, 0).extent()).isZero();
    assertThatIllegalArgumentException().isThrownBy(FftShape::of);
    assertThatIllegalArgumentException().isThrownBy(() -> FftShape.of(4, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> FftShape.of(4).withBatch(-1));
    assertThatIllegalArgumentException().isThrownBy(() -> FftShape.of(1 << 30));
    assertThatIllegalArgumentException().isThrownBy(() -> FftShape.of(1 << 22, 1 << 22, 1 << 22));
  }
}
