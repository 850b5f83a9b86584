/** The one stored form of descriptions, IR and kernel code. Imports no other package. */
@NullMarked
package dev.kiln.compiler.codec;

import org.jspecify.annotations.NullMarked;
