/**
 * Links a kernel with the methods that it calls, and lowers it to {@link dev.kiln.compiler.ir}.
 * Arrays, lambdas and receivers are tracked here at compile time, so that none of them is a value
 * in the IR. After an error it goes on with a stand-in, to find the others. Imports the tree, the
 * IR, the model's records, the built-ins and the proof that local memory is written first.
 */
@NullMarked
package dev.kiln.processor.lower;

import org.jspecify.annotations.NullMarked;
