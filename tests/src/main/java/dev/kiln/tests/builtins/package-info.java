/**
 * Checks every row of the table of built-ins on a device. Imports the table, the runtime, the
 * in-process compiler, the edge values and the command line.
 */
@NullMarked
package dev.kiln.tests.builtins;

import org.jspecify.annotations.NullMarked;
