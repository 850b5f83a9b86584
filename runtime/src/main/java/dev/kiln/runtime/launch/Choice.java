package dev.kiln.runtime.launch;

import dev.kiln.runtime.description.Variant;
import dev.kiln.runtime.order.Use;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a launch's inputs decide.
 *
 * @param terms the values of the kernel's terms
 * @param proved the first variant whose conditions hold
 * @param variant the one that runs
 * @param uses what the launch does to the memory of each array
 * @param memo what the back end works out from the same inputs
 */
@SuppressWarnings("ArrayRecordComponent") // Choices are never compared.
record Choice(
    long[] terms,
    Variant proved,
    Variant variant,
    List<Use> uses,
    AtomicReference<@Nullable Object> memo) {}
