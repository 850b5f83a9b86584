package dev.kiln.runtime.check;

import org.jspecify.annotations.Nullable;

/**
 * One of a kernel's memories in one launch.
 *
 * @param start the position of index 0
 * @param shadow shared by all names for one buffer; null if nothing can race here
 * @param unpushed null unless the host has changed some of its elements
 */
record Area(
    Listing.Declared declared,
    Cells cells,
    int start,
    @Nullable Shadow shadow,
    MirrorStorage.@Nullable Unpushed unpushed) {

  /** Such as {@code grid[2][5]}. */
  String element(int position) {
    return declared.name() + cells.subscripts(position);
  }
}
