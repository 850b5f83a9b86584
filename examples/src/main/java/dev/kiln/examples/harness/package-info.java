/**
 * What every example is given: its device and size, a stopwatch, checks and an output folder. It
 * knows no example, and may import {@code files}.
 */
@NullMarked
package dev.kiln.examples.harness;

import org.jspecify.annotations.NullMarked;
