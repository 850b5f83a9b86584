package dev.kiln;

import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Reductions and scans, made of shuffles. Floats and doubles come as their bits. Each stands once
 * for 32 bits and once for 64, which take two shuffles. Counts are not put in variables, so that
 * the compiler drops what cannot run.
 */
@KernelCode
final class Collectives {
  private Collectives() {}

  static int reduceInts(Peers peers, int value, IntBinaryOperator op) {
    Subgroup lanes = PeerShape.subgroup(peers);
    int own = butterflyInts(lanes, value, op);
    if (PeerShape.subgroups(peers) == 1) {
      return own;
    }
    // The first subgroup ends up with the result, since its lanes take every subgroup's in turn.
    int part = peers.shuffle(own, lanes.lane() * lanes.size());
    for (int first = lanes.size(); first < PeerShape.subgroups(peers); first += lanes.size()) {
      int more = peers.shuffle(own, (first + lanes.lane()) * lanes.size());
      part = first + lanes.lane() < PeerShape.subgroups(peers) ? op.applyAsInt(part, more) : part;
    }
    for (int step = lanes.size() / 2; step > 0; step /= 2) {
      int other = lanes.shuffle(part, lanes.lane() + step);
      part = lanes.lane() + step < PeerShape.subgroups(peers) ? op.applyAsInt(part, other) : part;
    }
    return peers.shuffle(part, 0);
  }

  private static int butterflyInts(Subgroup lanes, int value, IntBinaryOperator op) {
    int all = value;
    for (int step = 1; step < lanes.size(); step *= 2) {
      all = op.applyAsInt(all, lanes.shuffle(all, lanes.lane() ^ step));
    }
    return PeerShape.alike(all);
  }

  static int scanInts(Peers peers, int value, boolean inclusive, IntBinaryOperator op) {
    Subgroup lanes = PeerShape.subgroup(peers);
    int upTo = prefixInts(lanes, value, op);
    int own = inclusive ? upTo : lanes.shuffle(upTo, lanes.lane() - 1);
    boolean empty = !inclusive && lanes.lane() == 0;
    for (int first = 0; first < PeerShape.subgroups(peers) - 1; first += lanes.size()) {
      int total = peers.shuffle(upTo, (first + lanes.lane() + 1) * lanes.size() - 1);
      int last = Math.min(lanes.id() - first, lanes.size()) - 1;
      int before = lanes.shuffle(prefixInts(lanes, total, op), last);
      if (last >= 0) {
        own = empty ? before : op.applyAsInt(before, own);
        empty = false;
      }
    }
    return empty ? 0 : own;
  }

  private static int prefixInts(Subgroup lanes, int value, IntBinaryOperator op) {
    int upTo = value;
    for (int step = 1; step < lanes.size(); step *= 2) {
      int before = lanes.shuffle(upTo, lanes.lane() - step);
      upTo = lanes.lane() >= step ? op.applyAsInt(before, upTo) : upTo;
    }
    return upTo;
  }

  static long reduceLongs(Peers peers, long value, LongBinaryOperator op) {
    Subgroup lanes = PeerShape.subgroup(peers);
    long own = butterflyLongs(lanes, value, op);
    if (PeerShape.subgroups(peers) == 1) {
      return own;
    }
    // The first subgroup ends up with the result, since its lanes take every subgroup's in turn.
    long part = peers.shuffle(own, lanes.lane() * lanes.size());
    for (int first = lanes.size(); first < PeerShape.subgroups(peers); first += lanes.size()) {
      long more = peers.shuffle(own, (first + lanes.lane()) * lanes.size());
      part = first + lanes.lane() < PeerShape.subgroups(peers) ? op.applyAsLong(part, more) : part;
    }
    for (int step = lanes.size() / 2; step > 0; step /= 2) {
      long other = lanes.shuffle(part, lanes.lane() + step);
      part = lanes.lane() + step < PeerShape.subgroups(peers) ? op.applyAsLong(part, other) : part;
    }
    return peers.shuffle(part, 0);
  }

  private static long butterflyLongs(Subgroup lanes, long value, LongBinaryOperator op) {
    long all = value;
    for (int step = 1; step < lanes.size(); step *= 2) {
      all = op.applyAsLong(all, lanes.shuffle(all, lanes.lane() ^ step));
    }
    return PeerShape.alike(all);
  }

  static long scanLongs(Peers peers, long value, boolean inclusive, LongBinaryOperator op) {
    Subgroup lanes = PeerShape.subgroup(peers);
    long upTo = prefixLongs(lanes, value, op);
    long own = inclusive ? upTo : lanes.shuffle(upTo, lanes.lane() - 1);
    boolean empty = !inclusive && lanes.lane() == 0;
    for (int first = 0; first < PeerShape.subgroups(peers) - 1; first += lanes.size()) {
      long total = peers.shuffle(upTo, (first + lanes.lane() + 1) * lanes.size() - 1);
      int last = Math.min(lanes.id() - first, lanes.size()) - 1;
      long before = lanes.shuffle(prefixLongs(lanes, total, op), last);
      if (last >= 0) {
        own = empty ? before : op.applyAsLong(before, own);
        empty = false;
      }
    }
    return empty ? 0 : own;
  }

  private static long prefixLongs(Subgroup lanes, long value, LongBinaryOperator op) {
    long upTo = value;
    for (int step = 1; step < lanes.size(); step *= 2) {
      long before = lanes.shuffle(upTo, lanes.lane() - step);
      upTo = lanes.lane() >= step ? op.applyAsLong(before, upTo) : upTo;
    }
    return upTo;
  }
}
