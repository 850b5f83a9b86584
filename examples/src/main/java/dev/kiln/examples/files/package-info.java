/**
 * Reads pictures and tables as people save them, and writes PNG and GIF. What cannot be read is an
 * {@code IOException} that names the file and the cause. Nothing here uses Kiln.
 */
@NullMarked
package dev.kiln.examples.files;

import org.jspecify.annotations.NullMarked;
