/**
 * Checks every row of the table of built-ins on a device. Imports the table, the runtime and the
 * in-process compiler.
 */
@NullMarked
package dev.kiln.tests.builtins;

import org.jspecify.annotations.NullMarked;
