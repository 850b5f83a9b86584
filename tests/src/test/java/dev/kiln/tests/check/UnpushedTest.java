package dev.kiln.tests.check;

import static dev.kiln.tests.check.Reports.CHECK;
import static dev.kiln.tests.check.Reports.assertFinds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.Range;
import dev.kiln.UserEvent;
import org.junit.jupiter.api.Test;

/** Host writes to kept arrays. */
@SuppressWarnings("try")
class UnpushedTest {
  private static final Range TWO = Range.of(2);

  private final PlantedLauncher kernels = new PlantedLauncher(CHECK);
  private final int[] from = {0, 1};
  private final int[] in = {1, 2, 3};
  private final int[] out = new int[2];

  @Test
  void aKernelMustNotReadOneUntilItIsPushed() {
    try (Kept kept = CHECK.keep(in)) {
      in[1] = 9;
      assertFinds(
          () -> kernels.gather(TWO, from, in, out),
          "Host write never pushed: work-item 1 reads in[1] at @gather-read, but the host has"
              + " written 9 and the device holds 2. Call push");
      kept.push(in);
      kernels.gather(TWO, from, in, out);
    }
    assertThat(out).containsExactly(1, 9);
  }

  @Test
  void oneThatNoItemReadsOrThatAnItemReplacesDoesNotStopTheLaunch() {
    try (Kept kept = CHECK.keep(in, out)) {
      in[2] = 9;
      out[0] = 8;
      kernels.gather(TWO, from, in, out);
      assertThat(out).as("before the pull, as on a GPU").containsExactly(8, 0);
      assertThat(kept.view(out).download()).containsExactly(1, 2);
      kept.push(in);
      kept.push(out);
    }
  }

  @Test
  void aDeviceOnlyBufferIsKeptToo() {
    var fields = new Planted.Fields();
    var launcher = new Planted_FieldsLauncher(CHECK, fields);
    launcher.reverse(TWO, out);
    fields.shown[0] = 10;
    launcher.reverse(TWO, out);
    assertThat(out).containsExactly(2, 11);
    fields.hidden[0] = 5;
    assertFinds(
        () -> launcher.reverse(TWO, out), "Host write never pushed: work-item 0 reads hidden[0]");
  }

  @Test
  void aKeptRowIsWatchedInItsArray() {
    int[][][] grid = {{in}, {out}};
    try (Kept whole = CHECK.keep((Object) grid)) {
      out[1] = 9;
      assertFinds(
          () -> kernels.cube(TWO, grid),
          "Host write never pushed: work-item 1 reads grid[1][0][1]");
      whole.push(grid);
    }
    try (Kept row = CHECK.keep(in)) {
      in[1] = 7;
      kernels.cube(TWO, grid);
      assertFinds(() -> row.pull(in), "Host write never pushed: the host wrote 7 to element 1");
    }
  }

  @Test
  void aWriteAfterTheCallDoesNotConcernAHeldLaunch() {
    try (Kept kept = CHECK.keep(from, in);
        DeviceArray<int[]> result = CHECK.upload(out);
        UserEvent gate = CHECK.newUserEvent()) {
      Event held = kernels.gatherAsync(TWO, kept.view(from), kept.view(in), result, gate);
      in[0] = 9;
      gate.complete();
      held.await();
      assertThat(result.download()).containsExactly(1, 2);
    }
  }
}
