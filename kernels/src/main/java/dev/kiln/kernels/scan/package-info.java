/**
 * Prefix sums and compaction. The input is cut into tiles: one launch sums each, a second scans the
 * sums, and a third scans each tile from its sum. No group waits for another, so results are the
 * same on every run.
 *
 * <p>It imports Kiln's API and {@code base}.
 */
@NullMarked
package dev.kiln.kernels.scan;

import org.jspecify.annotations.NullMarked;
