package dev.kiln.processor.description;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.processor.handwritten.HandWritten;

/**
 * A hand-written kernel, and its Java method as JTP needs to know it.
 *
 * @param java only an outline, unless it is lowered
 * @param opaque whether it may have barriers, but cannot be split at them
 */
public record Twin(HandWritten source, Kernel java, boolean lowered, boolean opaque) {}
