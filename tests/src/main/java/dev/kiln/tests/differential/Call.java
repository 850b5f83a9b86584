package dev.kiln.tests.differential;

import dev.kiln.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one launch, which running it changes.
 *
 * @param arguments those of the launch method, after the range
 */
public record Call(Range range, @Nullable Object receiver, List<Object> arguments) {}
