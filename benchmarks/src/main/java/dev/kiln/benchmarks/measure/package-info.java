/**
 * Timing, checking and reporting. Every contender is timed by the same clock and the same loop. It
 * imports nothing else of Kiln.
 */
@NullMarked
package dev.kiln.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
