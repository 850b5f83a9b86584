package dev.kiln.runtime.chain;

import dev.kiln.KilnProvider.ChainCall;
import dev.kiln.KilnProvider.ChainCall.End;
import dev.kiln.Range;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.spi.Loop;
import dev.kiln.spi.Span;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One run of a chain, and the last steps that take a work-item for each index. After the captures,
 * every chain's kernel takes three numbers for each dimension: the first index, the size, and what
 * to add to an id, since a range cannot start below zero. Then come the last step's own.
 */
final class ChainRun {
  /** The elements that JTP tests before it asks whether a match is decided. */
  private static final int MATCH_BLOCK = 64;

  private static final Object NOWHERE = new long[0];

  final Site site;
  final ChainCall call;
  final End end;

  /** After them comes the identity, which an accumulator needs. */
  final @Nullable Object[] functions;

  /** The arguments that come before the last step's. */
  final Object[] common;

  final int[] from = new int[3];
  final int[] size = {1, 1, 1};
  private final CompiledChain chain;
  private final int rank;

  /** Lets JTP's other threads stop, once one has decided a match. */
  private volatile boolean decided;

  ChainRun(CompiledChain chain, ChainCall call, End end, @Nullable Object identity) {
    this.chain = chain;
    this.call = call;
    this.end = end;
    site = chain.site;
    functions = call.functions().toArray(new Object[call.functions().size() + 1]);
    functions[functions.length - 1] = identity;
    rank = call.bounds().length / 2;
    common = site.arguments(functions, 3 * rank);
    for (int d = 0; d < rank; d++) {
      from[d] = call.bounds()[2 * d];
      size[d] = fitting(Math.max(0, (long) call.bounds()[2 * d + 1] - from[d]), "a dimension");
      common[site.captured + 3 * d] = from[d];
      common[site.captured + 3 * d + 1] = size[d];
      common[site.captured + 3 * d + 2] = shift(d);
    }
  }

  void forEach() {
    if (!isEmpty()) {
      launch(range(), (none, arguments, span) -> row(arguments, NOWHERE, 0, span), null);
    }
  }

  /** Null for an empty range. */
  @Nullable Object total() {
    if (isEmpty()) {
      return null;
    }
    Class<?> type = Objects.requireNonNull(site.kernels.resultOf(site.kernel));
    return launch(range(), (none, arguments, span) -> total(type, arguments, span), Total.of(end));
  }

  Object toArray() {
    Object out = Array.newInstance(elementType(0), count());
    if (!isEmpty()) {
      Loop loop =
          (none, arguments, span) -> {
            int y = span.index(1) + shift(1) - from[1];
            int z = span.index(2) + shift(2) - from[2];
            return row(
                arguments,
                out,
                span.from() + shift(0) - from[0] + size[0] * (y + size[1] * z),
                span);
          };
      launch(range(), loop, null, out);
    }
    return out;
  }

  /** Chunks hide from a launch how their indexes depend on each other. */
  void refuseDependences(Class<?> element) {
    String byIndex = chain.byIndex();
    if (!byIndex.isEmpty() && !isEmpty()) {
      Object[] arguments = Arrays.copyOf(common, common.length + 1);
      arguments[common.length] = Array.newInstance(element, 0);
      site.kernels.refuseAs(site.kernel, byIndex, call.device().queue(), range(), arguments);
    }
  }

  /** Whether the kernel of a chain that ends in an array has more to give than that array. */
  boolean filters() {
    return !site.kernels.typeOf(site.kernel, common.length).isArray();
  }

  /** That of one of the last step's arrays. */
  Class<?> elementType(int argument) {
    return site.kernels.typeOf(site.kernel, common.length + argument).componentType();
  }

  /** The number of indexes, for the steps that must number them. */
  int count() {
    return fitting(range().count(), "toArray and reduce");
  }

  @Nullable Object launch(
      Range range, Loop loop, @Nullable BinaryOperator<Object> combine, @Nullable Object... own) {
    Object[] arguments =
        own.length == 0 ? common : Arrays.copyOf(common, common.length + own.length);
    System.arraycopy(own, 0, arguments, common.length, own.length);
    // Timing must not decide how a total or a reduction is rounded.
    boolean coarse = combine != null || CompiledChain.isOrdered(end);
    var body = new Launch.Body(site.kernels.owner(), loop, combine, null, coarse, false);
    return site.kernels.runChain(site.kernel, body, call.device().queue(), range, arguments);
  }

  /** The operator of a reduction as Java. It takes two elements and the functions. */
  MethodHandle operator(Class<?> element) throws ReflectiveOperationException {
    return chain.operator(call, end, element);
  }

  /** Runs the steps as Java. */
  int steps(Object[] arguments, Object out, int next, int x, int length, int y, int z, Span span) {
    return chain
        .steps(call, end, out.getClass())
        .run(site.operands(functions, common, arguments), out, next, x, x + length, y, z, span);
  }

  private @Nullable Object row(Object[] arguments, Object out, int next, Span span) {
    part(arguments, out, next, 0, span.to() - span.from(), span);
    return null;
  }

  private int part(Object[] arguments, Object out, int next, int skipped, int length, Span span) {
    int x = span.from() + shift(0) + skipped;
    return steps(
        arguments, out, next, x, length, span.index(1) + shift(1), span.index(2) + shift(2), span);
  }

  private Object total(Class<?> type, Object[] arguments, Span span) {
    Object total = Total.of(end).start(type);
    boolean matches = end == End.ANY_MATCH || end == End.ALL_MATCH;
    int length = span.to() - span.from();
    int block = matches ? MATCH_BLOCK : length;
    int count = 0;
    for (int left = length; left > 0 && !decided; left -= block) {
      count = part(arguments, total, count, length - left, Math.min(left, block), span);
      if (matches && count > 0) {
        decided = true;
      }
    }
    return Total.finish(type, total, count);
  }

  private boolean isEmpty() {
    return size[0] == 0 || size[1] == 0 || size[2] == 0;
  }

  private int shift(int dimension) {
    return Math.min(from[dimension], 0);
  }

  private Range range() {
    int x = from[0] - shift(0);
    int y = from[1] - shift(1);
    return switch (rank) {
      case 1 -> x == 0 ? Range.of(size[0]) : Range.of(size[0]).withOffset(x);
      case 2 -> Range.of(size[0], size[1]).withOffset(x, y);
      default -> Range.of(size[0], size[1], size[2]).withOffset(x, y, from[2] - shift(2));
    };
  }

  private static int fitting(long count, String limited) {
    if (count > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "This range has %s indexes, and the limit for %s is %s. Split it."
              .formatted(count, limited, Integer.MAX_VALUE));
    }
    return (int) count;
  }
}
