package dev.kiln.runtime.launch;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.prove.Term;
import dev.kiln.runtime.backend.KernelBuild;

/** A variant without a launch, of a kernel that has no specialised parameter. */
record UnboundVariant(LinkedKernel linked, LinkedVariants plan, Variant variant)
    implements KernelBuild {
  @Override
  public String name() {
    return linked.name;
  }

  @Override
  public KernelSpec kernel() {
    return linked.spec;
  }

  @Override
  public String program() {
    return plan.program(variant);
  }

  @Override
  public Object value(int input) {
    throw new IllegalStateException(name() + " is specialised, so only a launch can build it");
  }

  @Override
  public long privateBytes() {
    Term term = linked.spec.privateBytes();
    return term == null ? 0 : linked.built.terms.evaluate(leaf -> 0).of(term);
  }
}
