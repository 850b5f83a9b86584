package dev.kiln.runtime.check;

import dev.kiln.Range;
import java.util.Arrays;
import java.util.List;

/**
 * Knows which earlier accesses are ordered before those of the item that runs.
 *
 * <p>Groups run one after another. A group runs in rounds, in each of which every item that can go
 * on has a turn up to the next place where it waits. Turns are numbered through the whole launch,
 * so one number says who made an access and when. The last barrier of the group, and that of each
 * subgroup, is a single number too.
 */
final class Clock {
  /** The number of items in a group. A kernel that cannot see its group has groups of one. */
  final int size;

  final int subgroup;

  private final Range range;
  private final int[] sides = new int[3];

  /** The first turn of each group so far; empty if each has only one round. */
  private long[] firsts;

  private long group = -1;
  private long groupStart;
  private long round;
  private long groupBarrier;
  private final long[] subgroupBarriers;
  private long now;

  Clock(Range range, boolean grouped, int subgroup, boolean waits) {
    this.range = range;
    this.subgroup = subgroup;
    Arrays.setAll(sides, d -> grouped ? range.group(d) : 1);
    size = sides[0] * sides[1] * sides[2];
    subgroupBarriers = new long[(size - 1) / subgroup + 1];
    firsts = new long[waits ? 16 : 0];
    round = -size;
  }

  /** Starts the first round of the next group, if there is one. */
  boolean nextGroup() {
    if (++group == range.count() / size) {
      return false;
    }
    round += size;
    groupStart = round;
    groupBarrier = round;
    if (firsts.length > 0) {
      firsts = group < firsts.length ? firsts : Arrays.copyOf(firsts, 2 * firsts.length);
      firsts[(int) group] = round;
    }
    return true;
  }

  void nextRound() {
    round += size;
  }

  /** Notes that a subgroup starts this round behind a meeting. */
  void pass(int number, Meeting.Kind kind) {
    if (kind == Meeting.Kind.GROUP_BARRIER) {
      groupBarrier = round;
    } else if (kind == Meeting.Kind.SUBGROUP_BARRIER) {
      subgroupBarriers[number] = round;
    }
  }

  void turnOf(int item) {
    now = round + item;
  }

  long now() {
    return now;
  }

  /** The number in its group of the item that runs. */
  int item() {
    return (int) (now - round);
  }

  /** The turn that an item of the group has in this round. */
  long turn(int item) {
    return round + item;
  }

  boolean isInGroup(long turn) {
    return turn >= groupStart;
  }

  boolean isInRound(long turn) {
    return turn >= round;
  }

  /** Whether a turn of this group belongs to the subgroup that runs. */
  boolean isInSubgroup(long turn) {
    return itemOf(turn) / subgroup == item() / subgroup;
  }

  /** Whether every device finishes that turn's accesses before those of this one. */
  boolean isOrdered(long turn) {
    return turn == now
        || (isInGroup(turn)
            && (turn < groupBarrier
                || itemOf(turn) == item()
                || (turn < subgroupBarriers[item() / subgroup] && isInSubgroup(turn))));
  }

  /** Sets the slots that tell the running item who it is. */
  void identify(long[] slots) {
    identify(group, item(), slots);
  }

  /** The three indexes of the item that had a turn. */
  List<Integer> indexes(long turn) {
    long number = turn / size;
    if (firsts.length > 0) {
      int found = Arrays.binarySearch(firsts, 0, (int) group + 1, turn);
      number = found >= 0 ? found : -found - 2;
    }
    long[] ids = new long[Code.IDS];
    identify(number, itemOf(turn), ids);
    return List.of((int) ids[0], (int) ids[1], (int) ids[2]);
  }

  int rank() {
    return range.rank();
  }

  private int itemOf(long turn) {
    return (int) (turn % size);
  }

  private void identify(long number, int item, long[] ids) {
    long groups = number;
    int items = item;
    for (int d = 0; d < 3; d++) {
      int count = range.size(d) / sides[d];
      ids[3 + d] = items % sides[d];
      ids[6 + d] = groups % count;
      ids[d] = range.offset(d) + ids[6 + d] * sides[d] + ids[3 + d];
      ids[9 + d] = range.size(d);
      ids[12 + d] = sides[d];
      ids[15 + d] = count;
      items /= sides[d];
      groups /= count;
    }
  }
}
