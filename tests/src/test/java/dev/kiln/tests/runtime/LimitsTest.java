package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Buffer;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.DeviceMemoryException;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Program;
import dev.kiln.Range;
import dev.kiln.Specialize;
import dev.kiln.WorkItem;
import java.util.Arrays;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What is past a device's limit is refused at the call, with both numbers. */
class LimitsTest {
  private static final int MOST = Integer.MAX_VALUE;

  private final Device device = TestDevices.openCl();

  record Wide(Quad a, Quad b, Quad c, Quad d) {}

  record Quad(long a, long b, long c, long d) {}

  static class Kernels {
    @Buffer(Buffer.Kind.CONSTANT)
    int[] table = {};

    @Kernel
    void look(@Index int i, int[] out) {
      out[i] = table[i];
    }

    @Kernel
    static void sized(WorkItem item, @Local long[] room, int[] out) {
      room[item.localId(0)] = 1;
      out[0] = (int) room[0];
    }

    @Kernel(group = 1)
    static void fixed(WorkItem item, @Local(1 << 23) long[] room, int[] out) {
      room[out[0]] = 1;
      out[0] = (int) room[0];
    }

    @Kernel(group = 1 << 20, subgroup = 32)
    static void crowded(WorkItem item, int[] out) {
      out[0] = item.subgroup().sum(1);
    }

    @Kernel
    static void mark(@Index int x, @Index int y, @Index int z, int[] out) {
      if (x + y + z == 1 << 17) {
        out[0] = 1;
      }
    }

    @Kernel
    static void last(@Index int i, int[] out) {
      out[Integer.MAX_VALUE - 1 - i] = i;
    }

    @Kernel
    static void hoard(@Index int i, @Specialize int n, int[] a) {
      int[] first = new int[n];
      int[] second = new int[2 * (n >> 1)];
      int[][] third = new int[n / 4][4];
      for (int k = 0; k < n; k += 1 + (a[i] & 1)) {
        first[k] = k;
        second[k] = 2 * k;
        third[k / 4][k % 4] = 3 * k;
      }
      a[i] = first[a[i]] + second[a[i]] + third[a[i] / 4][a[i] % 4];
    }

    @Kernel
    static void measure(@Index int i, Image2D image, int[] out) {
      out[i] = image.width();
    }
  }

  /** PoCL would die of a stack overflow. A GPU has no such limit. */
  @Test
  void thePrivateMemoryOfAGroup() {
    var launcher = new LimitsTest_KernelsLauncher(device);
    int most = device.maxGroupSize();
    int[] a = new int[most];
    Arrays.fill(a, 2);
    launcher.hoard(Range.of(most), 4096, a);
    assertThat(a).containsOnly(12);
    launcher.hoard(Range.of(most).withGroup(Math.min(most, 256)), 16, a);
    assertThat(a).containsOnly(72);
    if (device.type() == Device.Type.CPU) {
      assertThatThrownBy(() -> launcher.hoard(Range.of(most).withGroup(most), 4096, a))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageMatching(".* needs \\d+ bytes of private .* room for \\d+.*");
    }
  }

  @OnBothBackEnds
  void anAllocation(Device on) {
    refused(
        () -> on.allocate(Wide[].class, MOST),
        DeviceMemoryException.class,
        136L * MOST,
        on.maxAllocation());
    refused(
        () -> on.allocate(byte[][].class, 1 << 16, 1 << 16),
        IllegalArgumentException.class,
        1L << 32,
        MOST);
    refused(
        () -> on.allocate(byte[][][].class, MOST, MOST, MOST),
        IllegalArgumentException.class,
        MOST);
    refused(
        () -> on.allocateShared(long[].class, MOST), IllegalArgumentException.class, MOST, "2 GiB");
    refused(
        () -> on.newImage(Image2D.Format.GRAY8, 1 << 20, 1),
        IllegalArgumentException.class,
        1 << 20,
        32768);
  }

  @OnBothBackEnds
  void aGroup(Device on) {
    var launcher = new LimitsTest_KernelsLauncher(on);
    int most = on.maxGroupSize();
    int[] out = new int[1];

    refused(
        () -> launcher.sized(Range.of(most + 1).withGroup(most + 1), 1, out),
        IllegalArgumentException.class,
        most + 1,
        most);
    refused(
        () -> launcher.crowded(Range.of(1 << 20), out),
        IllegalArgumentException.class,
        1 << 20,
        most);
    refused(
        () -> launcher.mark(Range.of(1, 1, 1).withGroup(1 << 16, 1 << 16, 2), out),
        IllegalArgumentException.class,
        1L << 33,
        most);
  }

  @Test
  void localMemory() {
    var launcher = new LimitsTest_KernelsLauncher(device);
    int[] out = new int[1];

    refused(
        () -> launcher.sized(Range.single(), MOST, out),
        IllegalArgumentException.class,
        8L * MOST,
        device.localMemory());
    refused(
        () -> launcher.fixed(Range.single(), out),
        IllegalArgumentException.class,
        8L << 23,
        device.localMemory());
  }

  @Test
  void constantMemory() {
    var kernels = new Kernels();
    kernels.table = new int[(int) device.constantMemory() / 4 + 1];

    refused(
        () -> new LimitsTest_KernelsLauncher(device, kernels).look(Range.of(1), new int[1]),
        IllegalArgumentException.class,
        4L * kernels.table.length,
        device.constantMemory());
  }

  @Test
  void handWrittenCode() {
    String source =
        """
        kernel void k(constant int *table, local int *room, global int *out) {
          room[0] = table[0];
          out[0] = room[0];
        }
        """;
    try (Program program = device.compile(source);
        var small = device.upload(new int[] {7});
        var large = device.allocate(int[].class, (int) device.constantMemory() / 4 + 1);
        var out = device.allocate(int[].class, 1)) {
      var kernel = program.kernel("k");
      int items = device.maxGroupSize() + 1;

      refused(
          () -> kernel.runAsync(Range.of(items).withGroup(items), small, 1, out),
          IllegalArgumentException.class,
          items);
      refused(
          () -> kernel.runAsync(Range.single(), small, 1 << 28, out),
          IllegalArgumentException.class,
          device.localMemory());
      refused(
          () -> kernel.runAsync(Range.single(), large, 1, out),
          IllegalArgumentException.class,
          large.bytes(),
          device.constantMemory());
      kernel.run(Range.single(), small, 1, out);
      assertThat(out.download()).containsExactly(7);
    }
  }

  @Test
  void aRange() {
    refused(() -> Range.of(MOST).withOffset(1), IllegalArgumentException.class, MOST);
    refused(() -> Range.of(MOST, MOST, 2), IllegalArgumentException.class, MOST, "2^62");
  }

  /** CUDA's grids have at most 65,535 groups in dimensions 1 and 2. */
  @OnBothBackEnds
  void manyGroupsInAnyDimensionAndTheLastIndexesRun(Device on) {
    var launcher = new LimitsTest_KernelsLauncher(on);
    int past = (1 << 17) + 1;
    for (Range range : new Range[] {Range.of(1, past, 1), Range.of(1, 1, past)}) {
      int[] out = new int[1];
      launcher.mark(range.withGroup(1, 1, 1), out);
      assertThat(out).containsExactly(1);
    }
    int[] out = new int[3];
    launcher.last(Range.of(3).withOffset(MOST - 3), out);
    assertThat(out).containsExactly(MOST - 1, MOST - 2, MOST - 3);
  }

  @OnBothBackEnds
  void memoryOfAnotherDevice(Device on) {
    Device other = on.equals(device) ? Device.jtp() : device;
    var launcher = new LimitsTest_KernelsLauncher(on);
    try (DeviceArray<int[]> foreign = other.allocate(int[].class, 1);
        DeviceArray<int[]> own = on.allocate(int[].class, 1);
        Image2D image = other.newImage(Image2D.Format.GRAY8, 1, 1)) {
      for (ThrowingCallable use :
          new ThrowingCallable[] {
            () -> launcher.lastAsync(Range.of(1), foreign),
            () -> launcher.measureAsync(Range.of(1), image, own),
            () -> on.queue().copyAsync(own, foreign),
            () -> on.queue().fillAsync(foreign, 0),
            () -> on.queue().uploadAsync(new int[1], foreign)
          }) {
        refused(use, IllegalArgumentException.class, on.name(), other.name());
      }
    }
  }

  private static void refused(ThrowingCallable call, Class<?> type, Object... parts) {
    assertThatThrownBy(call)
        .isInstanceOf(type)
        .hasMessageContainingAll(Stream.of(parts).map(String::valueOf).toArray(String[]::new));
  }
}
