/**
 * Links a kernel with the methods that it calls, and lowers it to {@link dev.kiln.compiler.ir}.
 * Arrays, objects, lambdas and text are tracked here at compile time, so that none of them is a
 * value in the IR. {@code Linker} repeats the work until {@code EarlierAttempts} learns nothing
 * more. After an error it goes on with a stand-in, to find the others.
 *
 * <p>{@code Lowering} holds the parts. {@code Instances}, {@code Cells} and the slots are for a
 * work-item's own objects, the classes named {@code Host...} for the host's, {@code Deferrals} and
 * {@code Exceptions} for what only the host makes, and {@code Calls} and {@code Recursion} for
 * methods. Imports the tree, the IR and its passes, the model's records, the built-ins and the
 * proof that local memory is written first.
 */
@NullMarked
package dev.kiln.processor.lower;

import org.jspecify.annotations.NullMarked;
