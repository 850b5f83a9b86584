package dev.kiln.processor.description;

import dev.kiln.processor.handwritten.HandWritten;
import dev.kiln.processor.ir.Kernel;

/**
 * A hand-written kernel, and its Java method as JTP needs to know it.
 *
 * @param java lowered only if it can see its group, and so may have barriers to be split at
 * @param opaque whether it may have barriers, but could not be lowered
 */
public record Twin(HandWritten source, Kernel java, boolean opaque) {}
