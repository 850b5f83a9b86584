package dev.kiln.compiler.collision;

import dev.kiln.compiler.prove.Term;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a launch must know about the items of a kernel meeting at an element.
 *
 * @param dependences those for which it is refused
 * @param apart by input; where one fails, some launches check that no item reads what another
 *     writes
 */
public record Hazards(
    List<Updated> updated, List<Dependence> dependences, Map<Integer, Term> apart) {
  public static final Hazards NONE = new Hazards(List.of(), List.of(), Map.of());

  /**
   * A memory at whose elements the updates of several items may meet.
   *
   * @param input -1 for local memory
   * @param merge what merges copies that began as identities; null if copies will not do
   * @param owned when they do not meet, given that the memory is not reached twice
   */
  public record Updated(int input, @Nullable Family merge, Term owned) {}
}
