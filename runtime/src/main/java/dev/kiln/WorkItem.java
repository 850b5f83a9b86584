package dev.kiln;

/**
 * A kernel's view of its place in the range and in its group. A kernel that takes one needs a group
 * size that divides the range.
 *
 * <p>In a dimension that the range lacks, every id is 0 and every size and count is 1. The methods
 * of {@link Peers} work across the whole group.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface WorkItem extends Peers {
  /** The index in the range, its offset included. */
  int globalId(int dimension);

  /** The index in the group. */
  int localId(int dimension);

  /** The index of the group, counted from 0. */
  int groupId(int dimension);

  /** The size of the range. */
  int globalSize(int dimension);

  /** The size of a group. */
  int localSize(int dimension);

  /** The number of groups. */
  int groupCount(int dimension);

  /**
   * Waits for the other items of the group, and makes their writes to local and global arrays
   * visible. Every item of the group must reach it.
   */
  @Override
  void barrier();

  /** This item's subgroup. The kernel must give its {@linkplain Kernel#group group size}. */
  Subgroup subgroup();
}
