package dev.kiln;

/**
 * Neighbours in a group, its lanes, that a GPU runs in step and that exchange values without
 * memory. It has the {@linkplain Kernel#subgroup width that the kernel declares} on every device.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
@KernelCode
public interface Subgroup extends Peers {
  /** This item's number in the subgroup. */
  int lane();

  /** The number of lanes. */
  int size();

  /** The subgroup's number in the group. */
  int id();

  /** The number of subgroups in the group. */
  int count();

  /** One bit for each lane that passes true; lane 0 has the lowest. */
  int ballot(boolean vote);

  /** Whether some lane passes true. */
  default boolean any(boolean vote) {
    return ballot(vote) != 0;
  }

  /** Whether every lane passes true. */
  default boolean all(boolean vote) {
    return ballot(!vote) == 0;
  }
}
