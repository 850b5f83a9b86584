/**
 * The text of hand-written OpenCL C, as the build and the launch must both see it. Nothing here
 * evaluates a condition or expands a macro: that is the driver's job. Imports no other phase.
 */
@NullMarked
package dev.kiln.compiler.source;

import org.jspecify.annotations.NullMarked;
