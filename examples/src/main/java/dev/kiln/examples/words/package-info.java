/** Counts words in a file of any size. {@code WordCounter} is the part that uses Kiln. */
@NullMarked
package dev.kiln.examples.words;

import org.jspecify.annotations.NullMarked;
