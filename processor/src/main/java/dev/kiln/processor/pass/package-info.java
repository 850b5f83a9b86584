/**
 * Passes over the IR that lowering needs to finish its work. They know nothing of trees or values,
 * and import only the compiler.
 */
@NullMarked
package dev.kiln.processor.pass;

import org.jspecify.annotations.NullMarked;
