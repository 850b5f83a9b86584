/**
 * Finds where two work-items may meet at one element, so that a kernel computes what its loop
 * would. Commutative updates become atomic unless each item has its own element, and other
 * dependences are refused where they are sure. A doubt costs speed in the first case, and a refusal
 * in the second. What only a run can tell is left to marks beside the elements, in all launches or
 * in samples. Imports the IR and the prover's terms.
 */
@NullMarked
package dev.kiln.compiler.collision;

import org.jspecify.annotations.NullMarked;
