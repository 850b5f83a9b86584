package dev.kiln.processor.handwritten;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.ir.Kernel;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A hand-written kernel, and its Java method as JTP needs to know it.
 *
 * @param java only an outline, unless it is lowered
 * @param opaque whether it may have barriers, but cannot be split at them
 */
public record Twin(HandWritten source, Kernel java, boolean lowered, boolean opaque) {
  private static final Pattern DOUBLE = Pattern.compile("[( ]double\\d*[ ,)]");

  public KernelSpec spec(KernelSpec.@Nullable Split split) {
    return KernelSpec.handWritten(
        java,
        lowered,
        split,
        DOUBLE.matcher(source.prototype()).find() ? List.of(KernelSpec.Feature.DOUBLE) : List.of(),
        source.inputs(),
        Variant.handWritten(source.entry(), source.arguments()),
        new KernelSpec.HandWritten(source.prototype(), source.files()));
  }
}
