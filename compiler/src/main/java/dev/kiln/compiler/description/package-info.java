/**
 * What the runtime needs to launch a class's kernels, and how that is made from their plans. A
 * description names classes but loads none. Imports the IR, the passes, the printer and the codec.
 */
@NullMarked
package dev.kiln.compiler.description;

import org.jspecify.annotations.NullMarked;
