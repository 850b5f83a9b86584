/**
 * Makes the variants of a kernel, fastest first, each with the conditions under which it may run.
 * Their bodies are whole entry points without checks in their expressions, so the C writer only
 * prints. Imports the IR, the prover, and the passes for collisions, barriers, local zeros and
 * merging.
 */
@NullMarked
package dev.kiln.compiler.plan;

import org.jspecify.annotations.NullMarked;
