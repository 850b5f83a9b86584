package dev.kiln.spi;

import dev.kiln.KilnProvider;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Links a call that has a kernel of its own: the last step of a chain, or a launch with lambdas.
 * The processor turns such a call into an {@code invokedynamic}, which first hands that kernel to
 * the call's receiver.
 */
public final class Sites {
  private Sites() {}

  /** The runtime's side of {@link Sites#link}. */
  public interface Factory {
    /** A handle from a receiver of that type to one that has the kernel. */
    MethodHandle site(Class<?> receiver, Kernels kernels, String kernel, String captures)
        throws ReflectiveOperationException;

    Launches unlinked(Kernels kernels);
  }

  /** What a launcher uses for kernels that take functions, until a call gives it another. */
  public static Launches unlinked(Kernels kernels) {
    return ((Factory) KilnProvider.get()).unlinked(kernels);
  }

  /**
   * The bootstrap method. It reads no resource, since an error here would be wrapped.
   *
   * @param call the one that javac wrote
   * @param captures which of the kernel's arguments each lambda holds
   * @see Kernels#of
   */
  public static CallSite link(
      MethodHandles.Lookup caller,
      String kernel,
      MethodType type,
      MethodHandle call,
      int version,
      String resource,
      String fingerprint,
      String captures)
      throws ReflectiveOperationException {
    Kernels kernels = Kernels.of(version, caller, caller.lookupClass(), resource, fingerprint);
    Class<?> receiver = type.parameterType(0);
    MethodHandle site = ((Factory) KilnProvider.get()).site(receiver, kernels, kernel, captures);
    return new ConstantCallSite(
        MethodHandles.filterArguments(
            call.asFixedArity().asType(type),
            0,
            site.asType(MethodType.methodType(receiver, receiver))));
  }
}
