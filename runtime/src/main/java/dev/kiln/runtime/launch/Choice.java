package dev.kiln.runtime.launch;

import dev.kiln.compiler.collision.Dependence;
import dev.kiln.compiler.collision.Hazards;
import dev.kiln.compiler.description.Variant;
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
 * @param privateBytes the most that one work-item keeps outside registers
 * @param memo what the back end works out from the same inputs
 */
record Choice(
    LinkedVariants plan,
    Variant variant,
    boolean distinct,
    BitSet filled,
    List<Dependence> dependences,
    List<Hazards.Updated> colliding,
    long privateBytes,
    AtomicReference<@Nullable Object> memo) {}
