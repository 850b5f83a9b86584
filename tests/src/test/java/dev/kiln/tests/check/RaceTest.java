package dev.kiln.tests.check;

import static dev.kiln.tests.check.Reports.CHECK;
import static dev.kiln.tests.check.Reports.assertFinds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.runtime.device.Devices;
import dev.kiln.tests.check.Planted.Cell;
import dev.kiln.tests.check.Planted.Colour;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kernel runs once with a planted mistake, and once without. */
class RaceTest {
  private static final Range TWO = Range.of(2);
  private static final Range SIXTEEN = Range.of(16);

  private final PlantedLauncher kernels = new PlantedLauncher(CHECK);

  @Test
  void itRunsOnlyWhereItIsNamed() {
    assertThat(Device.all()).doesNotContain(CHECK);
    assertThat(Device.select(" Check ")).isSameAs(CHECK);
    assertThatThrownBy(() -> Device.select("race checker")).isInstanceOf(KilnException.class);
    System.setProperty("kiln.device", "check");
    try {
      assertThat(new Devices().best().name()).isEqualTo("Race checker");
    } finally {
      System.clearProperty("kiln.device");
    }
  }

  @Test
  void twoWritesRaceEvenIfTheyAgree() {
    int[] out = new int[4];
    assertFinds(
        () -> kernels.scatter(Range.of(3).withOffset(1), new int[] {0, 2, 1, 2}, out),
        "Race on out[2]: work-item 1 writes it at @scatter-write from @scatter-call, and work-item"
            + " 3 writes it at @scatter-write from @scatter-call. Nothing orders the two (in kernel"
            + " Planted.scatter at @scatter-write, work-item 3)");
    kernels.scatter(TWO, new int[] {3, 1}, out);
    assertThat(out).containsExactly(0, 7, 0, 7);
  }

  @Test
  void oneArrayUnderTwoNamesIsOneMemory() {
    int[] x = {5, 6};
    assertFinds(
        () -> kernels.gather(TWO, new int[] {1, 1}, x, x),
        "Race on out[1]: work-item 0 reads it as in[1] at @gather-read, and work-item 1 writes it at"
            + " @gather-write.");
    kernels.gather(TWO, new int[] {0, 1}, x, x);
    kernels.gather(TWO, new int[] {1, 1}, x.clone(), x);
    assertThat(x).containsExactly(6, 6);
  }

  @Test
  void aFieldAndAnArgumentCanBeOneMemory() {
    var fields = new Planted.Fields();
    assertFinds(
        () -> new Planted_FieldsLauncher(CHECK, fields).reverse(TWO, fields.shown),
        "Race on shown[1]: work-item 0 writes it as out[1] at @fields-update, and work-item 1 reads");
  }

  @Test
  void slicesRaceOnlyWhereTheyOverlap() {
    try (DeviceArray<int[]> from = CHECK.upload(new int[] {0, 1});
        DeviceArray<int[]> x = CHECK.upload(new int[] {1, 2, 3, 4})) {
      kernels.gatherAsync(TWO, from, x.slice(0, 2), x.slice(2, 2)).await();
      assertThat(x.download()).containsExactly(1, 2, 1, 2);
      Event racing = kernels.gatherAsync(TWO, from, x.slice(1, 2), x.slice(2, 2));
      assertFinds(
          racing::await, "Race on in[1]: work-item 0 writes it as out[0] at @gather-write,");
    }
  }

  @Test
  void atomicsRaceOnlyWithPlainAccesses() {
    int[] total = {0};
    kernels.count(SIXTEEN, -1, -1, total, new int[1]);
    assertThat(total).containsExactly(16);
    assertFinds(
        () -> kernels.count(SIXTEEN, 15, -1, total, new int[1]),
        "Race on total[0]: work-item 0 updates it atomically at @count-atomic, and work-item 15"
            + " reads it at @count-read.");
    assertFinds(
        () -> kernels.count(SIXTEEN, -1, 0, total, new int[1]),
        "Race on total[0]: work-item 0 writes it at @count-write, and work-item 1 updates it"
            + " atomically at @count-atomic.");
  }

  @Test
  void aMissedBarrierIsARace() {
    int[] out = new int[16];
    assertFinds(
        () -> kernels.swap(SIXTEEN, 0, 7, out),
        "Race on tile[4]: work-item 3 reads it at @swap-read, and work-item 4 writes it at"
            + " @swap-write. They are in one group, but no barrier comes between the two (");
    kernels.swap(SIXTEEN, Planted.GROUP_BARRIER, 7, out);
    assertThat(out).startsWith(7, 6).endsWith(9, 8);
  }

  @Test
  void aSubgroupsBarrierOrdersOnlyItsLanes() {
    int[] out = new int[16];
    kernels.swap(SIXTEEN, Planted.SUBGROUP_BARRIER, 3, out);
    assertThat(out).startsWith(3, 2).endsWith(13, 12);
    assertFinds(
        () -> kernels.swap(SIXTEEN, Planted.SUBGROUP_BARRIER, 4, out),
        "Race on tile[4]: work-item 4 writes it at @swap-write, and work-item 0 reads it at"
            + " @swap-read. They are in one group, but no barrier comes between the two: a"
            + " subgroup's barrier orders only its own lanes");
  }

  @Test
  void aSubgroupsBarrierDoesNotServeOneThatSkipsIt() {
    int[] out = new int[16];
    kernels.swapInSome(SIXTEEN, 2, out);
    assertThat(out).startsWith(1, 0).endsWith(15, 14);
    assertThatThrownBy(() -> kernels.swapInSome(SIXTEEN, 1, out))
        .hasMessageContaining("Race on tile[5]");
  }

  @ParameterizedTest
  @ValueSource(ints = {Planted.SHUFFLE, Planted.VOTE, Planted.GROUP_SUM})
  void exchangesOrderNoMemory(int between) {
    int[] out = new int[16];
    int[] wanted = new int[16];
    kernels.swap(SIXTEEN, between, 0, out);
    new PlantedLauncher(Device.jtp()).swap(SIXTEEN, between, 0, wanted);
    assertThat(out).isEqualTo(wanted);
    assertFinds(
        () -> kernels.swap(SIXTEEN, between, 1, out),
        "Race on tile[1]: work-item 1 writes it at @swap-write, and work-item 0 reads it");
  }

  @Test
  void aBarrierOrdersGlobalMemoryOnlyInItsGroup() {
    int[] out = new int[16];
    kernels.acrossGroups(SIXTEEN, 3, new int[16], out);
    assertThat(out).endsWith(13, 12);
    assertFinds(
        () -> kernels.acrossGroups(SIXTEEN, 9, new int[16], out),
        "Race on x[8]: work-item 1 reads it at @across-read, and work-item 8 writes it at"
            + " @across-write. They are in different groups");
  }

  @Test
  void localMemoryStartsAsZerosInEachGroup() {
    float[] out = new float[8];
    kernels.corner(Range.of(4, 2), 1, out);
    assertThat(out).containsOnly(5);
    kernels.corner(Range.of(4, 2), 0, out);
    assertThat(out).contains(0);
  }

  @Test
  void anAtomicReadsTheOldValue() {
    int[] out = new int[8];
    kernels.tally(Range.of(8).withGroup(4), 1, true, out);
    assertThat(out).containsOnly(100);
    assertThatThrownBy(() -> kernels.tally(Range.of(6).withGroup(3), 1, true, out))
        .isInstanceOf(ArithmeticException.class);
  }

  @Test
  void eachLaneOfAVectorCounts() {
    float[] out = new float[8];
    kernels.vectors(TWO, 4, out);
    assertThat(out).containsExactly(0, 0, 0, 0, 1, 1, 1, 1);
    assertFinds(
        () -> kernels.vectors(TWO, 3, out),
        "Race on out[3]: work-item 0 writes it at @vectors-write, and work-item 1 writes it");
  }

  @Test
  void aRowCanBeReachedTwice() {
    int[] row = {1, 2};
    int[][][] grid = {{{}, {3, 4, 5}}, {{6}, {7}, row}};
    kernels.cube(TWO, grid);
    assertThat(row).containsExactly(1, 3);
    int[][][] shared = {{{}}, {{0}, row}, {row}};
    assertThatThrownBy(() -> kernels.cube(TWO.withOffset(1), shared))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("grid has the same one twice");
  }

  @Test
  void recordsAndEnumsAreElements() {
    Cell[] cells = {new Cell((byte) -2, Colour.RED, 3), new Cell((byte) 2, Colour.BLUE, 5)};
    Colour[] colours = new Colour[2];
    kernels.age(TWO, 0, cells, colours);
    assertThat(cells[0]).isEqualTo(new Cell((byte) -1, Colour.BLUE, 1.5));
    assertThat(colours).containsExactly(Colour.RED, Colour.BLUE);
    assertFinds(
        () -> kernels.age(TWO, 1, cells, colours),
        "Race on cells[0]: work-item 0 writes it at @age-write, and work-item 1 reads it at @age-read");
    assertFinds(() -> kernels.paint(TWO, 0, colours), "Race on colours[0]: work-item 0 writes it");
  }

  @Test
  void aReductionIsWatchedToo() {
    assertThat(kernels.drain(Range.of(3), 3, new int[] {1, 2, 4})).isEqualTo(7);
    assertFinds(
        () -> kernels.drain(Range.of(3), 1, new int[] {1, 2, 4}),
        "Race on x[0]: work-item 0 writes it at @drain-write, and work-item 2 reads it at @drain-read");
  }

  @Test
  void twoItemsMustNotWriteOnePixel() {
    try (Image2D image = CHECK.newImage(Image2D.Format.GRAY_FLOAT, 3, 2)) {
      kernels.draw(Range.of(3, 2), 1, image);
      float[] pixels = new float[6];
      image.download(pixels);
      assertThat(pixels).containsExactly(0, 1, 2, 0, 1, 2);
      assertFinds(
          () -> kernels.draw(Range.of(2, 2).withOffset(1, 0), 0, image),
          "Race on out(1, 0): work-item (1, 0) writes it at @draw-write, and work-item (1, 1)");
    }
  }

  @Test
  void anAparapiClassIsWatched() {
    var legacy = new Planted.Legacy();
    var launcher = new Planted_LegacyLauncher(CHECK, legacy);
    assertFinds(
        () -> launcher.run(Range.of(8).withGroup(4)),
        "Race on tile[2]: work-item 1 reads it at @legacy-read, and work-item 2 writes it at"
            + " @legacy-write.");
    legacy.waits = true;
    launcher.run(Range.of(8).withGroup(4));
    assertThat(legacy.out).containsExactly(3, 2, 1, 0, 7, 6, 5, 4);
  }

  @Test
  void handWrittenCodeIsCheckedThroughItsTwin() {
    var twins = new Planted_TwinsLauncher(CHECK);
    int[] out = new int[2];
    assertFinds(
        () -> twins.last(TWO, 0, out), "Race on out[0]: work-item 0 writes it at @last-write");
    assertFinds(
        () -> twins.early(TWO.withGroup(2), 1, out),
        "Missed barrier: work-item 0 waits at @early-barrier, but work-item 1 of its group has ended");
    twins.early(TWO.withGroup(2), -1, out);
    assertThat(CHECK.lastLaunch().flatMap(Event::variant)).hasValue("watched");
    twins.parsed(TWO, out);
    assertThat(CHECK.lastLaunch().flatMap(Event::variant)).hasValue("java");
    assertThat(out).containsExactly(11, 11);
  }
}
