package dev.kiln.runtime.jtp;

import dev.kiln.spi.Loop;
import dev.kiln.spi.Span;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The pattern of the hidden classes that {@link ConstantLoops} defines, and never itself loaded for
 * use. The JIT takes a static final handle, and all that is bound in it, for a constant.
 */
final class ConstantLoop implements Loop {
  /** Gives the arguments again, with copies of the short arrays. */
  private static final MethodHandle PREPARE = handle(0);

  /** Calls the kernel, given the receiver, three indexes and the arguments. */
  private static final MethodHandle ITEM = handle(1);

  private static MethodHandle handle(int index) {
    try {
      return MethodHandles.classDataAt(
          MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class, index);
    } catch (IllegalAccessException e) {
      throw new LinkageError("A class may read its own data", e);
    }
  }

  @Override
  public @Nullable Object run(@Nullable Object receiver, Object[] given, Span span) {
    int x = span.from();
    int y = span.index(1);
    int z = span.index(2);
    try {
      var arguments = (Object[]) PREPARE.invokeExact(given);
      for (int end = span.to(); x < end; x++) {
        ITEM.invokeExact(receiver, x, y, z, arguments);
      }
      return null;
    } catch (Throwable thrown) {
      throw span.fault(x, thrown);
    }
  }
}
