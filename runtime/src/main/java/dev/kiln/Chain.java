package dev.kiln;

import dev.kiln.KilnProvider.ChainCall;
import java.util.ArrayList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A parallel loop in the form of a stream, which starts at {@link Device#range(int, int)}. The
 * processor compiles all its steps into one kernel. So it must be one expression from the range to
 * its last step, and each function must be a lambda or a method reference that is written there, or
 * a {@code static final} field that holds one.
 *
 * <p>The last step runs the kernel on the device's own queue, and waits. Captured arrays are copied
 * as the arguments of a kernel are.
 */
public abstract sealed class Chain
    permits IntChain, LongChain, FloatChain, DoubleChain, ObjectChain, Chain2D, Chain3D {
  private final ChainCall call;

  /** The kernel, which the processor's code in the caller's class puts here. */
  @Nullable Object site;

  Chain(ChainCall call) {
    this.call = call;
  }

  /** The bounds are the first index and the end, for each dimension. */
  static ChainCall over(Device device, int... bounds) {
    return new ChainCall(device, bounds, new ArrayList<>(), new ArrayList<>());
  }

  /** The number of elements. */
  public long count() {
    return (Long) Objects.requireNonNull(run(ChainCall.End.COUNT));
  }

  final ChainCall unchanged() {
    return call;
  }

  final ChainCall then(Class<?> type, Object function) {
    call.types().add(type);
    call.functions().add(Objects.requireNonNull(function));
    return call;
  }

  final @Nullable Object run(ChainCall.End end) {
    return KilnProvider.get().run(call, site, end, null);
  }

  final @Nullable Object run(ChainCall.End end, Class<?> type, Object function) {
    return KilnProvider.get().run(then(type, function), site, end, null);
  }

  final Object result(ChainCall.End end) {
    return Objects.requireNonNull(run(end));
  }

  final boolean test(ChainCall.End end, Class<?> type, Object predicate) {
    return Boolean.TRUE.equals(run(end, type, predicate));
  }

  final @Nullable Object fold(@Nullable Object identity, Class<?> type, Object operator) {
    return KilnProvider.get().run(then(type, operator), site, ChainCall.End.FOLD, identity);
  }
}
