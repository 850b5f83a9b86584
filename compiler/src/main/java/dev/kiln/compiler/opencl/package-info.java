/**
 * Prints planned kernels as OpenCL C 1.2 that reads as if written by hand and builds without
 * warnings. It decides nothing about meaning, and its output depends on neither the locale nor the
 * JDK. Imports the IR and the plan.
 */
@NullMarked
package dev.kiln.compiler.opencl;

import org.jspecify.annotations.NullMarked;
