package dev.kiln.compiler.description;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Planner;
import dev.kiln.compiler.prove.KnownLaunch;

/** A plan that was made at launch, and its OpenCL C. */
public record Replanned(Variants variants, String source) {

  /** Plans and prints a kernel of the named class. */
  public static Replanned of(String owner, Kernel kernel, KnownLaunch launch) {
    var source = new SourceFile(owner);
    Variants variants = Variants.of(Planner.replan(kernel, launch), source);
    return new Replanned(variants, source.text());
  }
}
