package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Buffer;
import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Region;
import dev.kiln.UserEvent;
import java.lang.ref.WeakReference;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResidencyTest {
  static class Grid {
    @Buffer private int[] now = {1, 2};
    @Buffer private int[] next = new int[2];

    @Buffer(Buffer.Kind.CONSTANT)
    private int[] weights = {2, 3};

    @Buffer(Buffer.Kind.DEVICE_ONLY)
    private final int[] steps = {100, 200};

    private int bias;

    @Kernel
    void step(@Index int i) {
      next[i] = weigh(i) + bias;
      steps[i]++;
    }

    @Kernel
    void report(@Index int i, int[] out) {
      out[i] = steps[i];
    }

    @Kernel
    static void clear(@Index int i, int[] out) {
      out[i] = 0;
    }

    int weigh(int i) {
      return now[i] * weights[i];
    }

    void swap() {
      int[] old = now;
      now = next;
      next = old;
    }
  }

  @OnEveryDevice
  void fieldsAreReadAtEachLaunchAndResidencyFollowsTheArrays(Device device) {
    var grid = new Grid();
    var launcher = new ResidencyTest_GridLauncher(device, grid);
    launcher.resident(
        () -> {
          for (int t = 0; t < 3; t++) {
            grid.bias = t;
            launcher.stepAsync(Range.of(2));
            grid.swap();
          }
        });
    assertThat(grid.now).containsExactly(12, 59);
    launcher.stepAsync(Range.of(2)).await();
    assertThat(grid.next).containsExactly(26, 179);
    int[] steps = new int[2];
    launcher.report(Range.of(2), steps);
    assertThat(steps).containsExactly(104, 204);
  }

  @OnEveryDevice
  void aDownloadIntoADeviceOnlyArrayReachesTheDevice(Device device) {
    var grid = new Grid();
    var launcher = new ResidencyTest_GridLauncher(device, grid);
    int[] steps = new int[2];
    try (DeviceArray<int[]> saved = device.upload(new int[] {7, 8})) {
      launcher.step(Range.of(2));
      saved.download(Region.of(1), grid.steps, Region.of(1).at(1));
      launcher.report(Range.of(2), steps);
      assertThat(steps).containsExactly(101, 7);
      saved.download(grid.steps);
      launcher.report(Range.of(2), steps);
      assertThat(steps).containsExactly(7, 8);
    }
  }

  static class Counter {
    @Buffer(Buffer.Kind.DEVICE_ONLY)
    private final int[] count = {1};

    @Kernel
    void push(@Index int i, int digit) {
      count[i] = 10 * count[i] + digit;
    }
  }

  @OnEveryDevice
  void launchesOnADeviceOnlyArrayAreHeldAndOrdered(Device device) {
    var counter = new Counter();
    var launcher = new ResidencyTest_CounterLauncher(device, counter);
    try (CommandQueue other = device.newQueue();
        UserEvent gate = device.newUserEvent()) {
      launcher.pushAsync(Range.of(1), 2, gate);
      launcher.on(other).pushAsync(Range.of(1), 3);
      Device elsewhere = device.equals(Device.jtp()) ? TestDevices.openCl() : Device.jtp();
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> new ResidencyTest_CounterLauncher(elsewhere, counter).push(Range.of(1), 4))
          .withMessageContaining("device-only");
      gate.complete();
    }
    // The library would work on a view, and bring nothing back.
    assertThat(device.kept(counter.count)).isEmpty();
    try (Kept kept = device.keep(counter.count)) {
      kept.pull(counter.count);
    }
    assertThat(counter.count).containsExactly(123);
  }

  @Test
  void threadsOnJtpLoseNoUpdateOfADeviceOnlyArray() {
    Device device = Device.jtp();
    var grid = new Grid();
    var launcher = new ResidencyTest_GridLauncher(device, grid);
    try (Kept kept = device.keep(grid.next)) {
      IntStream.range(0, 2000)
          .parallel()
          .forEach(
              turn -> {
                try (CommandQueue own = device.newQueue();
                    UserEvent gate = device.newUserEvent()) {
                  launcher.on(own).stepAsync(Range.of(2), gate);
                  gate.complete();
                }
              });
    }
    assertThat(grid.steps).containsExactly(2100, 2200);
  }

  @Kernel
  static void parse(@Index int i, int[] x) {
    if (x[i] > 0) {
      throw new DateTimeParseException("bad", "text", x[i]);
    }
  }

  @Test
  void aFaultThatIsThrownAgainKeepsTheFieldsOfTheJdksException() {
    Device device = Device.jtp();
    try (DeviceArray<int[]> x = device.upload(new int[] {3})) {
      Event failed = new ResidencyTestLauncher(device).parseAsync(Range.of(1), x);
      for (int report = 0; report < 2; report++) {
        assertThat(((DateTimeParseException) catchThrowable(failed::await)).getErrorIndex())
            .isEqualTo(3);
      }
    }
  }

  static class Named {
    @Buffer(Buffer.Kind.DEVICE_ONLY)
    private final int[] count = {1, 2};

    private final String name = String.valueOf("first");

    @Kernel
    void show(@Index int i, int failing) {
      if (i == failing) {
        throw new IllegalStateException("in " + name);
      }
      count[i]++;
    }

    @Kernel
    void blame(@Index int i, int failing) {
      if (i == failing) {
        throw new Blame(this, i);
      }
      count[i]++;
    }
  }

  @SuppressWarnings("serial")
  static class Blame extends RuntimeException {
    final Named culprit;
    final int item;

    Blame(Named culprit, int item) {
      this.culprit = culprit;
      this.item = item;
    }
  }

  @OnEveryDevice
  void aDeviceOnlyArrayIsFreedAfterAFault(Device device) throws InterruptedException {
    List<WeakReference<int[]>> dropped = faulted(device);
    for (int i = 0; i < 100 && !dropped.stream().allMatch(array -> array.refersTo(null)); i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(dropped).allMatch(array -> array.refersTo(null));
  }

  private static List<WeakReference<int[]>> faulted(Device device) {
    var counter = new Counter();
    assertThatThrownBy(
            () -> new ResidencyTest_CounterLauncher(device, counter).push(Range.of(2), 2))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);

    var shown = new Named();
    var launcher = new ResidencyTest_NamedLauncher(device, shown);
    launcher.showAsync(Range.of(2), 1);
    Event second = launcher.showAsync(Range.of(2), 0);
    for (int report = 0; report < 2; report++) {
      assertThatIllegalStateException()
          .isThrownBy(second::await)
          .withMessageStartingWith("in first")
          .withMessageEndingWith("work-item 1)");
    }

    var blamed = new Named();
    Event failed = new ResidencyTest_NamedLauncher(device, blamed).blameAsync(Range.of(2), 1);
    var first = (Blame) catchThrowable(failed::await);
    var again = (Blame) catchThrowable(failed::await);
    assertThat(again.culprit).isSameAs(blamed);
    assertThat(again.item).isEqualTo(1);
    assertThat(again).isNotSameAs(first);
    return Stream.of(counter.count, shown.count, blamed.count).map(WeakReference::new).toList();
  }

  @Test
  void keptArraysMoveOnlyWhenAskedOrAtTheLastClose() {
    Device device = TestDevices.openCl();
    var basic = new BasicLauncher(device);
    int[] a = {1};
    DeviceArray<int[]> view;
    try (Kept outer = device.keep(a)) {
      try (Kept inner = device.keep(a, new int[1][1])) {
        basic.add(Range.of(1), 1, a, a);
      }
      assertThat(a).containsExactly(1);
      outer.pull(a);
      assertThat(a).containsExactly(2);
      a[0] = 10;
      outer.push(a);
      view = outer.view(a);
      basic.addAsync(Range.of(1), 5, view, view);
      assertThatIllegalStateException()
          .isThrownBy(() -> new BasicLauncher(Device.jtp()).add(Range.of(1), 1, a, a))
          .withMessageContaining("is kept on");
      assertThatIllegalArgumentException().isThrownBy(() -> outer.pull(new int[1]));
    }
    assertThat(a).containsExactly(15);
    assertThatIllegalStateException().isThrownBy(view::download);
  }

  @OnEveryDevice
  void anEmptyRowOutlivesTheScopeThatFirstKeptIt(Device device) {
    int[] none = {};
    int[][] rows = {none, none};
    int[] row = {1};
    Kept first = device.keep(new int[][] {none, {1, 2}});
    try (Kept second = device.keep(rows)) {
      first.close();
      second.view(none).fill(1);
      new BasicLauncher(device).bump(Range.of(1), rows, row);
    }
    assertThat(row).containsExactly(10);
  }

  @OnEveryDevice
  void refusesAReceiverThatIsMissingOrOverridesAHelper(Device device) {
    var statics = new ResidencyTest_GridLauncher(device);
    int[] out = {1};
    statics.clear(Range.of(1), out);
    assertThat(out).containsExactly(0);
    assertThatIllegalStateException()
        .isThrownBy(() -> statics.step(Range.of(1)))
        .withMessageContaining("needs an object");
    Grid overriding =
        new Grid() {
          @Override
          int weigh(int i) {
            return 0;
          }
        };
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new ResidencyTest_GridLauncher(device, overriding).step(Range.of(1)))
        .withMessageContaining("overrides weigh()");
    Grid harmless = new Grid() {};
    new ResidencyTest_GridLauncher(device, harmless).step(Range.of(2));
    assertThat(harmless.next).containsExactly(2, 6);
  }

  @Test
  void aConstantBufferMustFitAndMayNotBeWritten() {
    Device device = TestDevices.openCl();
    var grid = new Grid();
    var launcher = new ResidencyTest_GridLauncher(device, grid);
    grid.weights = grid.next;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.step(Range.of(2)))
        .withMessageContaining("constant buffer");
    grid.weights = new int[(int) (device.constantMemory() / 4 + 1)];
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.step(Range.of(2)))
        .withMessageContainingAll("" + 4L * grid.weights.length, "" + device.constantMemory());
  }
}
