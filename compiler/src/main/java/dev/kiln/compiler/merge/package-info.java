/**
 * Lets one work-item do the work of several. Items run in no order, so running them in lockstep is
 * as right as any other way, and then they can share loads. The passes take a body whose arrays
 * share no written memory. Imports the IR.
 */
@NullMarked
package dev.kiln.compiler.merge;

import org.jspecify.annotations.NullMarked;
