package dev.kiln.kernels.gemm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.kernels.Target;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every shape, whichever of them this device would choose. */
class TilingTest {
  private static final int M = 131;
  private static final int N = 260;
  private static final int K = 44;

  static List<Tiling> tilings() {
    return Tiling.ALL;
  }

  private static float[] whole(int length) {
    var random = new Random(length);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = random.nextInt(-9, 10);
    }
    return values;
  }

  @ParameterizedTest
  @MethodSource("tilings")
  void computesTheProduct(Tiling tiling) {
    // A CPU's driver takes seconds to build each, so JTP stands in for it.
    Device device = Device.best().type() == Device.Type.GPU ? Device.best() : Target.jtp().device();
    float[] a = whole(M * K);
    float[] b = whole(K * N);
    float[] expected = new float[M * N];
    for (int i = 0; i < expected.length; i++) {
      for (int k = 0; k < K; k++) {
        expected[i] += a[i / N * K + k] * b[k * N + i % N];
      }
    }
    for (boolean wide : new boolean[] {false, true}) {
      try (DeviceArray<float[]> da = device.upload(a);
          DeviceArray<float[]> db = device.upload(b);
          DeviceArray<float[]> dc = device.allocate(float[].class, M * N)) {
        int items = tiling.items();
        new FloatGemmKernelsLauncher(device)
            .tilesAsync(
                Range.of((int) tiling.tiles(M, N) * items, 1).withGroup(items, 1),
                tiling.panels(tiling.rows()),
                tiling.panels(tiling.columns()),
                tiling.rows(),
                tiling.columns(),
                tiling.depth(),
                tiling.ownRows(),
                tiling.ownColumns(),
                true,
                wide,
                false,
                wide,
                wide,
                K,
                48,
                1,
                da,
                new Factor(M, K),
                db,
                new Factor(N, N),
                0,
                dc,
                N);
        assertThat(dc.download()).isEqualTo(expected);
      }
    }
  }

  @Test
  void partialProductsFitInTheSizeOfTheFactors() {
    Device device = Device.select("opencl");
    for (int[] s : new int[][] {{2, 2, 1 << 24}, {64, 64, 100}, {3000, 3000, 64}}) {
      int spans = GemmPlan.of(device, Float.BYTES, s[0], s[1], s[2]).spans(s[2]);
      assertThat(spans == 1 ? 0 : (long) spans * s[0] * s[1])
          .isLessThanOrEqualTo((long) s[2] * (s[0] + s[1]));
    }
  }

  @Test
  void onlyAFewLinesPastWholeTilesGetStrips() {
    Device device = Device.select("opencl");
    int side = 128 * device.computeUnits();
    assertThat(GemmPlan.gainsFromStrips(device, Float.BYTES, side + 1, 257, 4000)).isTrue();
    assertThat(GemmPlan.gainsFromStrips(device, Float.BYTES, side, 256, 4000)).isFalse();
    assertThat(GemmPlan.gainsFromStrips(device, Float.BYTES, side + 127, 383, 4000)).isFalse();
  }
}
