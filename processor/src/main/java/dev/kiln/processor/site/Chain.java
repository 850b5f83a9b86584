package dev.kiln.processor.site;

import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Local;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chain as it is written.
 *
 * @param starts the first index in each dimension, where that is a constant
 * @param steps the last one too
 */
public record Chain(
    String kernel,
    Supplier<Position> positions,
    List<OptionalInt> starts,
    List<Local> captured,
    List<Step> steps) {

  /**
   * One call. A reduction with an accumulator and a combiner is two steps.
   *
   * @param element the type of the elements that leave it, or for the last step, that reach it
   * @param seeded whether it is a reduction with an identity
   */
  public record Step(String name, @Nullable Operand function, Type element, boolean seeded) {}

  Step last() {
    return steps.get(steps.size() - 1);
  }

  /** Whether it combines its elements with a function of the user's. */
  public static boolean reduces(Step last) {
    return last.function() != null && List.of("reduce", "min", "max").contains(last.name());
  }

  public static boolean gathers(Step last) {
    return List.of("toArray", "toList").contains(last.name());
  }
}
