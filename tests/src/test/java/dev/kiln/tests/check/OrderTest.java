package dev.kiln.tests.check;

import static dev.kiln.tests.check.Reports.CHECK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Atomics;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The checker keeps only a few accesses of an element. This compares it with keeping them all. */
class OrderTest {
  private static final int ITEMS = 12;
  private static final int GROUP = 6;
  private static final int SUBGROUP = 2;
  private static final int ROUNDS = 4;

  private static final int READ = 1;
  private static final int ATOMIC = 2;
  private static final int WRITE = 3;

  private static final int SUBGROUP_BARRIER = 1;
  private static final int GROUP_BARRIER = 2;

  private record Access(int item, int round, int kind) {}

  @Kernel(group = GROUP, subgroup = SUBGROUP)
  static void play(WorkItem item, int[][] script, int[] after, int[] x, int[] seen) {
    int i = item.globalId(0);
    for (int round = 0; round < after.length; round++) {
      if (script[round][i] == READ) {
        seen[i] += x[0];
      } else if (script[round][i] == ATOMIC) {
        Atomics.add(x, 0, 1);
      } else if (script[round][i] == WRITE) {
        x[0] = i;
      }
      if (after[round] == GROUP_BARRIER) {
        item.barrier();
      } else if (after[round] == SUBGROUP_BARRIER) {
        item.subgroup().barrier();
      } else {
        seen[i] += item.subgroup().shuffle(i, 0);
      }
    }
  }

  @Test
  void itFindsARaceExactlyIfSomePairHasOne() {
    var random = new Random(1);
    var launcher = new OrderTestLauncher(CHECK);
    int racy = 0;
    for (int trial = 0; trial < 5000; trial++) {
      int[] after = random.ints(ROUNDS, 0, 3).toArray();
      int[][] script = script(random);
      List<Access> all = accesses(script);
      boolean races = all.stream().anyMatch(a -> all.stream().anyMatch(b -> race(a, b, after)));
      Throwable found =
          catchThrowable(
              () -> launcher.play(Range.of(ITEMS), script, after, new int[1], new int[ITEMS]));
      assertThat(found != null && String.valueOf(found.getMessage()).startsWith("Race on x[0]"))
          .as("trial %s gives %s", trial, found)
          .isEqualTo(races);
      racy += races ? 1 : 0;
    }
    assertThat(racy).isBetween(1000, 4000);
  }

  /** Several accesses that can share, and one that cannot, mostly by close neighbours. */
  private static int[][] script(Random random) {
    int[][] script = new int[ROUNDS][ITEMS];
    int shared = READ + random.nextInt(2);
    int span = new int[] {2, 3, 4, GROUP, ITEMS}[random.nextInt(5)];
    for (int left = 1 + random.nextInt(6); left >= 0; left--) {
      script[random.nextInt(ROUNDS)][ITEMS - 1 - random.nextInt(span)] =
          left == 0 ? READ + random.nextInt(3) : shared;
    }
    return script;
  }

  private static List<Access> accesses(int[][] script) {
    List<Access> all = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (int item = 0; item < ITEMS; item++) {
        if (script[round][item] != 0) {
          all.add(new Access(item, round, script[round][item]));
        }
      }
    }
    return all;
  }

  private static boolean race(Access a, Access b, int[] after) {
    for (int round = Math.min(a.round, b.round); round < Math.max(a.round, b.round); round++) {
      int width =
          after[round] == GROUP_BARRIER ? GROUP : after[round] == SUBGROUP_BARRIER ? SUBGROUP : 1;
      if (a.item / width == b.item / width) {
        return false;
      }
    }
    return a.item != b.item && (a.kind != b.kind || a.kind == WRITE);
  }
}
