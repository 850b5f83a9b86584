package dev.kiln.spi;

import org.jspecify.annotations.Nullable;

/**
 * Calls a kernel's own method for a span of work-items. Each kernel has its own loop in the
 * launcher, so that the JIT inlines the method however many kernels a program has.
 */
@FunctionalInterface
@SuppressWarnings("exports") // Users need not have JSpecify.
public interface Loop {
  /**
   * Runs the span.
   *
   * @param arguments those of the blocking launch method, after the range
   * @return for a reduction, the combined value, which for an empty span is the identity
   */
  @Nullable Object run(@Nullable Object receiver, Object[] arguments, Span span);
}
