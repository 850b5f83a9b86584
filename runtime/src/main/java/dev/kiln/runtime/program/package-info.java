/**
 * OpenCL C that is compiled at run time, and the lending of raw handles. Nothing reaches a driver
 * unchecked: not an argument, and not a binary. Imports launches and what they import.
 */
@NullMarked
package dev.kiln.runtime.program;

import org.jspecify.annotations.NullMarked;
