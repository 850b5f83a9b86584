package dev.kiln.tests.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.WorkItem;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kernels that take functions, and their launches. */
@SuppressWarnings("UnnecessaryLambda")
class FunctionArgumentsTest {
  private static final IntUnaryOperator NEGATED = v -> -v;

  private final int step = Range.of(7).size(0);

  record Point(int x, int y) {}

  static class Maps {
    @Buffer final int[] weights = {1, 10, 100};

    @Kernel
    static void map(@Index int i, IntUnaryOperator f, int[] x) {
      x[i] = f.applyAsInt(x[i]);
    }

    @Kernel
    static void negate(@Index int i, int[] x) {
      x[i] = NEGATED.applyAsInt(x[i]);
    }

    @Kernel
    @Reduce(Reduce.Op.SUM)
    int weigh(@Index int i, Function<Point, Point> move, IntBinaryOperator join) {
      Point moved = move.apply(new Point(i, 1));
      return weights[i] * join.applyAsInt(moved.x(), moved.y());
    }

    @Kernel(group = 2)
    static void pair(WorkItem item, @Local(2) int[] shared, int[] x, IntBinaryOperator join) {
      shared[item.localId(0)] = x[item.globalId(0)];
      item.barrier();
      x[item.globalId(0)] = join.applyAsInt(shared[item.localId(0)], shared[1 - item.localId(0)]);
    }
  }

  @OnEveryDevice
  void eachLambdaHasItsOwnKernel(Device device) {
    var maps = new FunctionArgumentsTest_MapsLauncher(device);
    int[] x = {1, 2, 3};
    int[] table = {0, 40, 50, 60};
    maps.map(Range.of(3), v -> table[v] + step, x);
    maps.map(Range.of(2), NEGATED, x);
    maps.negate(Range.of(1), x);
    assertThat(x).containsExactly(47, -57, 67);
    try (DeviceArray<int[]> kept = device.upload(x)) {
      maps.mapAsync(Range.of(3), Math::abs, kept).await();
      assertThat(kept.download()).containsExactly(47, 57, 67);
    }
  }

  @OnEveryDevice
  void reductionsReceiversAndGroupsTakeThemToo(Device device) {
    var maps = new FunctionArgumentsTest_MapsLauncher(device, new Maps());
    int shift = step - 5;
    assertThat(
            maps.weigh(Range.of(3), p -> new Point(p.x() + shift, p.y()), (a, b) -> a * shift - b))
        .isEqualTo(753);
    int[] x = {1, 5, 9, 2};
    maps.pair(Range.of(4), x, (a, b) -> a - b + shift);
    assertThat(x).containsExactly(-2, 6, 9, -5);
  }

  @Test
  void aLambdaAmongTheOtherArgumentsIsNotTakenForIt() {
    int[] x = new int[1];
    int a = step;
    int b = 2 * step;
    new FunctionArgumentsTest_MapsLauncher(Device.select("opencl"))
        .map(Range.of(1), v -> a - b, IntStream.of(0).map(v -> b - a).sum() > 0 ? x : null);
    assertThat(x).containsExactly(-7);
  }

  @OnEveryDevice
  void aLambdaThatWasNotCompiledIsRefusedByName(Device device) {
    IntUnaryOperator unseen = v -> v + 1;
    assertThatThrownBy(
            () ->
                new FunctionArgumentsTest_MapsLauncher(device).map(Range.of(1), unseen, new int[1]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("Maps.map was not compiled", unseen.getClass().getName());
  }
}
