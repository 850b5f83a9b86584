package dev.kiln.tests.check;

import static dev.kiln.tests.check.Reports.CHECK;
import static dev.kiln.tests.check.Reports.assertFinds;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Kept;
import dev.kiln.KilnException;
import dev.kiln.Mapping;
import dev.kiln.Range;
import dev.kiln.Region;
import dev.kiln.UserEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void oneThatNoItemReadsOrThatAnItemReplacesDoesNoHarm() {
    try (Kept kept = CHECK.keep(in, out)) {
      in[2] = 9;
      out[0] = 8;
      kernels.gather(TWO, from, in, out);
      assertThat(out).as("before the pull, as on a GPU").containsExactly(8, 0);
      kept.pull(out);
      kernels.gather(TWO, from, out, in);
      kept.view(in).upload(in);
    }
    assertThat(out).containsExactly(1, 2);
    assertThat(in).containsExactly(1, 2, 9);
  }

  @Test
  void theEndOfTheScopeMustNotDestroyOne() {
    Kept kept = CHECK.keep(out);
    kernels.gather(TWO, from, in, out);
    out[1] = 9;
    assertFinds(
        kept::close,
        "Host write never pushed: a copy from the device replaces element 1 of a kept int[2], where"
            + " the host has written 9 and the device holds 2.");
    assertThat(out).containsExactly(1, 2);
    assertThat(CHECK.kept(out)).isEmpty();
  }

  @Test
  void norMayAnyCopyReadOne(@TempDir Path folder) throws IOException {
    float[] values = new float[4];
    float[] host = new float[4];
    ByteBuffer pinned = CHECK.allocatePinned(16);
    Region all = Region.of(4);
    Region column = Region.of(1, 2).at(1, 0).inRowsOf(2);
    Region two = Region.of(1, 2);
    CommandQueue queue = CHECK.queue();
    CommandQueue foreign = Device.jtp().queue();
    var softly = new SoftAssertions();
    try (Kept kept = CHECK.keep(values);
        DeviceArray<float[]> near = CHECK.upload(host);
        DeviceArray<float[]> far = Device.jtp().upload(host);
        Image2D image = CHECK.newImage(Image2D.Format.GRAY_FLOAT, 2, 2);
        FileChannel file = FileChannel.open(folder.resolve("values"), CREATE, WRITE)) {
      DeviceArray<float[]> view = kept.view(values);
      Map<String, ThrowingCallable> reads = new LinkedHashMap<>();
      reads.put("new array", view::download);
      reads.put("array", () -> view.download(host));
      reads.put("slice", () -> view.slice(2, 2).download());
      reads.put("region", () -> view.download(all, host, all));
      reads.put("region with gaps", () -> view.download(column, host, two));
      reads.put("own array", () -> view.download(Region.of(1).at(3), values, Region.of(1)));
      reads.put("heap buffer", () -> view.download(FloatBuffer.allocate(4)));
      reads.put("direct buffer", () -> view.download(pinned));
      reads.put("file", () -> view.download(file, 0, ByteOrder.BIG_ENDIAN));
      reads.put("async array", () -> queue.downloadAsync(view, host).await());
      reads.put("async buffer", () -> queue.downloadAsync(view, pinned).await());
      reads.put("mapping", () -> view.map(Mapping.Access.READ).close());
      reads.put("writable mapping", () -> view.map(Mapping.Access.READ_WRITE).close());
      reads.put("device array", () -> queue.copyAsync(view, near).await());
      reads.put("device region", () -> queue.copyAsync(view, column, near, two).await());
      reads.put("image", () -> queue.copyAsync(view, image).await());
      reads.put("other device", () -> foreign.copyAsync(view, far).await());
      reads.put("its region", () -> foreign.copyAsync(view, all, far, all).await());
      reads.forEach(
          (name, read) -> {
            values[3]++;
            softly
                .assertThatCode(read)
                .as(name)
                .isInstanceOf(KilnException.class)
                .hasMessageContainingAll("never pushed", "reads element 3 of a kept float[4]");
            kept.push(values);
            softly.assertThatCode(read).as(name + ", pushed").doesNotThrowAnyException();
            kept.push(values);
          });
    }
    softly.assertAll();
  }

  @Test
  void aCopyMayReadTheElementsAroundOne() {
    try (Kept kept = CHECK.keep(in)) {
      in[1] = 9;
      DeviceArray<int[]> view = kept.view(in);
      assertThat(view.slice(2, 1).download()).containsExactly(3);
      view.download(Region.of(1, 2).inRowsOf(2), out, Region.of(1, 2));
      assertThat(out).containsExactly(1, 3);
      try (Mapping mapping = view.slice(1, 1).map(Mapping.Access.WRITE)) {
        mapping.bytes().putInt(0, 7);
      }
      assertThat(view.download()).containsExactly(1, 7, 3);
    }
  }

  @Test
  void aFindingAtTheEndCostsNoOtherRowItsResults() {
    int[][] rows = {{1}, {2}, {3}};
    Kept kept = CHECK.keep((Object) rows);
    kept.view(rows[0]).fill(4);
    kept.view(rows[2]).fill(5);
    rows[0][0] = 9;
    assertFinds(kept::close, "Host write never pushed: a copy from the device replaces element 0");
    assertThat(rows).isDeepEqualTo(new int[][] {{4}, {2}, {5}});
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
      assertFinds(
          () -> kernels.cube(TWO, grid),
          "Host write never pushed: a copy on the device reads element 1 of a kept int[3]");
      row.push(in);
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
