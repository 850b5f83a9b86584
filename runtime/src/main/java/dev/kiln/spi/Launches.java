package dev.kiln.spi;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Range;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the kernels of a class, or the one that was made for the lambdas of one call. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public interface Launches {
  /**
   * Runs a kernel on Java arrays and waits for it.
   *
   * @param receiver null for a static kernel
   * @param combine null unless the kernel reduces
   * @return the result of a reduction, or else null
   */
  @Nullable Object run(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] arguments);

  /** Starts a kernel on device arrays. For a reduction, the last argument takes the result. */
  Event start(
      String kernel,
      Loop loop,
      @Nullable BinaryOperator<Object> combine,
      CommandQueue queue,
      @Nullable Object receiver,
      Range range,
      Object[] arguments,
      Event[] after);
}
