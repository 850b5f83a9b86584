/**
 * Rewrites a plan for a device that lacks a {@link dev.kiln.compiler.adapt.Feature}, so that it
 * still gives Java's results. The variants keep their conditions and their arguments. The
 * arithmetic itself is the runtime's kernel code. Imports built-ins, the IR, collisions and plans.
 */
@NullMarked
package dev.kiln.compiler.adapt;

import org.jspecify.annotations.NullMarked;
