package dev.kiln.tests.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A lambda sees on a device what it sees in Java, wherever it is written. */
@SuppressWarnings({"UnnecessaryLambda", "UnnecessaryMethodReference", "ClassCanBeStatic"})
class CapturesTest {
  private static final IntUnaryOperator SQUARE = v -> v * v;
  private static final IntUnaryOperator SAME = SQUARE;
  private static final Scale TRIPLE = new Scale(3);
  private static final IntUnaryOperator TRIPLED = TRIPLE::apply;
  private static final int AT_START = Device.jtp().range(0, 4).map(i -> 2 * i).sum();

  private static final int[] COUNTS = new int[3];
  private static final int[] SCRATCH = new int[9];

  private final int[] table = {5, 6, 7};
  private final int[] out = new int[3];
  private int bias = 100;

  record Scale(int factor) {
    int apply(int value) {
      return factor * value;
    }

    int total(Device device) {
      return device.range(0, 4).map(this::apply).map(v -> v + factor).sum();
    }
  }

  private int lookUp(int i) {
    return table[i] + bias;
  }

  @OnEveryDevice
  void fieldsAreReadAtEachRun(Device device) {
    for (bias = 100; bias <= 200; bias += 100) {
      device.range(0, 3).map(this::lookUp).forEach(v -> out[v - bias - 5] = v);
      assertThat(out).containsExactly(bias + 5, bias + 6, bias + 7);
    }
  }

  @OnEveryDevice
  void aStaticArrayIsWritten(Device device) {
    Arrays.fill(COUNTS, 0);
    device.range(0, 3001).forEach(i -> COUNTS[i % 3]++);
    assertThat(COUNTS).containsExactly(1001, 1000, 1000);
  }

  private static int reversed(int value) {
    int digits = 0;
    for (int rest = value; rest > 0; rest /= 10) {
      SCRATCH[digits++] = rest % 10;
    }
    int result = 0;
    for (int k = 0; k < digits; k++) {
      result = 10 * result + SCRATCH[k];
    }
    return result;
  }

  private static int sumReversed(Device device, int count) {
    return device.range(12, 12 + count).map(CapturesTest::reversed).sum();
  }

  @Test
  void aStaticArrayAsScratchGivesTheLoopsResult() {
    assertThat(sumReversed(Device.select("opencl"), 1)).isEqualTo(21);
    assertThat(sumReversed(Device.jtp(), 9999))
        .isEqualTo(IntStream.range(12, 12 + 9999).map(CapturesTest::reversed).sum())
        .isEqualTo(sumReversed(Device.select("opencl"), 9999));
  }

  @OnEveryDevice
  void referencesAndConstantFieldsAreFunctions(Device device) {
    List<Scale> scales = List.of(new Scale(2), new Scale(5));
    assertThat(device.range(0, 3).map(scales.get(1)::apply).map(SQUARE).map(TRIPLED).toArray())
        .containsExactly(0, 75, 300);
    assertThat(device.range(0, 3).map(SAME).map(SQUARE::applyAsInt).sum()).isEqualTo(17);
    assertThat(scales.get(0).total(device)).isEqualTo(20);
    assertThat(AT_START).isEqualTo(12);
  }

  @OnEveryDevice
  void anInnerClassReachesAllRoundIt(Device device) {
    int[] steps = {10, 20, 30};
    IntSupplier inner =
        new IntSupplier() {
          @Override
          public int getAsInt() {
            int[] own = {1, 2, 3};
            return device.range(0, 3).map(i -> own[i] * steps[i] + table[i]).sum();
          }
        };
    assertThat(inner.getAsInt()).isEqualTo(158);
  }

  @OnEveryDevice
  void localClassesReachTheVariablesOfTheirMethod(Device device) {
    int one = table.length - 2;
    int ten = 10 * one;
    class Outer {
      final int[] firsts = device.range(0, 2).map(i -> ten * i + one).toArray();

      class Inner {
        int shifted(int i) {
          return i + ten;
        }

        int total() {
          return device.range(0, 2).map(i -> shifted(i) - one).sum();
        }
      }
    }
    var outer = new Outer();
    assertThat(outer.firsts).containsExactly(1, 11);
    assertThat(outer.new Inner().total()).isEqualTo(19);
  }
}
