package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.Range;
import java.lang.reflect.Array;
import java.time.DayOfWeek;
import java.util.Map;
import java.util.stream.IntStream;

class FillTest {
  record Point(int x, int y) {}

  @OnEveryDevice
  void fillsASliceAtAnyOffsetWithAnyKindOfElement(Device device) {
    Map<Class<?>, Object> values =
        Map.of(
            float[].class,
            -1.5f,
            long[].class,
            1L << 40,
            byte[].class,
            (byte) -3,
            char[].class,
            'k',
            boolean[].class,
            true,
            DayOfWeek[].class,
            DayOfWeek.FRIDAY,
            Point[].class,
            new Point(3, 4));
    values.forEach(
        (type, value) -> {
          for (int offset : new int[] {3, 16}) {
            Object expected = Array.newInstance(type.componentType(), 5000);
            IntStream.range(offset, offset + 4800).forEach(i -> Array.set(expected, i, value));
            try (var array = device.allocate(type, 5000)) {
              array.slice(offset, 4800).fill(value);
              assertThat((Object) array.download()).isEqualTo(expected);
            }
          }
        });
  }

  @OnEveryDevice
  void fillsRowsInQueueOrder(Device device) {
    try (var rows = device.upload(new int[][] {{1}, {2, 3}, {}, {4}, {5}});
        var points = device.upload(new Point[] {new Point(1, 2), new Point(3, 4)})) {
      device.queue().fillAsync(rows, 7);
      device.queue().fillAsync(rows.slice(1, 3), 9);
      device.queue().fillAsync(rows.slice(2, 1), 0).await();
      assertThat(rows.download()).isDeepEqualTo(new int[][] {{7}, {9, 9}, {}, {9}, {7}});
      points.slice(1, 1).fill(null);
      assertThat(points.download()).containsExactly(new Point(1, 2), null);
    }
  }

  @OnEveryDevice
  void convertsNumbersOnlyAsAnAssignmentWould(Device device) {
    try (var floats = device.allocate(float[].class, 2);
        var bytes = device.allocate(byte[].class, 2)) {
      floats.fill(2);
      bytes.fill(-1);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> floats.fill(0.1))
          .withMessage("An array of float cannot hold the Double 0.1");
      assertThatIllegalArgumentException().isThrownBy(() -> floats.fill(null));
      assertThatIllegalArgumentException().isThrownBy(() -> bytes.fill(200));
      assertThat(floats.download()).containsOnly(2f);
      assertThat(bytes.download()).containsOnly(-1);
    }
  }

  @OnEveryDevice
  void fillingOrDiscardingEndsAFault(Device device) {
    try (var bad = device.upload(new int[] {0, 7, 0});
        var out = device.allocate(int[].class, 3)) {
      Event faulty = new BasicLauncher(device).gatherAsync(Range.of(3), bad, bad, out);
      out.slice(0, 1).discard();
      out.slice(1, 1).fill(5);
      assertThat(out.slice(0, 2).download()).endsWith(5);
      assertThatThrownBy(out::download).isInstanceOf(ArrayIndexOutOfBoundsException.class);
      assertThatThrownBy(faulty::await).isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
  }

  @OnEveryDevice
  void aKeptArrayIsFoundWithoutItsScope(Device device) {
    int[] values = {1, 2};
    try (Kept kept = device.keep(values)) {
      DeviceArray<int[]> found = device.kept(values).orElseThrow();
      found.fill(3);
      assertThat(found.overlaps(kept.view(values).slice(1, 1))).isTrue();
      assertThat(found.slice(0, 1).overlaps(found.slice(1, 1))).isFalse();
    }
    assertThat(values).containsOnly(3);
    assertThat(device.kept(values)).isEmpty();
  }

  @OnEveryDevice
  void anArrayKnowsItsTypeAndSize(Device device) {
    try (var rows = device.allocate(double[][].class, 3, 5)) {
      assertThat(rows.type()).isEqualTo(double[][].class);
      assertThat(rows.bytes()).isEqualTo(120);
      assertThat(rows.slice(1, 1).bytes()).isEqualTo(40);
    }
  }
}
