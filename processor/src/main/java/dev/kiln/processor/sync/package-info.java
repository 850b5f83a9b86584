/**
 * Barriers: which statements decide whether one is reached, whether all items of a group decide
 * alike, and how a faulting item still reaches them. Imports the IR.
 */
@NullMarked
package dev.kiln.processor.sync;

import org.jspecify.annotations.NullMarked;
