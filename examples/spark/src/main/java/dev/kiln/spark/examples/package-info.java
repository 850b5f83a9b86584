/**
 * Two Spark jobs that run kernels, and a cluster on loopback to test and time them on. The jobs use
 * only the public API of Kiln and Spark.
 */
@NullMarked
package dev.kiln.spark.examples;

import org.jspecify.annotations.NullMarked;
