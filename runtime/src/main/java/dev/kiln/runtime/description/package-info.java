/** Hand-written OpenCL C as text. Imports nothing of Kiln. */
@NullMarked
package dev.kiln.runtime.description;

import org.jspecify.annotations.NullMarked;
