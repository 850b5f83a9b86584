/**
 * Writes lowered kernels as code for the runtime's race checker: a register machine of primitives,
 * in which each access of memory keeps its source line. It starts from the IR before any proof, so
 * it trusts none. Imports the IR, the words of stored formats, and the JVM's view of records.
 */
@NullMarked
package dev.kiln.processor.check;

import org.jspecify.annotations.NullMarked;
