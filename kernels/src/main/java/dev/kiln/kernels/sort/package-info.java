/**
 * A stable radix sort, eight bits a pass from the lowest. Each pass counts the digits of each share
 * of the keys, scans the counts, and moves the keys. No group waits for another.
 *
 * <p>It imports Kiln's API, {@code base} and {@code scan}.
 */
@NullMarked
package dev.kiln.kernels.sort;

import org.jspecify.annotations.NullMarked;
