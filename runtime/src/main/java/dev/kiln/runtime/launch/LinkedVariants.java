package dev.kiln.runtime.launch;

import dev.kiln.compiler.adapt.Obstacle;
import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.description.Variants;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.prove.Term;
import dev.kiln.compiler.prove.TermTable;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One plan of a kernel, ready to choose from. */
final class LinkedVariants {
  final Variants variants;
  final TermTable terms = new TermTable();

  final Map<String, Obstacle> obstacles;
  private final Function<Variant, String> programs;

  /** The function gives the OpenCL C of a variant. */
  LinkedVariants(
      Variants variants, Function<Variant, String> programs, Map<String, Obstacle> obstacles) {
    this.obstacles = obstacles;
    this.variants = variants;
    this.programs = programs;
    for (Variant variant : variants.list()) {
      for (Term condition : variant.conditions()) {
        terms.add(condition);
      }
    }
  }

  /** The first variant whose conditions hold, given whether no written array is reached twice. */
  @Nullable Variant first(TermTable.Values values, boolean distinct) {
    for (Variant variant : variants.list()) {
      if ((distinct || !variant.distinct()) && values.allHold(variant.conditions())) {
        return variant;
      }
    }
    return null;
  }

  /** Whether a launch that reaches no written array twice can run one of them. */
  boolean suits(ToLongFunction<Expr.Host> launch) {
    return first(terms.evaluate(launch), true) != null;
  }

  String program(Variant variant) {
    return programs.apply(variant);
  }
}
