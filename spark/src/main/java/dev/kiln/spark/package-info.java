/**
 * Runs launchers over the partitions of an Apache Spark job. Start at {@link
 * dev.kiln.spark.KilnSpark}.
 *
 * <p>A task holds one batch at a time, and no state outlives it but the runtime's built programs,
 * so Spark may run any task again. The package imports Spark, JOCL and Kiln's public API.
 */
@NullMarked
package dev.kiln.spark;

import org.jspecify.annotations.NullMarked;
