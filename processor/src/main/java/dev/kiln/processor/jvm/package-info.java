/**
 * Writes a kernel with barriers as a JVM class that runs a group on one thread: a loop over the
 * items for each stretch between two sync points. The class computes what the Java method does, bit
 * for bit, and names nothing of the user's. Imports the IR, the passes for barriers and local
 * zeros, the description, and ASM, which no other package imports.
 */
@NullMarked
package dev.kiln.processor.jvm;

import org.jspecify.annotations.NullMarked;
