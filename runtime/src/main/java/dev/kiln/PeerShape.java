package dev.kiln;

/** Tells a group from a subgroup. The compiler answers these calls itself. */
final class PeerShape {
  private PeerShape() {}

  /** The subgroup of the calling item. */
  static Subgroup subgroup(Peers peers) {
    return peers instanceof WorkItem item ? item.subgroup() : (Subgroup) peers;
  }

  /** The number of subgroups that the peers span. */
  static int subgroups(Peers peers) {
    return peers instanceof WorkItem item ? item.subgroup().count() : 1;
  }

  /** Says that every lane of the subgroup has this value, so that they may branch on it. */
  static int alike(int value) {
    return value;
  }

  static long alike(long value) {
    return value;
  }
}
