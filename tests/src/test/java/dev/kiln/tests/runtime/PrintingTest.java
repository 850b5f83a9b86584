package dev.kiln.tests.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.Reduce;
import dev.kiln.UserEvent;
import dev.kiln.WorkItem;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.text.DecimalFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IllegalFormatConversionException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PrintingTest {
  private final PrintStream realOut = System.out;
  private final PrintStream realErr = System.err;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  record Sample(int index, float value) {}

  @Kernel
  static void everyForm(@Index int i, float[] x) {
    System.out.print(i);
    System.out.print(' ');
    System.out.println(x[i]);
    if (i % 3 == 0) {
      System.out.printf("x[%d] = %8.3f %s %b%n", i, x[i], new Sample(i, x[i]), i > 5);
      System.err.format(Locale.GERMANY, "%,.1f%n", x[i] * 1e6).println((long) i << 40);
    }
    var row = new StringBuilder("row");
    for (int k = 0; k < i % 5; k++) {
      row.append(' ').append(x[i] * k);
    }
    System.out.println(row);
    System.out.println(new char[] {'o', (char) ('a' + i % 26)});
    System.out.println();
    x[i]++;
  }

  @Kernel
  static void cells(@Index int x, @Index int y) {
    System.out.println(x + "," + y);
  }

  @Kernel
  static void phases(WorkItem item, boolean waits) {
    System.out.println(item.globalId(0) + "," + item.globalId(1));
    if (waits) {
      item.barrier();
      System.out.println("after");
    }
  }

  @Kernel
  static void inGroups(WorkItem item) {
    System.out.println(item.globalId(0) + "," + item.globalId(1));
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static int rows(@Index int i, int[][] rows) {
    System.out.println(Arrays.toString(rows[i]));
    return rows[i].length;
  }

  @Kernel
  static void quotients(@Index int i, int[] x) {
    System.out.println("before " + x[i]);
    x[i] = 100 / x[i];
    System.out.println("after " + x[i]);
  }

  @Kernel
  static void recovers(@Index int i, int[] x) {
    try {
      System.out.println(x[i]);
    } catch (ArrayIndexOutOfBoundsException e) {
      System.out.println(e.getMessage());
    } catch (NullPointerException e) {
      System.out.println("no array");
    } finally {
      System.out.println("done " + i);
    }
  }

  @Kernel
  @SuppressWarnings("FormatString") // A bad format is the subject.
  static void formats(@Index int i) {
    System.out.printf(i < 2 ? "%s%n" : "%d%n", i * 0.5);
  }

  @Kernel
  @SuppressWarnings("FormatString") // A bad format is the subject.
  static void formatsAtLast(@Index int i, int bad) {
    System.out.printf(i == bad ? "%d%n" : "%s%n", i * 0.5);
  }

  @Kernel
  static void positive(@Index int i, int[] x, long steps) {
    if (x[i] <= 0) {
      throw new IllegalStateException(x[i] + " after " + steps);
    }
  }

  @Kernel
  static void many(@Index int i, long step) {
    System.out.println(i * step);
  }

  @Kernel
  static void cuts(@Index int i, int steps, int bad) {
    var text = new StringBuilder("ab");
    for (int k = 0; k < steps; k++) {
      text.append(k);
    }
    text.deleteCharAt(i == bad ? -1 : 1);
  }

  static final class Ticket {
    int next;

    @Override
    public String toString() {
      return "#" + next++;
    }
  }

  static final class Loud extends RuntimeException {
    private static final long serialVersionUID = 1;

    Loud(int code) {
      System.out.println("made " + code);
    }
  }

  private static String share(int parts) {
    System.out.print("[" + parts + "]");
    return "each gets " + 12 / parts;
  }

  @Kernel
  static void sideEffects(@Index int i) {
    var ticket = new Ticket();
    System.out.println(ticket);
    try {
      System.out.println(share(i) + share(i + 1) + ticket);
      System.out.println("abc".substring(i));
      throw new Loud(i);
    } catch (ArithmeticException | IndexOutOfBoundsException e) {
      System.out.println(e);
    } catch (Loud e) {
      System.out.printf("%d%n", ticket.next);
    }
  }

  static final class Body {
    final String name;
    float x;

    Body(String name) {
      this.name = name;
    }

    @Override
    public String toString() {
      return name + " at " + x;
    }
  }

  private static final DecimalFormat TENTHS = new DecimalFormat("0.0");

  @Kernel
  static void move(@Index int i, String title, List<Body> bodies) {
    Body body = bodies.get(i);
    System.out.println(title.toUpperCase(Locale.ROOT) + body + body.getClass().getSimpleName());
    body.x += i + 1;
    System.out.println(body + " " + TENTHS.format(body.x / 3));
    if (body.x > 2) {
      throw new IllegalStateException(title + body);
    }
  }

  static final class Gauge {
    final int[] shown = {1};
    final int[] hidden = {1};
    int scale = 2;

    @Override
    public String toString() {
      return shown[0] + " x " + scale;
    }
  }

  @Kernel
  static void raise(@Index int i, int[] x) {
    x[i]++;
  }

  @Kernel
  static void show(@Index int i, Gauge gauge) {
    System.out.println(gauge);
  }

  @Kernel
  static void guard(@Index int i, int most, Gauge gauge) {
    if (i > most) {
      throw new IllegalStateException("bad " + gauge);
    }
  }

  @Test
  void anObjectNeverShowsTheOldElementsOfAKeptArray() {
    Device device = TestDevices.STAGED;
    var launcher = new PrintingTestLauncher(device);
    var gauge = new Gauge();
    Range one = Range.of(1);
    try (Kept kept = device.keep(gauge.shown, gauge.hidden)) {
      launcher.raise(one, gauge.hidden);
      launcher.show(one, gauge);
      launcher.raise(one, gauge.shown);
      launcher.guard(one, 0, gauge);
      assertThatThrownBy(() -> launcher.show(one, gauge))
          .isInstanceOf(KilnException.class)
          .hasMessageContaining("at PrintingTest.java")
          .hasMessageContaining("kept int[]");
      assertThatThrownBy(() -> launcher.guard(one, -1, gauge))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("kept int[]");
      kept.pull(gauge.shown);
      launcher.show(one, gauge);
    }
    assertThat(lines()).containsExactly("1 x 2", "2 x 2");
  }

  @Test
  void aChangeAfterAnAsynchronousLaunchIsNotPassedOffAsTheKernelsView() {
    Device device = Device.select("check");
    var launcher = new PrintingTestLauncher(device);
    var gauge = new Gauge();
    Event printing = launcher.showAsync(Range.of(1), gauge);
    assertThat(lines()).containsExactly("1 x 2");
    printing.await();

    UserEvent gate = device.newUserEvent();
    Event held = launcher.showAsync(Range.of(1), gauge, gate);
    Event faulty = launcher.guardAsync(Range.of(1), -1, gauge);
    try (Recording recording =
        device.queue().record(() -> launcher.showAsync(Range.of(1), gauge))) {
      gauge.scale = 99;
      gauge.shown[0] = 5;
      gate.complete();
      held.await();
      recording.run();
    }
    assertThat(lines()).containsExactly("1 x 2", "1 x 2");
    assertThatThrownBy(faulty::await).hasMessageStartingWith("bad 1 x 2");
    gauge.shown[0] = 1;
    assertThatThrownBy(() -> launcher.guard(Range.of(1), -1, gauge))
        .hasMessageStartingWith("bad 1 x 99")
        .hasMessageEndingWith("work-item 0)");
  }

  record Panel(List<Gauge> gauges, StringBuilder title) {}

  @Kernel
  static void guardPanel(@Index int i, Panel panel) {
    if (i == 0) {
      throw new IllegalStateException("bad " + panel);
    }
  }

  @Test
  void whatAnObjectRefersToIsShownAsItWasOrNotAtAll() {
    var launcher = new PrintingTestLauncher(Device.select("check"));
    var panel = new Panel(new ArrayList<>(List.of(new Gauge())), new StringBuilder("a"));
    Event first = launcher.guardPanelAsync(Range.of(1), panel);
    panel.gauges().get(0).scale++;
    panel.gauges().add(new Gauge());
    assertThatThrownBy(first::await).hasMessageStartingWith("bad Panel[gauges=[1 x 2], title=a]");

    Event second = launcher.guardPanelAsync(Range.of(1), panel);
    panel.title().append("b");
    assertThatThrownBy(second::await)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("cannot show a java.lang.StringBuilder as it was");
  }

  @Test
  void jtpRefusesToPrintAnObjectThatChangedWhileItsLaunchWasHeld() {
    var gauge = new Gauge();
    UserEvent gate = Device.jtp().newUserEvent();
    Event held = new PrintingTestLauncher(Device.jtp()).showAsync(Range.of(1), gauge, gate);
    gauge.scale++;
    gate.complete();
    assertThatThrownBy(held::await).hasMessageContaining("changed while its launch was held");
    assertThat(lines()).isEmpty();
  }

  static final class Alarm extends RuntimeException {
    private static final long serialVersionUID = 1;
    static final int[] LEVEL = {1};
    final transient Gauge gauge;

    Alarm(Gauge gauge) {
      super(gauge + " at level " + LEVEL[0]);
      this.gauge = gauge;
    }
  }

  @Kernel
  static void alarm(@Index int i, Gauge gauge) {
    gauge.scale = 7;
    throw new Alarm(gauge);
  }

  @Test
  void anExceptionHoldsTheHostsOwnObjectAndNoOldElementsOfAStaticArray() {
    Device device = TestDevices.STAGED;
    var launcher = new PrintingTestLauncher(device);
    var gauge = new Gauge();
    assertThatThrownBy(() -> launcher.alarm(Range.of(1), gauge))
        .hasMessage("1 x 7 at level 1")
        .isInstanceOfSatisfying(Alarm.class, thrown -> assertThat(thrown.gauge).isSameAs(gauge));
    try (Kept unused = device.keep(Alarm.LEVEL)) {
      launcher.raise(Range.of(1), Alarm.LEVEL);
      assertThatThrownBy(() -> launcher.alarm(Range.of(1), gauge))
          .hasMessageContaining("kept int[]");
    }
  }

  static List<Device> devices() {
    return List.of(TestDevices.openCl(), Device.jtp(), Device.select("check"));
  }

  @BeforeEach
  void capture() {
    System.setOut(new PrintStream(printed, true, UTF_8));
    System.setErr(System.out);
  }

  @AfterEach
  void restore() {
    System.setOut(realOut);
    System.setErr(realErr);
  }

  private List<String> lines() {
    List<String> lines = printed.toString(UTF_8).lines().toList();
    printed.reset();
    return lines;
  }

  @ParameterizedTest
  @MethodSource("devices")
  void printsWhatALoopPrints(Device device) {
    float[] x = new float[700];
    IntStream.range(0, x.length).forEach(i -> x[i] = i / 7f);
    float[] plain = x.clone();
    IntStream.range(0, x.length).forEach(i -> everyForm(i, plain));
    List<String> wanted = lines();

    new PrintingTestLauncher(device).everyForm(Range.of(x.length), x);
    assertThat(lines()).isEqualTo(wanted);
    assertThat(x).isEqualTo(plain);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void whatMakesTheTextChangesPrintsAndThrowsAsInJava(Device device) {
    IntStream.range(0, 6).forEach(PrintingTest::sideEffects);
    List<String> wanted = lines();

    new PrintingTestLauncher(device).sideEffects(Range.of(6));
    assertThat(lines()).isEqualTo(wanted);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theFirstIndexChangesFastestWhateverTheGroups(Device device) {
    var launcher = new PrintingTestLauncher(device);
    IntStream.range(0, 32).forEach(n -> cells(n % 8, n / 8));
    List<String> wanted = lines();
    Range range = Range.of(8, 4).withGroup(2, 2);

    launcher.cells(range);
    assertThat(lines()).isEqualTo(wanted);
    launcher.inGroups(range);
    assertThat(lines()).isEqualTo(wanted);
    launcher.phases(range, true);
    assertThat(lines())
        .isEqualTo(wanted.stream().flatMap(cell -> List.of(cell, "after").stream()).toList());
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aReductionPrintsArraysOfAnyLength(Device device) {
    int[][] rows = {{}, IntStream.range(0, 900).toArray(), {-1}};
    assertThat(new PrintingTestLauncher(device).rows(Range.of(3), rows)).isEqualTo(901);
    assertThat(lines()).isEqualTo(Arrays.stream(rows).map(Arrays::toString).toList());
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theLinesUpToAFaultComeOut(Device device) {
    var launcher = new PrintingTestLauncher(device);
    assertThatThrownBy(() -> launcher.quotients(Range.of(3), new int[] {5, 0, 2}))
        .isInstanceOf(ArithmeticException.class);
    assertThat(lines()).containsExactly("before 5", "after 20", "before 0");

    assertThatThrownBy(() -> launcher.formats(Range.of(4)))
        .isInstanceOf(IllegalFormatConversionException.class);
    assertThat(lines()).containsExactly("0.0", "0.5");
  }

  @ParameterizedTest
  @MethodSource("devices")
  @SuppressWarnings("NullAway") // A device has an empty array in place of null.
  void aCatchTellsANullArrayFromAnEmptyOne(Device device) {
    var launcher = new PrintingTestLauncher(device);
    launcher.recovers(Range.of(1), new int[0]);
    launcher.recovers(Range.of(1), null);
    assertThat(lines())
        .containsExactly("Index 0 out of bounds for length 0", "done 0", "no array", "done 0");
  }

  @ParameterizedTest
  @MethodSource("devices")
  void asynchronousLaunchesPrintInTheirOrderAndAFaultSpoilsNoOther(Device device) {
    var launcher = new PrintingTestLauncher(device);
    try (DeviceArray<int[]> x = device.upload(new int[] {0})) {
      UserEvent gate = device.newUserEvent();
      Event faulty = launcher.quotientsAsync(Range.of(1), x, gate);
      launcher.manyAsync(Range.of(2), 10);
      Event last = launcher.manyAsync(Range.of(2), 20);
      assertThat(lines()).isEmpty();
      gate.complete();
      last.await();
      assertThat(lines()).containsExactly("before 0", "0", "10", "0", "20");
      assertThatThrownBy(faulty::await).isInstanceOf(ArithmeticException.class);
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void theHostsObjectsShowAsTheKernelHasChangedThem(Device device) {
    Supplier<List<Body>> bodies = () -> List.of(new Body("a"), new Body("b"), new Body("c"));
    List<Body> plain = bodies.get();
    Throwable wanted =
        catchThrowable(() -> IntStream.range(0, 3).forEach(i -> move(i, "step ", plain)));
    List<String> lines = lines();

    assertThatThrownBy(
            () -> new PrintingTestLauncher(device).move(Range.of(3), "step ", bodies.get()))
        .hasMessageStartingWith(wanted.getMessage());
    assertThat(lines()).isEqualTo(lines);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aRecordingPrintsAndThrowsAtEachRun(Device device) {
    var launcher = new PrintingTestLauncher(device);
    try (DeviceArray<int[]> x = device.upload(new int[] {200});
        Recording step =
            device
                .queue()
                .record(
                    () -> {
                      launcher.manyAsync(Range.of(2), 7);
                      launcher.quotientsAsync(Range.of(1), x);
                      launcher.positiveAsync(Range.of(1), x, 1L << 40);
                    })) {
      assertThat(lines()).isEmpty();
      assertThatThrownBy(() -> step.runAsync().await())
          .hasMessageStartingWith("0 after " + (1L << 40));
      assertThat(lines()).containsExactly("0", "7", "before 200", "after 0");
      x.upload(new int[] {5});
      step.runAsync();
      step.runAsync().await();
      assertThat(lines())
          .containsExactly("0", "7", "before 5", "after 20", "0", "7", "before 20", "after 5");
    }
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aLoopInPlacePrintsAndThrows(Device device) {
    String label = "item " + device.name().length() + ":";
    device.range(0, 3000).forEach(i -> System.out.println(label + i));
    assertThat(lines()).isEqualTo(IntStream.range(0, 3000).mapToObj(i -> label + i).toList());

    assertThatThrownBy(
            () ->
                device
                    .range(0, 9)
                    .forEach(
                        i -> {
                          if (i == 7) {
                            throw new IllegalStateException(label + i);
                          }
                        }))
        .hasMessageStartingWith(label + 7);
  }

  @Test
  void pastTheLimitItSaysHowManyPrintsItDropped() {
    Device device = TestDevices.openClWith(Map.of());
    System.setProperty("kiln.print.mebibytes", "1");
    try {
      new PrintingTestLauncher(device).many(Range.of(100_000), 1);
    } finally {
      System.clearProperty("kiln.print.mebibytes");
    }
    List<String> lines = lines();
    List<Long> kept = lines.subList(0, lines.size() - 1).stream().map(Long::valueOf).toList();
    assertThat(kept).hasSizeGreaterThan(37_000).isSorted();
    assertThat(lines.get(kept.size()))
        .startsWith("Kiln dropped " + (100_000 - kept.size()) + " prints of PrintingTest.many");
  }

  @Test
  void pastTheLimitsItDropsNothingThatMayThrow() {
    var launcher = new PrintingTestLauncher(TestDevices.openClWith(Map.of()));
    System.setProperty("kiln.print.mebibytes", "1");
    try {
      launcher.cuts(Range.of(1000), 1, -1);
    } finally {
      System.clearProperty("kiln.print.mebibytes");
    }
    assertThatThrownBy(() -> launcher.cuts(Range.of(100_000), 1, -1))
        .isInstanceOf(KilnException.class)
        .hasMessageContaining("raise kiln.print.mebibytes");
    assertThatThrownBy(() -> launcher.cuts(Range.of(1), 2000, 0))
        .isInstanceOf(KilnException.class)
        .hasMessageContaining("more values than a device sends");
    assertThatThrownBy(() -> launcher.formatsAtLast(Range.of(100_000), 99_999))
        .isInstanceOfAny(KilnException.class, IllegalFormatConversionException.class);
  }
}
