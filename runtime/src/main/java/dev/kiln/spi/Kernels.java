package dev.kiln.spi;

import dev.kiln.CommandQueue;
import dev.kiln.Kept;
import dev.kiln.KilnProvider;
import java.lang.invoke.MethodHandles;

/** The compiled kernels of one class. */
public interface Kernels extends Launches {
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

  /** Keeps the arrays in the receiver's fields that kernels use. */
  Kept resident(CommandQueue queue, Object receiver);

  /** The OpenCL C. */
  String source();
}
