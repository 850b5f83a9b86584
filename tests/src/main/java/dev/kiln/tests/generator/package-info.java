/**
 * Writes random kernels as Java text. A program depends on its seed alone, is well typed, and for
 * every value that its inputs' roles allow it ends soon and has no race. It may fault. This package
 * imports nothing of Kiln.
 */
@NullMarked
package dev.kiln.tests.generator;

import org.jspecify.annotations.NullMarked;
