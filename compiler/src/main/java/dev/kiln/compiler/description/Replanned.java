package dev.kiln.compiler.description;

import dev.kiln.compiler.adapt.Adapter;
import dev.kiln.compiler.adapt.Obstacle;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Plan;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A plan that was made at launch, and its OpenCL C.
 *
 * @param obstacles by the label of the variant that has one
 */
public record Replanned(Variants variants, String source, Map<String, Obstacle> obstacles) {
  /**
   * Prints a plan for a kernel of the named class.
   *
   * @param adapter null for a device that lacks nothing
   */
  public static Replanned of(String owner, Plan plan, @Nullable Adapter adapter) {
    var source = new SourceFile(owner);
    Variants variants = Variants.of(adapter == null ? plan : adapter.adapt(plan), source);
    return new Replanned(variants, source.text(), adapter == null ? Map.of() : adapter.obstacles());
  }
}
