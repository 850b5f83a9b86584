/**
 * Runs random programs on inputs at the edge of what Java accepts. The inputs of a program depend
 * on its seed alone. It imports the generator, the differential harness and Kiln's public API.
 */
@NullMarked
package dev.kiln.tests.campaign;

import org.jspecify.annotations.NullMarked;
