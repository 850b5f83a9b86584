package dev.kiln.tests.runtime;

import static dev.kiln.tests.runtime.Meetings.assertMeet;
import static dev.kiln.tests.runtime.Meetings.ranAsJava;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Changes that no atomic covers, at indexes that come from data. */
class OwnersTest {
  private static final int N = 1 << 14;
  private static final Range ALL = Range.of(N);

  record Span(int from, long to) {}

  @Kernel
  static void swap(@Index int i, int[] p, int[] q, int[] f) {
    int x = f[p[i]];
    int y = f[q[i]];
    f[p[i]] = y;
    f[q[i]] = x;
  }

  @Kernel
  static void throughScratch(@Index int i, int[] keys, int[] pairs) {
    int[] pair = new int[2];
    System.arraycopy(pairs, 2 * keys[i], pair, 0, 2);
    pair[0]++;
    for (int j = 0; j < 2; j++) {
      pairs[2 * keys[i] + j] = pair[j];
    }
  }

  static int count(int[] tree, int node) {
    if (node < tree.length) {
      int sum = tree[node];
      for (int child = 2 * node; child < 2 * node + 2; child++) {
        sum += count(tree, child);
      }
      tree[node] = sum;
    }
    return 1;
  }

  @Kernel
  static void acrossCalls(@Index int i, int[] nodes, int[] tree) {
    count(tree, nodes[i]);
  }

  @Kernel
  static void swapRows(@Index int x, @Index int y, int[] p, int[] q, int[][] m) {
    int t = m[p[y]][x];
    m[p[y]][x] = m[q[y]][x];
    m[q[y]][x] = t;
  }

  @Kernel
  static void argMax(@Index int i, int[] keys, int[] best, int[] at) {
    int k = keys[i];
    if (i > best[k]) {
      best[k] = i;
      at[k] = -i;
    }
  }

  @Kernel
  static void turn(@Index int i, int[] keys, Span[] spans) {
    Span old = spans[keys[i]];
    spans[keys[i]] = new Span((int) old.to + i, old.from);
  }

  @Kernel
  static void next(@Index int i, int[] keys, int[] in, int[] out) {
    out[keys[i]] = in[keys[i]] + 1;
  }

  @Kernel
  static void put(@Index int i, int[] keys, Span[] spans) {
    spans[keys[i]] = new Span(i, i);
  }

  @Kernel
  static void insert(@Index int i, int[] keys, int[] table) {
    for (int slot = keys[i]; ; slot = (slot + 1) % table.length) {
      if (table[slot] == 0) {
        table[slot] = i + 1;
        return;
      }
    }
  }

  @Kernel
  static void insertAfterwards(@Index int i, int[] keys, int[] table) {
    int slot = keys[i];
    while (table[slot] != 0) {
      slot++;
    }
    table[slot] = i + 1;
  }

  @Kernel(group = 64)
  static void argMaxInGroups(WorkItem item, int[] keys, int[] best, int[] at) {
    item.barrier();
    argMax(item.globalId(0), keys, best, at);
  }

  @OnBothBackEnds
  void probesLoseNothing(Device device) {
    int[] table = new int[512];
    new OwnersTestLauncher(device).insert(Range.of(512), new int[512], table);
    assertThat(table).isEqualTo(IntStream.rangeClosed(1, 512).toArray());
  }

  @OnBothBackEnds
  void itemsThatDoNotMeetGetTheLoopsResult(Device device) {
    var launcher = new OwnersTestLauncher(device);
    int[] p = each(i -> 2 * i);
    // Every third item swaps an element with itself.
    int[] q = each(i -> 2 * i + Integer.signum(i % 3));
    int[] got = IntStream.range(0, 2 * N).toArray();
    int[] want = got.clone();
    for (int round = 0; round < 3; round++) {
      launcher.swap(ALL, p, q, got);
      IntStream.range(0, N).forEach(i -> swap(i, p, q, want));
    }
    assertThat(got).isEqualTo(want);

    int[][] m = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
    launcher.swapRows(Range.of(2, 2).withOffset(1, 0), new int[] {0, 1}, new int[] {3, 2}, m);
    assertThat(m).isDeepEqualTo(new int[][] {{1, 11, 12}, {4, 8, 9}, {7, 5, 6}, {10, 2, 3}});

    int[] tree = new int[8];
    launcher.acrossCalls(Range.of(2), new int[] {2, 3}, tree);
    assertThat(tree).containsExactly(0, 0, 2, 2, 2, 2, 2, 2);

    int[] at = new int[N];
    launcher.argMax(ALL, each(i -> i ^ 1), new int[N], at);
    assertThat(at).isEqualTo(each(k -> -(k ^ 1)));
  }

  @Test
  void openClNoticesItemsThatMeet() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    int[] keys = each(i -> i % 7);
    List<Runnable> launches =
        List.of(
            () -> launcher.swap(ALL, keys, each(i -> i), new int[N]),
            () -> launcher.throughScratch(ALL, keys, new int[14]),
            () -> launcher.acrossCalls(ALL, each(i -> 1), new int[8]),
            () -> launcher.argMax(ALL, keys, new int[7], new int[7]),
            () -> launcher.turn(ALL, keys, spans()));
    launches.forEach(Meetings::assertMeet);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> launcher.argMaxInGroups(ALL, keys, new int[7], new int[7]))
        .withMessageContainingAll("on their timing", "OwnersTest.java:");
  }

  @Kernel
  static void passOn(@Index int i, int[] at, int[] a) {
    a[at[i] + 1] = a[at[i]] + 1;
  }

  static int ahead(int[] a, int at, int steps) {
    return steps == 0 ? a[at] : ahead(a, at + 1, steps - 1) + 1;
  }

  @Kernel
  static void recurse(@Index int i, int steps, int[] a) {
    a[i] = ahead(a, i, steps);
  }

  @Kernel
  static void masked(@Index int i, int[] mask, int[] a) {
    if (mask[i] > 0) {
      a[i + 1] = a[i] + 1;
    }
  }

  @Kernel
  static void renew(@Index int i, int[] at, int[] a, int[] out) {
    out[i] = a[at[i] + 1];
    a[i] = i;
  }

  @Kernel
  static void handOver(@Index int i, int[] at, int[] a) {
    int own = a[i];
    a[i] = 0;
    a[at[i] + 1] += own;
  }

  @Test
  void soDoesAnItemThatReadsWhatAnotherWrites() {
    int[] all = each(i -> i);
    int[] a = new int[2 * N];
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    for (Runnable launch :
        List.<Runnable>of(
            () -> launcher.passOn(ALL, all, a),
            () -> launcher.recurse(ALL, 1, a),
            () -> launcher.renew(ALL, all, a, new int[N]),
            () -> launcher.handOver(ALL, all, a),
            () -> launcher.masked(ALL, all, a))) {
      assertMeet(launch);
    }
    Arrays.fill(a, 0);
    launcher.passOn(ALL, each(i -> 2 * i), a);
    assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    assertThat(a).isEqualTo(IntStream.range(0, 2 * N).map(i -> i % 2).toArray());
    int[] counted = new int[N + 1];
    new OwnersTestLauncher(Device.jtp()).passOn(ALL, all, counted);
    assertThat(counted).isEqualTo(IntStream.rangeClosed(0, N).toArray());
  }

  /** Each array is the distances from node 0, found in its own way. */
  @Kernel
  static void search(
      @Index int v, int level, int[] to, int[] pushed, int[] pulled, int[] waves, boolean[] again) {
    for (int e = 2 * v; e < 2 * v + 2; e++) {
      if (pushed[v] + 1 < pushed[to[e]]) {
        pushed[to[e]] = pushed[v] + 1;
        again[0] = true;
      }
      if (waves[v] == level && waves[to[e]] == N) {
        waves[to[e]] = waves[v] + 1;
        again[0] = true;
      }
    }
    int best = pulled[v];
    for (int e = 2 * v; e < 2 * v + 2; e++) {
      best = Math.min(best, pulled[to[e]] + 1);
    }
    if (best != pulled[v]) {
      pulled[v] = best;
      again[0] = true;
    }
  }

  /** The same over edges, with -1 for a node that has not been reached. */
  @Kernel
  static void relax(@Index int u, int[][] guarded, int[] early, int[] unset, boolean[] again) {
    int v = u / 2;
    int further = guarded[0][u] + 1;
    if (further > 0 && further > guarded[0][v]) {
      guarded[0][v] = further;
      again[0] = true;
    }
    int next = unset[u] + 1;
    if (next > 0) {
      if (unset[v] == -1 || next < unset[v]) {
        unset[v] = next;
        again[0] = true;
      }
    }
    if (early[u] < 0 || early[u] + 1 <= early[v]) {
      return;
    }
    early[v] = early[u] + 1;
    again[0] = true;
  }

  @Test
  void norDoesOneWithFurtherTests() {
    int[] early = {-1, -1, -1, -1, 0, 1, 2, 3};
    int[] unset = {-1, -1, -1, -1, 3, 2, 1, 0};
    int[][] guarded = {early.clone()};
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    for (boolean[] again = {true}; again[0]; ) {
      again[0] = false;
      launcher.relax(Range.of(7).withOffset(1), guarded, early, unset, again);
      assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    }
    assertThat(early).containsExactly(6, 5, 2, 4, 0, 1, 2, 3).isEqualTo(guarded[0]);
    assertThat(unset).containsExactly(3, 2, 3, 1, 3, 2, 1, 0);
  }

  static final boolean[] COMPOSITE = new boolean[100];

  @Kernel
  static void sieve(@Index int i) {
    if (!COMPOSITE[i]) {
      for (int j = i * i; j < COMPOSITE.length; j += i) {
        COMPOSITE[j] = true;
      }
    }
    COMPOSITE[1] = true;
  }

  static final class Node {
    int distance = N;
    Node next = this;
  }

  @Kernel
  static void approach(@Index int i, Node[] nodes, boolean[] again) {
    Node node = nodes[i];
    if (node.distance + 1 < node.next.distance) {
      node.next.distance = node.distance + 1;
      again[0] = true;
    }
  }

  @Test
  void staticFlagsAndFieldsThatMoveOneWayAreNotWatched() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    launcher.sieve(Range.of(8).withOffset(2));
    assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    assertThat(IntStream.range(1, 100).filter(i -> !COMPOSITE[i])).hasSize(25);
    Node[] nodes = {new Node(), new Node(), new Node()};
    nodes[2].distance = 0;
    nodes[2].next = nodes[1];
    nodes[1].next = nodes[0];
    for (boolean[] again = {true}; again[0]; ) {
      again[0] = false;
      launcher.approach(Range.of(3), nodes, again);
      assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    }
    assertThat(nodes).extracting(node -> node.distance).containsExactly(2, 1, 0);
  }

  @Test
  void aSearchThatIsRepeatedUntilNothingChangesDoesNot() {
    int ring = 64;
    int[] to = IntStream.range(0, 2 * ring).map(e -> (e / 2 + e % 2 * 2 - 1) & 63).toArray();
    int[] pushed = IntStream.range(0, ring).map(v -> v == 0 ? 0 : N).toArray();
    int[] pulled = pushed.clone();
    int[] waves = pushed.clone();
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    boolean[] again = {true};
    for (int level = 0; again[0]; level++) {
      again[0] = false;
      launcher.search(Range.of(ring), level, to, pushed, pulled, waves, again);
      assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    }
    assertThat(IntStream.range(0, ring).map(v -> Math.min(v, ring - v)).toArray())
        .isEqualTo(pushed)
        .isEqualTo(pulled)
        .isEqualTo(waves);
  }

  @Kernel
  static void gather(@Index int i, int[] from, int[] in, int[] out) {
    out[i] = in[from[i]];
  }

  @Test
  void anArrayThatIsGatheredIntoItselfIsWatched() {
    int[] from = each(i -> Math.max(0, i - 1));
    int[] a = each(i -> i + 1);
    new OwnersTestLauncher(Device.jtp()).gather(ALL, from, a, a);
    assertThat(a).containsOnly(1);
    Device device = TestDevices.openCl();
    var launcher = new OwnersTestLauncher(device);
    assertMeet(() -> launcher.gather(ALL, from, a, a));
    try (var whole = device.upload(new int[] {1, 2, 3, 4, 5, 6});
        var ends = device.upload(new int[] {4, 0})) {
      launcher.gatherAsync(Range.of(2), ends, whole.slice(1, 5), whole.slice(2, 2));
      assertThat(whole.download()).containsExactly(1, 2, 6, 2, 5, 6);
    }
  }

  @Kernel
  static void gatherTwo(@Index int i, int[] from, int[] x, int[] y, int[] u, int[] v) {
    y[i] = x[from[i]];
    v[i] = u[from[i]];
  }

  @Test
  void soAreTwo() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    Range two = Range.of(2);
    int[] a = {1, 2, 3, 4};
    int[] b = {5, 6, 7, 8};
    launcher.gatherTwo(two, new int[] {3, 2}, a, a, b, b);
    launcher.gatherTwo(two, new int[] {1, 2}, a.clone(), a, b.clone(), b);
    assertThat(List.of(a, b)).containsExactly(new int[] {3, 3, 3, 4}, new int[] {7, 7, 7, 8});
    int[] swapped = {1, 0};
    for (Runnable launch :
        List.<Runnable>of(
            () -> launcher.gatherTwo(two, swapped, a, a, b, b),
            () -> launcher.gatherTwo(two, swapped, a, b, b, a))) {
      assertMeet(launch);
    }
  }

  /** Each array takes a recurrence of its own form, and a launch runs one of them. */
  @Kernel
  static void recur(
      @Index int i,
      int form,
      int lag,
      int[] x,
      int[] longest,
      int[] coins,
      int[] pushed,
      int[] lagged,
      int[] sorted) {
    if (form == 0) {
      for (int j = 0; j < i; j++) {
        if (x[j] < x[i]) {
          longest[i] = Math.max(longest[i], longest[j] + 1);
        }
      }
    } else if (form == 1) {
      for (int k = 1; k < 3; k++) {
        if (i >= x[k] && coins[i - x[k]] + 1 > coins[i]) {
          coins[i] = coins[i - x[k]] + 1;
        }
      }
    } else if (form == 2) {
      for (int k = 1; k < 3; k++) {
        pushed[i + x[k]] += pushed[i];
      }
    } else if (form == 3) {
      if (lagged[i] + 1 > lagged[i + lag]) {
        lagged[i + lag] = lagged[i] + 1;
      }
    } else if (sorted[i] <= sorted[i + 1] + x[i]) {
      int next = sorted[i + 1];
      sorted[i + 1] = sorted[i] + 1;
      sorted[i] = next;
    }
  }

  @Test
  void aRecurrenceGivesTheLoopsResult() {
    int n = 2048;
    int[] x = each(i -> i);
    for (int form = 0; form < 5; form++) {
      int f = form;
      int[][] want = new int[5][n + 2];
      int[][] got = new int[5][n + 2];
      want[2][0] = 1;
      got[2][0] = 1;
      IntStream.range(0, n)
          .forEach(i -> recur(i, f, 2, x, want[0], want[1], want[2], want[3], want[4]));
      Consumer<Device> launch =
          device ->
              new OwnersTestLauncher(device)
                  .recur(Range.of(n), f, 2, x, got[0], got[1], got[2], got[3], got[4]);
      launch.accept(Device.jtp());
      assertThat(got).isDeepEqualTo(want);
      Arrays.stream(got).forEach(row -> Arrays.fill(row, 0));
      got[2][0] = 1;
      assertMeet(() -> launch.accept(TestDevices.openCl()));
      assertThat(got).isDeepEqualTo(want);
    }
  }

  /** The count of changes makes none of these forms converge. */
  @Kernel
  static void choose(
      @Index int i, int form, int[] same, int[] free, int[] two, int[] far, int[] count) {
    if (form == 0) {
      if (same[i] == same[i + 1]) {
        same[i + 1] = -1;
        count[0]++;
      }
    } else if (form == 1) {
      if (free[i] == 0) {
        free[i + 1] = 1;
        count[0]++;
      }
    } else if (form == 2) {
      if (i % 2 == 0) {
        order(two, i, i + 2);
      }
    } else if (i * 3 % far.length > i) {
      order(far, i, i * 3 % far.length);
    }
  }

  static void order(int[] a, int low, int high) {
    int first = a[low];
    int second = a[high];
    if (first >= second) {
      a[low] = second;
      a[high] = first;
    }
  }

  @Test
  void soDoGreedyChoicesAndPairsThatOverlap() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    List<String> names = List.of("same", "free", "two", "far");
    for (String name : names) {
      int[][] a = new int[5][34];
      assertMeet(
          () -> launcher.choose(Range.of(32), names.indexOf(name), a[0], a[1], a[2], a[3], a[4]));
    }
  }

  @Kernel
  static void match(@Index int e, int[] ends, boolean[] matched, boolean[] taken) {
    if (!matched[ends[e]] && !matched[ends[e + 1]]) {
      matched[ends[e]] = true;
      matched[ends[e + 1]] = true;
      taken[e] = true;
    }
  }

  @Test
  void soDoesAGreedyChoiceAmongEdges() {
    int[] path = each(i -> i);
    boolean[] taken = new boolean[4];
    new OwnersTestLauncher(Device.jtp()).match(Range.of(4), path, new boolean[5], taken);
    assertThat(taken).containsExactly(true, false, true, false);
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    assertMeet(() -> launcher.match(Range.of(4), path, new boolean[5], taken));
  }

  @Kernel
  static void inherit(@Index int i, int[] up, boolean[] hidden) {
    if (hidden[up[i]]) {
      hidden[i + 1] = true;
    }
  }

  @Kernel
  static void keepApart(@Index int i, int[] next, boolean[] chosen, int[] count) {
    for (int e = i; e < next.length; e++) {
      if (chosen[next[e]]) {
        return;
      }
    }
    chosen[i] = true;
    count[0]++;
  }

  @Test
  void soDoAFlagThatSpreadsUnreportedAndASearchThatLeavesEarly() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    Range two = Range.of(2);
    assertMeet(() -> launcher.inherit(two, new int[] {0, 1}, new boolean[] {true, false, false}));
    assertMeet(() -> launcher.keepApart(two, new int[] {1, 0}, new boolean[2], new int[1]));
  }

  @Kernel
  static void carryMidweek(@Index int i, int[] days) {
    if (i % 7 == 3 || i % 7 == 4) {
      days[i + 1] = days[i] + 1;
    }
  }

  @Test
  void soDoNeighboursThatOneTestLetsThrough() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    assertMeet(() -> launcher.carryMidweek(Range.of(7), new int[8]));
  }

  /** All items read both partners, so marks would fault. */
  @Kernel
  static void converge(
      @Index int i, int step, int[] oddEven, int[] network, boolean[] filled, boolean[] again) {
    int left = oddEven[i];
    int right = oddEven[i + 1];
    if (i % 2 == step % 2 && left > right) {
      oddEven[i] = right;
      oddEven[i + 1] = left;
    }
    int partner = i ^ (step % 3 + 1);
    int own = network[i];
    int other = network[partner];
    if (partner > i && own > other) {
      network[i] = other;
      network[partner] = own;
    }
    if (!filled[i] && filled[i + 1]) {
      filled[i] = true;
      again[0] = true;
    }
  }

  @Test
  void sortingNetworksAndFloodFillsDoNot() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    int[] oddEven = {5, 4, 3, 2, 1};
    int[] network = {4, 2, 3, 1};
    boolean[] filled = {false, false, false, false, true};
    for (int step = 0; step < 6; step++) {
      launcher.converge(Range.of(4), step, oddEven, network, filled, new boolean[1]);
      assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    }
    assertThat(oddEven).containsExactly(1, 2, 3, 4, 5);
    assertThat(network).containsExactly(1, 2, 3, 4);
    assertThat(filled).containsOnly(true);
  }

  @Kernel
  static void flow(@Index int i, int width, int[] flat, int[][] rows) {
    int y = i / width;
    int x = i % width;
    if (flat[i] > 0) {
      flat[i] += flat[(y - 1) * width + x];
    }
    if (rows[y - 1][x] > rows[y][x]) {
      rows[y][x] = rows[y - 1][x];
    }
  }

  @Test
  void soDoesOneInTheRowsOfAFlatRange() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    int[] flat = {1, 2, 3, 4, 5, 6};
    int[][] rows = new int[3][2];
    launcher.flow(Range.of(2).withOffset(2), 2, flat, rows);
    assertThat(flat).containsExactly(1, 2, 4, 6, 5, 6);
    Range twoRows = Range.of(4).withOffset(2);
    assertMeet(() -> launcher.flow(twoRows, 2, new int[6], new int[][] {{1, 1}, {0, 0}, {0, 0}}));
    assertMeet(() -> launcher.flow(twoRows, 2, flat, rows));
  }

  @Kernel
  static void lengthen(@Index int i, int[] longest, boolean[] again) {
    for (int j = 0; j < i; j++) {
      if (longest[j] + 1 > longest[i]) {
        longest[i] = longest[j] + 1;
        again[0] = true;
      }
    }
  }

  @Kernel
  static void endAt(@Index int i, int[] other, Span[] spans) {
    spans[i] = new Span(spans[i].from, spans[other[i]].from);
  }

  @Test
  void neitherARepeatedRecurrenceNorAComponentThatStaysIsAMeeting() {
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    int[] longest = new int[4];
    for (boolean[] again = {true}; again[0]; ) {
      again[0] = false;
      launcher.lengthen(Range.of(4), longest, again);
      assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    }
    assertThat(longest).containsExactly(0, 1, 2, 3);
    Span[] spans = {new Span(1, 0), new Span(2, 0)};
    launcher.endAt(Range.of(2), new int[] {1, 0}, spans);
    assertThat(ranAsJava(TestDevices.openCl())).isFalse();
    assertThat(spans).containsExactly(new Span(1, 2), new Span(2, 1));
  }

  @Test
  void oneArrayUnderTwoNamesCountsToo() {
    int[] keys = new int[N];
    int[] a = {0};
    new OwnersTestLauncher(Device.jtp()).next(ALL, keys, a, a);
    assertThat(a).containsExactly(N);
    var launcher = new OwnersTestLauncher(TestDevices.openCl());
    launcher.next(ALL, keys, new int[] {4}, a);
    assertThat(a).containsExactly(5);
    assertMeet(() -> launcher.next(ALL, keys, a, a));
  }

  @Test
  void onJtpTheyTakeTurns() {
    int[] keys = each(i -> i % 7);
    Span[] got = spans();
    Span[] want = spans();
    new OwnersTestLauncher(Device.jtp()).turn(ALL, keys, got);
    IntStream.range(0, N).forEach(i -> turn(i, keys, want));
    assertThat(got).isEqualTo(want);
    int[] table = new int[2048];
    new OwnersTestLauncher(Device.jtp()).insertAfterwards(Range.of(2048), new int[2048], table);
    assertThat(table).isEqualTo(IntStream.rangeClosed(1, 2048).toArray());
  }

  @OnBothBackEnds
  void aRecordThatSeveralItemsStoreStaysWhole(Device device) {
    Span[] spans = new Span[7];
    new OwnersTestLauncher(device).put(ALL, each(i -> i % 7), spans);
    assertThat(spans).allMatch(span -> span.from == span.to);
  }

  @Test
  void aRefusalInKilnsOwnCodeNamesTheUsersLine() throws Exception {
    String text =
        """
        import dev.kiln.math.Half;
        class A {
          @dev.kiln.Kernel static void k(@dev.kiln.Index int i, short[] t) { Half.store(t, 0, Half.load(t, 0) + i); }
        }
        """;
    try (Compiled compiled = Javac.withKiln().compile(Source.of("A", text))) {
      assertThatThrownBy(compiled::orThrow)
          .hasMessageContainingAll("KILN043", "t at A.java:3")
          .hasMessageNotContaining("Half.java");
    }
  }

  private static Span[] spans() {
    Span[] spans = new Span[7];
    Arrays.fill(spans, new Span(1, 2));
    return spans;
  }

  private static int[] each(IntUnaryOperator value) {
    return IntStream.range(0, N).map(value).toArray();
  }
}
