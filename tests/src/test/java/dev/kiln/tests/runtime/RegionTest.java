package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Range;
import dev.kiln.Region;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.Random;

class RegionTest {
  private static final int LENGTH = 4000;

  @OnEveryDevice
  void randomRegionsMoveAsLoopsWouldMoveThem(Device device) {
    var random = new Random(7);
    long[] host = random.longs(LENGTH).toArray();
    long[] modelA = random.longs(LENGTH).toArray();
    long[] modelB = new long[LENGTH];
    try (var whole = device.allocate(long[].class, LENGTH + 31);
        var b = device.upload(modelB);
        var foreign = Device.jtp().upload(host)) {
      DeviceArray<long[]> a = whole.slice(31, LENGTH);
      a.upload(modelA);
      long[] original = host.clone();
      long[] expected = host.clone();
      for (int step = 0; step < 150; step++) {
        int[] size = random.ints(1 + random.nextInt(3), 0, 9).toArray();
        Region from = place(size, random);
        Region to = place(size, random);
        switch (step % 5) {
          case 0 -> {
            a.upload(host, from, to);
            copy(host, from, modelA, to);
          }
          case 1 -> {
            a.download(from, host, to);
            copy(modelA, from, expected, to);
          }
          case 2 -> {
            device.queue().copyAsync(a, from, b, to);
            copy(modelA, from, modelB, to);
          }
          case 3 -> {
            device.queue().copyAsync(a, from, a, to);
            copy(modelA.clone(), from, modelA, to);
          }
          default -> {
            device.queue().copyAsync(foreign, from, b, to);
            copy(original, from, modelB, to);
          }
        }
        assertThat(a.download()).as("%s to %s", from, to).isEqualTo(modelA);
        assertThat(b.download()).as("%s to %s", from, to).isEqualTo(modelB);
        assertThat(host).isEqualTo(expected);
      }
    }
  }

  @OnEveryDevice
  void aRectangleMayEndAtTheLastElement(Device device) {
    Region corner = Region.of(2, 2).at(14, 6).inRowsOf(16);
    DayOfWeek[] days = Arrays.copyOf(DayOfWeek.values(), 4);
    try (var grid = device.allocate(DayOfWeek[].class, 128)) {
      grid.upload(days, Region.of(2, 2), corner);
      assertThat(grid.download()).endsWith(days[2], days[3]);
      DayOfWeek[] back = new DayOfWeek[4];
      grid.download(corner, back, Region.of(2, 2));
      assertThat(back).isEqualTo(days);
    }
  }

  @OnEveryDevice
  void aRegionThatDoesNotFitIsNamed(Device device) {
    int[] host = new int[100];
    Region tile = Region.of(4, 4);
    try (var array = device.allocate(int[].class, 100);
        var rows = device.allocate(int[][].class, 4, 4)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> array.upload(host, tile, tile.at(7, 0).inRowsOf(10)))
          .withMessageContaining("Region.of(4, 4).at(7, 0).inRowsOf(10) does not fit");
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> array.download(tile.at(0, 7).inRowsOf(10), host, tile))
          .withMessageContaining("needs 104 elements, but the source has 100");
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> array.upload(host, tile.at(0, 1 << 30).inRowsOf(1 << 30), tile));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> array.upload(host, tile, Region.of(16)))
          .withMessageContaining("sizes");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rows.upload(new int[4][4], tile, tile))
          .withMessageContaining("one-dimensional");
    }
  }

  private static Region place(int[] size, Random random) {
    int[] at = random.ints(3, 0, 3).toArray();
    int row = size[0] + at[0] + random.nextInt(3);
    return switch (size.length) {
      case 1 -> Region.of(size[0]).at(random.nextInt(100));
      case 2 -> Region.of(size[0], size[1]).at(at[0], at[1]).inRowsOf(row);
      default ->
          Region.of(size[0], size[1], size[2])
              .at(at[0], at[1], at[2])
              .inRowsOf(row)
              .inPlanesOf(size[1] + at[1] + random.nextInt(2));
    };
  }

  private static void copy(long[] source, Region from, long[] target, Region to) {
    for (int z = 0; z < from.range().size(2); z++) {
      for (int y = 0; y < from.range().size(1); y++) {
        for (int x = 0; x < from.range().size(0); x++) {
          target[index(to, x, y, z)] = source[index(from, x, y, z)];
        }
      }
    }
  }

  private static int index(Region region, int x, int y, int z) {
    Range at = region.range();
    int row = (at.offset(2) + z) * region.planeRows() + at.offset(1) + y;
    return row * region.rowLength() + at.offset(0) + x;
  }
}
