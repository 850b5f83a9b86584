package dev.kiln.runtime.launch;

import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.prove.TermTable;
import dev.kiln.runtime.order.Use;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a launch's inputs decide.
 *
 * @param terms the values of the terms of the build's plan
 * @param plan the one that holds the variant
 * @param uses what the launch does to the memory of each array
 * @param memo what the back end works out from the same inputs
 */
record Choice(
    TermTable.Values terms,
    LinkedVariants plan,
    Variant variant,
    List<Use> uses,
    AtomicReference<@Nullable Object> memo) {}
