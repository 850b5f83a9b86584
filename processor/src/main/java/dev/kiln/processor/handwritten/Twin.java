package dev.kiln.processor.handwritten;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * A hand-written kernel, and its Java method as JTP needs to know it.
 *
 * @param java only an outline, unless it is lowered
 * @param opaque whether it may have barriers, but cannot be split at them
 */
public record Twin(HandWritten source, Kernel java, boolean lowered, boolean opaque) {
  public KernelSpec spec(KernelSpec.@Nullable Split split) {
    return KernelSpec.handWritten(java, lowered, split, source.inputs(), source.code());
  }
}
