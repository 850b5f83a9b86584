/**
 * The ten kernels of baselines.cl as ordinary Kiln Java, each with its data, its answer in plain
 * Java and its rivals. It may import Kiln's API, measure and aparapi.
 */
@NullMarked
package dev.kiln.benchmarks.jobs;

import org.jspecify.annotations.NullMarked;
