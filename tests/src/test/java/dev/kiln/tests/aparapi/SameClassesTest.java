package dev.kiln.tests.aparapi;

import static dev.kiln.tests.aparapi.Runs.DEVICES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.tests.aparapi.Classes.Base;
import dev.kiln.tests.aparapi.Classes.Choices;
import dev.kiln.tests.aparapi.Classes.Counters;
import dev.kiln.tests.aparapi.Classes.Histogram;
import dev.kiln.tests.aparapi.Classes.Ids;
import dev.kiln.tests.aparapi.Classes.Median;
import dev.kiln.tests.aparapi.Classes.Passes;
import dev.kiln.tests.aparapi.Classes.Saxpy;
import dev.kiln.tests.aparapi.Classes.Sums;
import dev.kiln.tests.aparapi.Classes.Zeros;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each class gives under Kiln, on OpenCL and on JTP, what it gives under Aparapi. */
class SameClassesTest {
  private interface Launch<K> {
    void run(Device device, K kernel);
  }

  private static <K extends Base> int[] likeJava(
      Supplier<K> make, Range range, int passes, Launch<K> launch) {
    int[] expected = Runs.inJava(make.get(), range, passes).results();
    assertThat(expected).isNotEqualTo(make.get().results());
    for (Device device : DEVICES) {
      K kernel = make.get();
      launch.run(device, kernel);
      assertThat(kernel.results()).as("%s on %s", range, device).isEqualTo(expected);
    }
    return expected;
  }

  private static <K extends Base> void likeBothModes(
      Supplier<K> make, Range range, int passes, Launch<K> launch) {
    int[] expected = likeJava(make, range, passes, launch);
    assertThat(Runs.inOpenCl(make.get(), range, passes).results()).isEqualTo(expected);
  }

  private static String lastVariant(Device device) {
    return device.lastLaunch().orElseThrow().variant().orElseThrow();
  }

  @Test
  void aKernelThatNeverSeesItsGroupTakesAnyRangeAndLosesItsChecks() {
    Range prime = Range.of(1031);
    likeBothModes(
        () -> new Saxpy(1031), prime, 1, (d, k) -> new Classes_SaxpyLauncher(d, k).run(prime));
    assertThat(DEVICES)
        .map(SameClassesTest::lastVariant)
        .containsExactly("wide", "java", "watched");
  }

  @Test
  void objectsKeepTheChangesOfEveryPass() {
    Range range = Range.of(32).withGroup(8);
    likeJava(
        () -> new Classes.Bodies(32),
        range,
        3,
        (d, k) -> new Classes_BodiesLauncher(d, k).run(range, 3));
  }

  @Test
  void everyIdAndSizeInEveryRank() {
    for (Range range :
        List.of(
            Range.of(24).withGroup(4),
            Range.of(6, 4).withGroup(3, 2),
            Range.of(4, 2, 3).withGroup(2, 1, 3))) {
      likeJava(() -> new Ids(24), range, 1, (d, k) -> new Classes_IdsLauncher(d, k).run(range));
    }
  }

  @Test
  void withoutAGroupKilnChoosesAparapis() {
    // Aparapi's limit of 256 grows on hosts with many cores, and these sizes do not notice.
    for (Range range :
        List.of(Range.of(18), Range.of(1031 * 2), Range.of(6, 5), Range.of(3, 3, 2))) {
      Supplier<Ids> ids = () -> new Ids((int) range.count());
      likeJava(ids, range, 1, (d, k) -> new Classes_IdsLauncher(d, k).run(range));
    }
    var large = new Ids(640 * 48);
    new Classes_IdsLauncher(Device.jtp(), large).run(Range.of(640, 48));
    assertThat(List.of(large.out[4], large.out[10])).containsExactly(16, 16);
  }

  @Test
  void passesRunInOrder() {
    Range range = Range.of(50).withGroup(5);
    likeBothModes(
        () -> new Passes(50), range, 5, (d, k) -> new Classes_PassesLauncher(d, k).run(range, 5));
    likeJava(
        () -> new Passes(50),
        range,
        4,
        (d, k) -> {
          var launcher = new Classes_PassesLauncher(d, k);
          launcher.resident(() -> launcher.runAsync(range, 4).await());
        });
  }

  @Test
  void noPassesAndEmptyRangesDoNothing() {
    for (Device device : DEVICES) {
      var kernel = new Sums(2);
      var launcher = new Classes_SumsLauncher(device, kernel);
      launcher.run(Range.of(16), 0);
      launcher.runAsync(Range.of(16), 0).await();
      launcher.run(Range.of(16, 0), 2);
      assertThat(kernel.out).containsOnly(0);
      assertThatThrownBy(() -> launcher.run(Range.of(16), -1))
          .hasMessage("Sums.run cannot run -1 passes");
    }
  }

  @Test
  void localAndConstantMemoryAndBarriers() {
    Range range = Range.of(64).withGroup(8);
    Launch<Sums> launch = (d, k) -> new Classes_SumsLauncher(d, k).run(range, 2);
    likeBothModes(() -> new Sums(8), range, 2, launch);
    assertThat(lastVariant(Device.jtp())).isEqualTo("split");
  }

  @Test
  void withAThreadForEachItemJtpCallsRunItself() {
    Range range = Range.of(64).withGroup(8);
    System.setProperty("kiln.jtp.debug", "true");
    try {
      likeJava(() -> new Sums(8), range, 1, (d, k) -> new Classes_SumsLauncher(d, k).run(range));
      likeJava(Histogram::new, range, 1, (d, k) -> new Classes_HistogramLauncher(d, k).run(range));
      assertThat(lastVariant(Device.jtp())).isEqualTo("threads");
    } finally {
      System.clearProperty("kiln.jtp.debug");
    }
  }

  @Test
  void privateMemory() {
    Range range = Range.of(40).withGroup(4);
    likeBothModes(
        () -> new Median(40), range, 1, (d, k) -> new Classes_MedianLauncher(d, k).run(range));
    for (Device device : DEVICES) {
      var kernel = new Zeros(5000);
      new Classes_ZerosLauncher(device, kernel).run(Range.of(5000));
      assertThat(kernel.out).isEqualTo(IntStream.range(0, 5000).toArray());
    }
  }

  @Test
  void everyAtomicOperation() {
    Range range = Range.of(60).withGroup(4);
    Supplier<Counters> make = () -> new Counters(60);
    likeBothModes(make, range, 3, (d, k) -> new Classes_CountersLauncher(d, k).run(range, 3));
    likeJava(
        make, range, 2, (d, k) -> new Classes_CountersLauncher(d, k).runAsync(range, 2).await());
    likeBothModes(
        Histogram::new, range, 1, (d, k) -> new Classes_HistogramLauncher(d, k).run(range));
  }

  @Test
  void atomicsAreValuesAndDimensionsThatAreNeverAskedForStillCount() {
    for (Range range : List.of(Range.of(20).withGroup(2), Range.of(7, 3, 2).withGroup(1, 1, 1))) {
      likeJava(Choices::new, range, 2, (d, k) -> new Classes_ChoicesLauncher(d, k).run(range, 2));
    }
  }

  @Test
  void atomicsThatADeviceCannotHoldAreRefused() {
    var kernel = new Counters(4);
    var launcher = new Classes_CountersLauncher(DEVICES.get(0), kernel);
    kernel.own[2] = kernel.shared[0];
    assertThatThrownBy(() -> launcher.run(Range.of(4))).hasMessageContaining("field own[2] is an");
    kernel.own[2] = null;
    assertThatThrownBy(() -> launcher.run(Range.of(4)))
        .hasMessage("Counters.run: field own[2] is null");
  }

  @Test
  void aFaultHasJavasClassAndTheUsersLine() {
    for (Device device : DEVICES) {
      var saxpy = new Classes_SaxpyLauncher(device, new Saxpy(4));
      for (int passes : new int[] {1, 3}) {
        assertThatThrownBy(() -> saxpy.run(Range.of(5), passes))
            .isInstanceOf(ArrayIndexOutOfBoundsException.class)
            .hasMessageContainingAll("Index 4", "Saxpy.run at Classes.java:", "work-item 4");
        Event last = saxpy.runAsync(Range.of(5), passes);
        assertThatThrownBy(last::await).hasMessageContaining("Index 4");
      }
    }
  }

  @Test
  void aSubclassThatOverridesAparapisFunctionIsRefused() {
    var other =
        new Saxpy(4) {
          @Override
          protected int abs(int n) {
            return 0;
          }
        };
    assertThatThrownBy(() -> new Classes_SaxpyLauncher(Device.jtp(), other).run(Range.of(4)))
        .hasMessageContaining("overrides abs()");
  }
}
