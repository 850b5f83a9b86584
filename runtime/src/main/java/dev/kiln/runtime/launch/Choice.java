package dev.kiln.runtime.launch;

import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.Variant;
import dev.kiln.runtime.tune.Turn;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What the sizes and scalars of a launch decide. It names no array, so launches on different ones
 * can share it.
 *
 * @param plan the one that holds the variant
 * @param distinct whether no written array is reached twice
 * @param filled the inputs of which the kernel surely writes every element
 * @param dependences those that arise if their two arrays are one
 * @param colliding the arrays in which two items may update one element
 * @param doubtful whether {@link Samples} of its launches must check that no items meet
 * @param privateBytes the most that one work-item keeps outside registers
 * @param memo what the back end works out from the same inputs
 * @param tuned gives the choice that runs in place of this one; null if none does
 * @param turn what the tuner wants, in a choice that it gave
 * @param name what profiles call the variant
 */
record Choice(
    LinkedVariants plan,
    Variant variant,
    boolean distinct,
    BitSet filled,
    List<BoundInputs.Arising> dependences,
    List<Hazards.Updated> colliding,
    boolean doubtful,
    long privateBytes,
    AtomicReference<@Nullable Object> memo,
    @Nullable TunedChoices tuned,
    @Nullable Turn turn,
    String name) {

  /** The same with the one variant of a merged plan. */
  Choice merged(LinkedVariants other) {
    Variant merged = other.variants.last();
    // Each lane has private memory, and so does the code for the edges.
    long bytes = privateBytes * (merged.merge().lanes() + 1);
    return new Choice(
        other,
        merged,
        distinct,
        filled,
        dependences,
        colliding,
        doubtful,
        bytes,
        new AtomicReference<>(),
        null,
        null,
        merged.label());
  }

  /** The same without what the back end has worked out, which includes the group. */
  Choice regrouped() {
    return new Choice(
        plan,
        variant,
        distinct,
        filled,
        dependences,
        colliding,
        doubtful,
        privateBytes,
        new AtomicReference<>(),
        null,
        null,
        name);
  }

  Choice in(Turn wanted) {
    return new Choice(
        plan,
        variant,
        distinct,
        filled,
        dependences,
        colliding,
        doubtful,
        privateBytes,
        memo,
        null,
        wanted,
        name + wanted.note());
  }
}
