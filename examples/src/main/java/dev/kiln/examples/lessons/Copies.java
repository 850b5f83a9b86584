package dev.kiln.examples.lessons;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.Region;
import dev.kiln.examples.harness.About;
import dev.kiln.examples.harness.Example;
import dev.kiln.examples.harness.Run;
import java.nio.IntBuffer;
import java.util.stream.IntStream;

/** Four ways to reach part of a matrix that is on the device, stored row after row. */
@About(
    name = "copies",
    summary = "Copy, slice, map and rectangular read",
    unit = "rows",
    small = 30,
    normal = 2000,
    most = 32_000)
public final class Copies implements Example {
  @Kernel
  static void negate(@Index int i, int[] values) {
    values[i] = -values[i];
  }

  @Override
  public void run(Run run) {
    int n = run.size();
    int[] matrix = IntStream.rangeClosed(1, n * n).toArray();
    int[] block = run.time("Kiln, with copies", () -> withKiln(run.device(), matrix, n));
    run.check().same("block", block, run.time("Java, on one thread", () -> withJava(matrix, n)));
  }

  private static int[] withKiln(Device device, int[] matrix, int n) {
    int middle = n / 2;
    try (DeviceArray<int[]> original = device.upload(matrix);
        DeviceArray<int[]> copy = device.allocate(int[].class, n * n)) {
      // A copy within the device does not cross the bus.
      device.queue().copyAsync(original, copy);

      // A slice can start at any element. To a kernel it is a whole array.
      new CopiesLauncher(device).negateAsync(Range.of(n), copy.slice(middle * n, n));

      // A mapping waits for the work above, and lends the elements to the host.
      try (Mapping lastRow = copy.slice((n - 1) * n, n).map(Mapping.Access.READ_WRITE)) {
        IntBuffer row = lastRow.bytes().asIntBuffer();
        row.put(n - 1, 10 * row.get(n - 1));
      }

      // Only the rectangle comes back.
      int side = n - middle;
      int[] block = new int[side * side];
      Region square = Region.of(side, side);
      copy.download(square.at(middle, middle).inRowsOf(n), block, square);
      return block;
    }
  }

  private static int[] withJava(int[] matrix, int n) {
    int middle = n / 2;
    int side = n - middle;
    int[] block = new int[side * side];
    for (int i = 0; i < block.length; i++) {
      block[i] = (i < side ? -1 : 1) * matrix[(middle + i / side) * n + middle + i % side];
    }
    block[block.length - 1] *= 10;
    return block;
  }
}
