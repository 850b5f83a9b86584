/**
 * Writes a class's launcher from its signatures. A launcher compiles without warnings whatever the
 * user's names are, and calls only {@code dev.kiln}, {@code dev.kiln.spi} and {@code
 * dev.kiln.aparapi}. Imports the model and the reader of Aparapi's classes, and is the only package
 * that imports JavaPoet.
 */
@NullMarked
package dev.kiln.processor.launcher;

import org.jspecify.annotations.NullMarked;
