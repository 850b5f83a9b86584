package dev.kiln.compiler.description;

import dev.kiln.compiler.ir.Site;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.prove.Term;
import java.util.List;
import java.util.Map;

/**
 * The programs of one plan of a kernel.
 *
 * @param list the first one whose conditions hold runs
 * @param assumed each condition of the proof, and the first site whose check it replaces
 * @param kept the checks that even the fastest variant makes
 */
public record Variants(List<Variant> list, Map<Term, Site> assumed, List<Plan.Remaining> kept) {

  /** Prints each variant to the source file. */
  public static Variants of(Plan plan, SourceFile source) {
    return new Variants(
        plan.variants().stream().map(variant -> Variant.of(plan, variant, source)).toList(),
        plan.origins(),
        plan.remaining());
  }

  static Variants only(Variant variant) {
    return new Variants(List.of(variant), Map.of(), List.of());
  }

  /** The variant with every check, given whether a launch reaches each written array only once. */
  public Variant checked(boolean distinct) {
    return list.stream()
        .filter(variant -> distinct && variant.label().equals("checked"))
        .findFirst()
        .orElse(last());
  }

  public Variant last() {
    return list.get(list.size() - 1);
  }
}
