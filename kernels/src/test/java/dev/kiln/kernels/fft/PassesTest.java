package dev.kiln.kernels.fft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.kernels.FftShape;
import dev.kiln.kernels.Spectra;
import dev.kiln.kernels.Target;
import dev.kiln.kernels.base.Context;
import dev.kiln.kernels.base.Element;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forces the plans that only arrays too large for a test would get. */
class PassesTest {
  private static final int LOCAL_FLOATS = 12_000;

  /** Offers only passes of length 6. */
  private record Sixes(Form form) implements Form {
    @Override
    public double cost(int length, Access access) {
      return length == 6 ? 1 : Double.POSITIVE_INFINITY;
    }

    @Override
    public <A> Event start(
        Launches<A> launches,
        Pass pass,
        Scaling scaling,
        DeviceArray<A> in,
        DeviceArray<A> out,
        Event... after) {
      return form.start(launches, pass, scaling, in, out, after);
    }
  }

  /** Runs every pass with one tile. */
  private record Fixed(Tile tile) implements Form {
    @Override
    public double cost(int length, Access access) {
      return 1;
    }

    @Override
    public <A> Event start(
        Launches<A> launches,
        Pass pass,
        Scaling scaling,
        DeviceArray<A> in,
        DeviceArray<A> out,
        Event... after) {
      TileMemory memory = TileMemory.padded(tile, Access.of(pass), Float.BYTES, LOCAL_FLOATS);
      return launches.tiles(pass, tile, memory, scaling, in, out, after);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 36, 216, 1296, 7776})
  void anyNumberOfPassesEndsInTheOutput(int length) {
    Device device = Target.jtp().device();
    for (Form form : List.of(new CpuForm(device, Float.BYTES), new GpuForm(device, Float.BYTES))) {
      check(device, new Sixes(form), FftShape.of(length), false);
      check(device, new Sixes(form), FftShape.of(length), true);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLargestButterflyExchangesInRounds(boolean inPlace) {
    var tile = new Tile(List.of(64, 6), 7, 6, 2);
    Target target = Target.gpuForms();
    target.assertProved(
        check(target.device(), new Fixed(tile), FftShape.of(384).withBatch(29), inPlace));
  }

  @Test
  void everySmoothLengthHasAPlan() {
    var planner = new Planner(new GpuForm(Device.jtp(), Double.BYTES));
    for (int length :
        new int[] {31 * 31 * 31 * 31, 29 * 29 * 23, 8192, 1 << 29, 1_162_261_467 / 3}) {
      for (boolean strided : new boolean[] {false, true}) {
        assertThat(planner.lengths(length, strided).stream().reduce(1, (a, b) -> a * b))
            .isEqualTo(length);
      }
    }
  }

  @Test
  void bluesteinPadsByAtMostAQuarter() {
    IntStream.concat(IntStream.range(37, 3000), IntStream.of((7 << 26) - 1))
        .forEach(
            n -> {
              int padded = Bluestein.padded(n);
              assertThat((long) padded)
                  .isBetween(2L * n - 1, Math.min(5L * n / 2, Integer.MAX_VALUE / 2));
              assertThat(Radices.isSmooth(padded)).isTrue();
            });
    Bluestein.check(1 << 29);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Bluestein.check(37 << 24))
        .withMessageContaining("prime factor above 31");
  }

  private static Event check(Device device, Form form, FftShape shape, boolean inPlace) {
    double[] values = Spectra.noise(shape);
    try (Context context = Context.of(device);
        DeviceArray<float[]> in = device.upload(Spectra.narrow(values));
        DeviceArray<float[]> other = device.allocate(float[].class, values.length)) {
      DeviceArray<float[]> out = inPlace ? in : other;
      Event done =
          new Transforms<>(context, Element.FLOAT, new FloatLaunches(device), new Planner(form))
              .start(shape, true, in, out);
      double error =
          Spectra.error(Spectra.widen(out.download()), Spectra.expected(shape, true, values));
      assertThat(error / Spectra.FLOAT_UNIT).isLessThan(Spectra.bound(shape));
      assertThat(inPlace || Spectra.error(Spectra.widen(in.download()), values) == 0).isTrue();
      return done;
    }
  }
}
