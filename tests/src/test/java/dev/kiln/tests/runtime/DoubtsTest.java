package dev.kiln.tests.runtime;

import static dev.kiln.tests.runtime.Meetings.assertMeet;
import static dev.kiln.tests.runtime.Meetings.ranAsJava;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.math.Float4;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reads of a written array that nothing proves to be apart from the other items' stores. */
class DoubtsTest {
  private static final int N = 1 << 12;
  private static final int[] BEFORE = IntStream.range(0, N).map(i -> Math.max(0, i - 1)).toArray();
  private static final List<String> FORMS =
      List.of("depth", "lit", "seen", "late", "windows", "fenwick", "level");

  /** Each array has a dependence of its own form, and a launch runs one of them. */
  @Kernel
  static void depend(
      @Index int i,
      int form,
      int[] up,
      int[] out,
      int[] depth,
      int[] lit,
      int[] seen,
      int[] late,
      int[] windows,
      int[] fenwick,
      int[] level) {
    if (form == 0) {
      depth[i] = Math.max(depth[i], depth[up[i]] + 1);
    } else if (form == 1) {
      if (lit[up[i]] > 0) {
        lit[i] = i + 2;
      }
    } else if (form == 2) {
      if (seen[up[i]] == 1) {
        out[i] = 1;
      }
      seen[i] = 1;
    } else if (form == 3) {
      late[up[i]] = Math.max(late[up[i]], i);
      out[i] = late[up[up[i]]];
    } else if (form == 4) {
      for (int j = 0; j < 2; j++) {
        if (windows[2 * i + j] < windows[i / 3] + 1) {
          windows[2 * i + j] = windows[i / 3] + i;
        }
      }
    } else if (form == 5) {
      for (int k = i; k > 0; k -= k & -k) {
        out[i] += fenwick[k];
      }
      fenwick[N - 1 - i] = i;
    } else if (level[up[i]] == form) {
      level[i] = form;
    }
  }

  private static int[][] start() {
    int[][] a = new int[FORMS.size() + 1][2 * N];
    a[2][0] = 1;
    a[7][0] = 6;
    return a;
  }

  private static void launch(Device device, int form, int[][] a) {
    new DoubtsTestLauncher(device)
        .depend(Range.of(N), form, BEFORE, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
  }

  @Test
  void aDependenceGivesTheLoopsResult() {
    for (String name : FORMS) {
      int form = FORMS.indexOf(name);
      int[][] a = start();
      for (int i = 0; i < N; i++) {
        depend(i, form, BEFORE, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
      }
      for (Device device : List.of(Device.jtp(), TestDevices.openCl())) {
        int[][] got = start();
        launch(device, form, got);
        assertThat(got).as(name).isDeepEqualTo(a);
        assertThat(ranAsJava(device)).as(name).isTrue();
      }
    }
  }

  @Kernel
  static void follow(@Index int i, int[] from, int[] a, int[] table, int[] delay) {
    int sum = 0;
    for (int j = 0; j < delay[i]; j++) {
      sum = sum * 31 + j ^ sum >> 3;
    }
    delay[i] = sum;
    a[i] = table[a[from[i]]];
  }

  @Test
  void aStaleValueCausesNoFault() {
    int n = 100_000;
    int[] from = new int[n];
    int[] a = new int[n];
    int[] delay = new int[n];
    from[n - 1] = 1;
    a[1] = 99;
    delay[1] = 30_000_000;
    new DoubtsTestLauncher(TestDevices.openCl()).follow(Range.of(n), from, a, new int[1], delay);
    assertThat(a).containsOnly(0);
  }

  /** Each form looks like a search, a sieve or an update, and is none. */
  @Kernel
  static void resemble(
      @Index int i,
      int form,
      int[] up,
      int[] count,
      int[] seen,
      int[] best,
      int[] struck,
      int[] reached,
      int[] gone,
      int[] sums,
      int[] sizes,
      int[] means,
      int[] stop) {
    if (form == 0) {
      if (best[i] + 1 > best[i + 1]) {
        best[i + 1] = best[i] + 1;
        seen[i + 1] = 1;
      }
    } else if (form == 1) {
      if (struck[i + 2] == 0) {
        count[0]++;
        for (int j = 2 * (i + 2); j < N; j += i + 2) {
          struck[j] = 1;
        }
      }
    } else if (form == 2) {
      for (int j = 1; reached[i] == 0 && j * j <= up[i]; j++) {
        reached[i + j * j] = 1;
      }
    } else if (form == 3) {
      if (gone[up[i]] == 0) {
        gone[i] = 0;
        count[0]++;
      }
    } else if (form == 4) {
      int key = up[i] % 4;
      sums[key] = 0;
      for (int j = 0; j < up[i] % 3 + 1; j++) {
        sums[key] += j + 1;
      }
    } else if (form == 5) {
      int key = up[i] % 4;
      sizes[key]++;
      means[key] += (100 * i - means[key]) / sizes[key];
    } else if (stop[0] == 0) {
      seen[i] = 1;
      if (up[i] == 9) {
        stop[0] = 1;
      }
    }
  }

  @Test
  void soDoesOneThatResemblesAHarmlessForm() {
    List<String> names = List.of("best", "struck", "reached", "gone", "sums", "means", "stop");
    for (String name : names) {
      int form = names.indexOf(name);
      int[][] a = new int[10][2 * N];
      Arrays.fill(a[5], 1, N, 1);
      var launcher = new DoubtsTestLauncher(TestDevices.openCl());
      assertMeet(
          () ->
              launcher.resemble(
                  Range.of(N),
                  form,
                  BEFORE,
                  a[0],
                  a[1],
                  a[2],
                  a[3],
                  a[4],
                  a[5],
                  a[6],
                  a[7],
                  a[8],
                  a[9]));
    }
  }

  /** No order of single steps gives what whole items would. */
  @Kernel
  static void clash(
      @Index int i,
      int form,
      int[] up,
      int[] out,
      int[] sums,
      int[] blocks,
      int[] ranks,
      int[] path,
      int[] stamps) {
    int key = up[i] % 4;
    if (form == 0) {
      sums[key] += i;
      sums[key] %= 1009;
    } else if (form == 1) {
      if (i % 8 == 0) {
        blocks[i / 8] = up[i];
      } else {
        blocks[i / 8] += up[i];
      }
    } else if (form == 2) {
      ranks[key] += i;
      ranks[i] *= 3;
    } else if (form == 3) {
      path[key] = 1;
      if (path[up[key + 1]] == 1) {
        out[i] = 1;
      }
      path[key] = 0;
    } else if (stamps[key] != i + 1) {
      stamps[key] = i + 1;
      out[i]++;
    }
  }

  @Test
  void soDoChangesThatClash() {
    List<String> names = List.of("sums", "blocks", "ranks", "path", "stamps");
    var launcher = new DoubtsTestLauncher(TestDevices.openCl());
    for (String name : names) {
      int[][] a = new int[6][N];
      assertMeet(
          () ->
              launcher.clash(
                  Range.of(N), names.indexOf(name), BEFORE, a[0], a[1], a[2], a[3], a[4], a[5]));
    }
  }

  static boolean add(boolean[] set, int key) {
    if (set[key]) {
      return false;
    }
    set[key] = true;
    return true;
  }

  @OnBothBackEnds
  void aTestAndSetThatReturnsEarlyIsOneStep(Device device) {
    int[] keys = IntStream.range(0, 64 * N).map(i -> i % N).toArray();
    boolean[] set = new boolean[N];
    assertThat(device.range(0, keys.length).filter(i -> add(set, keys[i])).count()).isEqualTo(N);
  }

  /** Each item scans a stretch, which is its own only if the starts leave a gap. */
  @Kernel
  static void scan(@Index int i, int[] starts, int[] a) {
    for (int j = starts[2 * i]; j < starts[2 * i + 1]; j++) {
      a[j] = a[j - 1] * 2 + 1;
    }
  }

  @Test
  void theFirstLaunchesAreCheckedAndLaterOnesRarely() {
    Device device = TestDevices.openCl();
    var launcher = new DoubtsTestLauncher(device);
    Range two = Range.of(2);
    int[] apart = {1, 3, 4, 6};
    int[] touching = {1, 3, 3, 6};
    int[] a = new int[6];
    for (int again = 0; again < 20; again++) {
      assertMeet(() -> launcher.scan(two, touching, new int[6]));
    }
    try (var starts = device.upload(touching);
        var values = device.upload(a);
        Recording step = device.queue().record(() -> launcher.scanAsync(two, starts, values))) {
      assertThatIllegalArgumentException().isThrownBy(() -> step.runAsync().await());
    }
    List<Integer> checked = new ArrayList<>();
    for (int launch = 22; launch <= 100; launch++) {
      launcher.scan(two, apart, a);
      if (device.lastLaunch().orElseThrow().variant().orElseThrow().contains("sampled")) {
        checked.add(launch);
      }
    }
    assertThat(a).containsExactly(0, 1, 3, 0, 1, 3);
    assertThat(checked).hasSize(17).startsWith(22).endsWith(37, 64);
  }

  @Kernel
  static void shift(@Index int i, int by, float[] a) {
    Float4.load(a, 4 * i + by).store(a, 4 * i);
  }

  @Test
  void aNewOffsetIsCheckedInEveryLaneOfAVector() {
    var launcher = new DoubtsTestLauncher(TestDevices.openCl());
    float[] a = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    launcher.shift(Range.of(2), 0, a);
    assertMeet(() -> launcher.shift(Range.of(2), 1, a));
    assertThat(a).containsExactly(2, 3, 4, 5, 6, 7, 8, 9, 9);
  }

  @Kernel
  static void eliminate(@Index int j, @Index int i, int n, int k, int[] a) {
    if (i > k && j > k) {
      a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
  }

  @Kernel
  static void mirror(@Index int i, int n, int[] a) {
    for (int j = 0; j < n / 2; j++) {
      int first = a[i * n + j];
      a[i * n + j] = a[i * n + n - 1 - j];
      a[i * n + n - 1 - j] = first;
    }
  }

  @Test
  void whatIsProvedIsNotChecked() {
    Device device = TestDevices.openCl();
    var launcher = new DoubtsTestLauncher(device);
    int[] a = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    launcher.eliminate(Range.of(3, 3), 3, 0, a);
    assertThat(device.lastLaunch().orElseThrow().variant().orElseThrow()).doesNotContain("sampled");
    launcher.mirror(Range.of(3), 3, a);
    assertThat(device.lastLaunch().orElseThrow().variant().orElseThrow()).doesNotContain("sampled");
    assertThat(a).containsExactly(3, 2, 1, -6, -3, 4, -12, -6, 7);
  }

  record Body(int place, int speed) {}

  @Kernel
  static void label(@Index int i, int[] from, int[] to, int[] labels, boolean[] again) {
    int u = from[i];
    int v = to[i];
    if (labels[u] < labels[v]) {
      labels[v] = labels[u];
      again[0] = true;
    } else if (labels[v] < labels[u]) {
      labels[u] = labels[v];
      again[0] = true;
    }
  }

  @Kernel
  static void pull(@Index int i, int[] roots, int[] highest, Body[] bodies) {
    highest[i] = Math.max(highest[i], highest[roots[i]]);
    int force = 0;
    for (int j = 0; j < bodies.length; j++) {
      force += bodies[j].place - bodies[i].place;
    }
    bodies[i] = new Body(bodies[i].place, bodies[i].speed + force);
  }

  @OnBothBackEnds
  void itemsMayMeetWhereNoOrderChangesTheEnd(Device device) {
    var launcher = new DoubtsTestLauncher(device);
    int[] labels = {4, 3, 0, 2, 1};
    for (boolean[] again = {true}; again[0]; ) {
      again[0] = false;
      launcher.label(Range.of(4), new int[] {0, 1, 3, 2}, new int[] {1, 3, 2, 4}, labels, again);
      assertThat(ranAsJava(device)).isEqualTo(device.equals(Device.jtp()));
    }
    assertThat(labels).containsOnly(0);
    int[] highest = {5, 9, 1};
    Body[] bodies = new Body[3];
    Arrays.setAll(bodies, i -> new Body(i, 0));
    launcher.pull(Range.of(3), new int[3], highest, bodies);
    assertThat(ranAsJava(device)).isEqualTo(device.equals(Device.jtp()));
    assertThat(highest).containsExactly(5, 9, 5);
    assertThat(bodies).containsExactly(new Body(0, 3), new Body(1, 0), new Body(2, -3));
  }
}
