package dev.kiln.spi;

import dev.kiln.CommandQueue;
import dev.kiln.Event;
import dev.kiln.Kept;
import dev.kiln.KilnProvider;
import dev.kiln.Range;
import java.lang.invoke.MethodHandles;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The compiled kernels of one class. */
@SuppressWarnings("exports") // Users need not have JSpecify.
public interface Kernels {
  /** The runtime's side of {@link Kernels#of}. */
  interface Factory {
    Kernels kernels(
        int version,
        MethodHandles.Lookup lookup,
        Class<?> owner,
        String resource,
        String fingerprint);
  }

  /**
   * Names a class's resources, which are read at the first launch.
   *
   * @param version of the launcher, for {@link #checkVersion}
   * @param lookup the launcher's own, through which the runtime reads fields
   * @param resource their path, without the extension
   * @param fingerprint what the description must hold if it is as new as the launcher
   */
  static Kernels of(
      int version,
      MethodHandles.Lookup lookup,
      Class<?> owner,
      String resource,
      String fingerprint) {
    return ((Factory) KilnProvider.get()).kernels(version, lookup, owner, resource, fingerprint);
  }

  /**
   * Refuses a launcher that another version of Kiln wrote. {@link #of} cannot: it runs in a static
   * initialiser, which would turn the message into a linkage error.
   */
  void checkVersion();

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

  /** Keeps the arrays in the receiver's fields that kernels use. */
  Kept resident(CommandQueue queue, Object receiver);

  /** The OpenCL C. */
  String source();
}
