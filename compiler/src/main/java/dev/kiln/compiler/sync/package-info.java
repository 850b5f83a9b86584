/**
 * Barriers: which statements decide whether one is reached, whether all items of a group decide
 * alike, how a faulting item still reaches them, how subgroups that part are kept in step, and what
 * a CPU's driver needs to get them right. Imports the IR.
 */
@NullMarked
package dev.kiln.compiler.sync;

import org.jspecify.annotations.NullMarked;
