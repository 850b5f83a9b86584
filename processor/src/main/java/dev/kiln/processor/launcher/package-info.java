/**
 * Writes a class's launcher from its signatures. A launcher compiles without warnings whatever the
 * user's names are, and calls only {@code dev.kiln} and {@code dev.kiln.spi}. Imports the model,
 * and is the only package that imports JavaPoet.
 */
@NullMarked
package dev.kiln.processor.launcher;

import org.jspecify.annotations.NullMarked;
