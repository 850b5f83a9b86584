package dev.kiln.tests.runtime;

import static dev.kiln.tests.runtime.Meetings.assertMeet;
import static dev.kiln.tests.runtime.Meetings.ranAsJava;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.Atomics;
import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kept;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.Reduce;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Updates through data that do not commute, or whose old value is used. */
class TurnsTest {
  private static final int N = 1 << 12;
  private static final Range ALL = Range.of(N);
  private static final int[] KEYS = IntStream.range(0, N).map(i -> i * 7 % 5).toArray();

  /** Each array is changed in a way that shows the order, and a launch runs one of them. */
  @Kernel
  static void ordered(
      @Index int i,
      int form,
      int[] keys,
      int[] out,
      int[] hash,
      int[] first,
      int[] head,
      int[] tickets,
      int[] seen,
      int[] best,
      int[] scaled,
      int[] looped,
      int[] bits) {
    int k = keys[i];
    if (form == 0) {
      hash[k] = hash[k] * 31 + i;
    } else if (form == 1) {
      if (first[k] == 0) {
        first[k] = i + 1;
      }
    } else if (form == 2) {
      out[i] = head[k];
      head[k] = i;
    } else if (form == 3) {
      out[i] = tickets[k]++;
    } else if (form == 4) {
      if (seen[k] == 0) {
        seen[k] = 1;
        out[i] = 1;
      }
    } else if (form == 5) {
      if (i % 100 > best[k]) {
        best[k] = i % 100;
        out[k]++;
      }
    } else if (form == 6) {
      out[i] = scaled[(int) (i * 0.001)]++;
    } else if (form == 7) {
      for (int j = 0; j < 3; j++) {
        looped[k] = looped[k] * 31 + keys[j];
      }
    } else if (k > 2) {
      bits[0] |= 1 << i;
    } else {
      bits[0] &= ~(1 << i);
    }
  }

  @OnBothBackEnds
  void whereTheOrderShowsItIsTheLoops(Device device) {
    for (int form = 0; form < 9; form++) {
      int[][] a = new int[10][N];
      int[][] b = new int[10][N];
      for (int i = 0; i < N; i++) {
        ordered(i, form, KEYS, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
      }
      new TurnsTestLauncher(device)
          .ordered(ALL, form, KEYS, b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9]);
      assertThat(b).as("form " + form).isDeepEqualTo(a);
      assertThat(ranAsJava(device)).as("form " + form).isTrue();
    }
  }

  /** Each store to {@code out} is a result, though most look like the report of a search. */
  @Kernel
  static void flagged(
      @Index int i,
      int form,
      int[] keys,
      int[] out,
      int[] defined,
      int[] last,
      int[] ends,
      int[] seen,
      int[] reach,
      int[] days,
      int[] starts,
      int[] opened,
      int[] met,
      int[] chosen) {
    int k = keys[i];
    if (form == 0) {
      if (i > 2) {
        defined[k] = 1;
      } else if (defined[k] == 0) {
        out[k] = 1;
      }
    } else if (form == 1) {
      if (i < last[k]) {
        out[0] = 1;
      } else {
        last[k] = i;
      }
    } else if (form == 2) {
      if (i < ends[k]) {
        out[k] = 1;
      }
      ends[k] = Math.max(ends[k], i + 2);
    } else if (form == 3) {
      if (seen[k] == 0) {
        seen[k] = 1;
        out[k] = i;
      }
    } else if (form == 4) {
      if (reach[k] + 1 > reach[k + 1]) {
        reach[k + 1] = reach[k] + 1;
        out[k + 1] = 1;
      }
    } else if (form == 5) {
      if (days[k] != -1 && days[k + 1] == -1) {
        days[k + 1] = form;
      }
    } else if (form == 6) {
      if (i < 5) {
        starts[k] = i + 1;
      } else {
        out[k] += i - starts[k];
      }
    } else if (form == 7) {
      if (i % 2 == 0) {
        opened[k] = 1;
      } else if (opened[k] == 0) {
        opened[k] = 1;
        out[k] = 1;
      }
    } else if (form == 8) {
      if (met[k] == 0) {
        met[k] = 1;
        if (i > 2) {
          out[k] = 1;
        }
      }
    } else {
      int rivals = 0;
      for (int j = 0; j < 2; j++) {
        rivals += chosen[keys[j + k]];
      }
      if (chosen[k] == 0 && rivals == 0) {
        chosen[k] = 1;
        out[0] = 1;
      }
    }
  }

  @OnBothBackEnds
  void aFlagThatIsAResultIsTheLoops(Device device) {
    for (int form = 0; form < 10; form++) {
      int[][] a = new int[11][6];
      int[][] b = new int[11][6];
      Arrays.fill(a[6], 1, 6, -1);
      Arrays.fill(b[6], 1, 6, -1);
      for (int i = 0; i < N; i++) {
        flagged(i, form, KEYS, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
      }
      new TurnsTestLauncher(device)
          .flagged(
              ALL, form, KEYS, b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10]);
      assertThat(b).as("form " + form).isDeepEqualTo(a);
      assertThat(ranAsJava(device)).as("form " + form).isTrue();
    }
  }

  /** A step of a breadth-first search, in two forms. */
  @Kernel
  static void expand(
      @Index int u, int[] to, boolean[] now, boolean[] next, boolean[] seen, int[] a, int[] b) {
    if (!now[u]) {
      return;
    }
    for (int e = 2 * u; e < 2 * u + 2; e++) {
      int v = to[e];
      if (a[v] < 0) {
        a[v] = a[u] + 1;
        next[v] = true;
      }
      if (!seen[v]) {
        seen[v] = true;
        b[v] = b[u] + 1;
        next[v] = true;
      }
    }
  }

  @Test
  void aFrontierHasOneLevel() {
    Device device = TestDevices.openCl();
    int[] to = {2, 3, 2, 3};
    int[] a = {0, 0, -1, -1};
    int[] b = a.clone();
    new TurnsTestLauncher(device)
        .expand(Range.of(2), to, new boolean[] {true, true}, new boolean[4], new boolean[4], a, b);
    assertThat(ranAsJava(device)).isFalse();
    assertThat(a).containsExactly(0, 0, 1, 1).isEqualTo(b);
  }

  @Kernel
  static void spread(@Index int i, int from, int to, int[] next, int[] levels) {
    if (levels[i] == from && levels[next[i]] == 0) {
      levels[next[i]] = to;
    }
  }

  @Test
  void aWaveMustNotLookForItsOwnNumber() {
    var launcher = new TurnsTestLauncher(TestDevices.openCl());
    int[] next = {1, 2, 3};
    int[] levels = {1, 0, 0, 0};
    launcher.spread(Range.of(3), 1, 2, next, levels);
    assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    assertMeet(() -> launcher.spread(Range.of(3), 2, 2, next, levels));
    assertThat(levels).containsExactly(1, 2, 2, 2);
  }

  static boolean add(boolean[] set, int key) {
    if (set[key]) {
      return false;
    }
    set[key] = true;
    return true;
  }

  /** It gives the sum of the distinct keys. */
  @Kernel
  @Reduce(Reduce.Op.SUM)
  static int unordered(
      @Index int i,
      int[] keys,
      int[] capped,
      boolean[] queued,
      int[] queue,
      int[] ends,
      boolean[] seen) {
    int k = keys[i];
    capped[k] = Math.min(capped[k] + 1, 255);
    if (add(queued, k)) {
      queue[Atomics.add(ends, 0, 1)] = k;
    }
    return add(seen, k) ? k : 0;
  }

  @Test
  void whereItCannotTheLaunchStaysOnTheDevice() {
    Device device = TestDevices.openCl();
    int[] capped = new int[5];
    int[] queue = new int[5];
    int sum =
        new TurnsTestLauncher(device)
            .unordered(ALL, KEYS, capped, new boolean[5], queue, new int[1], new boolean[5]);
    assertThat(ranAsJava(device)).isFalse();
    assertThat(sum).isEqualTo(10);
    assertThat(capped).containsOnly(255);
    assertThat(queue).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static long smooth(@Index int i, int[] keys, int[] means) {
    means[keys[i]] = (means[keys[i]] + i) / 2;
    return i;
  }

  @Test
  void aSecondRunHasItsOwnResultAndNeedsArraysThatTheFirstLeftAlone() {
    Device device = TestDevices.openCl();
    var launcher = new TurnsTestLauncher(device);
    int[] want = new int[5];
    int[] got = new int[5];
    assertThat(launcher.smooth(ALL, KEYS, got))
        .isEqualTo(IntStream.range(0, N).mapToLong(i -> smooth(i, KEYS, want)).sum());
    assertThat(got).isEqualTo(want);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> {
              try (Kept unused = device.keep(got)) {
                launcher.smooth(ALL, KEYS, got);
              }
            })
        .withMessageContainingAll("read 'means'", "Atomics", "TurnsTest.java:");
  }

  @Kernel
  static void restock(@Index int i, int[] keys, int[] taken, int[] stock) {
    stock[keys[i]] = Math.max(0, stock[keys[i]] - taken[i]);
  }

  @Test
  void oneItemThatGoesTheOtherWayMakesALimitShowTheOrder() {
    var launcher = new TurnsTestLauncher(TestDevices.openCl());
    int[] stock = {5, 0};
    launcher.restock(Range.of(4), new int[] {0, 0, 0, 1}, new int[] {1, 9, 1, -3}, stock);
    assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    assertThat(stock).containsExactly(0, 3);
    assertMeet(() -> launcher.restock(Range.of(3), new int[3], new int[] {9, -4, 1}, stock));
    assertThat(stock).containsExactly(3, 3);
  }

  @Kernel
  static void scaleAndAdd(@Index int i, int[] keys, int[] scaled, int[] added) {
    scaled[keys[i]] *= 3;
    added[keys[i]] += i;
  }

  @Test
  void updatesClashUnderTwoNamesToo() {
    int[] want = new int[5];
    int[] got = new int[5];
    IntStream.range(0, N).forEach(i -> scaleAndAdd(i, KEYS, want, want));
    assertMeet(() -> new TurnsTestLauncher(TestDevices.openCl()).scaleAndAdd(ALL, KEYS, got, got));
    assertThat(got).isEqualTo(want);
  }

  static final class Till {
    int next;
    boolean open;
    boolean refused;
  }

  @Kernel
  static void visit(@Index int i, int[] keys, Till[] tills) {
    Till till = tills[keys[i]];
    if (i > 0) {
      till.open = true;
    } else if (!till.open) {
      till.refused = true;
    }
  }

  @Test
  void soIsAFlagInAField() {
    Till[] tills = {new Till()};
    assertMeet(() -> new TurnsTestLauncher(TestDevices.openCl()).visit(ALL, new int[N], tills));
    assertThat(tills[0].refused).isTrue();
  }

  @Kernel
  static void serve(@Index int i, Till[] tills, int[] tickets) {
    tickets[i] = tills[i].next++;
  }

  @Test
  void anObjectThatStandsTwiceIsMetAt() {
    Device device = TestDevices.openCl();
    var launcher = new TurnsTestLauncher(device);
    Till[] tills = List.of(new Till(), new Till(), new Till()).toArray(Till[]::new);
    int[] tickets = new int[3];
    launcher.serve(Range.of(3), tills, tickets);
    assertThat(ranAsJava(device)).isFalse();
    Arrays.fill(tills, tills[0]);
    assertMeet(() -> launcher.serve(Range.of(3), tills, tickets));
    assertThat(tickets).containsExactly(1, 2, 3);
  }

  @Kernel
  static void fillForward(@Index int i, int[] a, int[] changes) {
    if (a[i] < a[i - 1]) {
      a[i] = a[i - 1];
      changes[0]++;
    }
  }

  @Test
  void aCountOfChangesIsAResult() {
    int[] a = new int[N + 1];
    a[0] = 1;
    int[] changes = {0};
    assertMeet(
        () ->
            new TurnsTestLauncher(TestDevices.openCl()).fillForward(ALL.withOffset(1), a, changes));
    assertThat(changes).containsExactly(N);
  }
}
