package dev.kiln.runtime.chain;

import dev.kiln.Device;
import dev.kiln.DeviceArray;
import dev.kiln.KilnProvider.ChainCall.End;
import dev.kiln.Range;
import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.layout.PrivateAccess;
import dev.kiln.spi.Loop;
import dev.kiln.spi.Span;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The last steps that keep the order of elements that have no place of their own. Each work-item
 * takes a chunk of neighbouring indexes. The kernel's own arguments start with the first position,
 * the number of positions and the length of a chunk.
 */
final class Chunks {
  /** Enough items to fill a GPU, and few enough for the line that each reads to stay cached. */
  private static final int DEVICE_CHUNKS = 1 << 16;

  /** The elements that JTP filters before it copies those that are left. */
  private static final int JAVA_BLOCK = 1024;

  /** The partial results that one item of a later launch combines. */
  private static final int FOLDED = 256;

  /** The most device memory for the elements that one launch may keep. */
  private static final int BATCH_BYTES = 1 << 28;

  private static final Loop NOT_JAVA = (none, arguments, span) -> null;

  private final ChainRun run;
  private final Device device;
  private final boolean inJava;
  private final int count;
  private final Class<?> element;

  /** What JTP's threads have found, by the position at which each began. */
  private static final class Pieces {
    private record Piece(int position, Object array) {}

    /** Threads that met at a lock would sleep for longer than a piece takes. */
    private final Queue<Piece> pieces = new ConcurrentLinkedQueue<>();

    void put(int position, Object array) {
      pieces.add(new Piece(position, array));
    }

    List<Object> inOrder() {
      List<Piece> sorted = new ArrayList<>(pieces);
      sorted.sort(Comparator.comparingInt(Piece::position));
      List<Object> arrays = new ArrayList<>(sorted.size());
      sorted.forEach(piece -> arrays.add(piece.array));
      return arrays;
    }
  }

  Chunks(ChainRun run) {
    this.run = run;
    device = run.call.device();
    Backend backend = KilnQueue.of(device.queue()).device().memory().backend();
    // The race checker has memory of its own and runs the kernel, not the steps as Java.
    inJava = backend.runsInJava() && backend.sharesHostMemory();
    count = run.count();
    element = run.elementType(3);
    run.refuseDependences(element);
  }

  /** Null if there is neither an identity nor an element. */
  @Nullable Object reduce(@Nullable Object identity) {
    if (count == 0) {
      return identity;
    }
    List<Object> results = inJava ? reduceInJava(identity) : reduceOnDevice(identity);
    Object result = results.isEmpty() ? null : Array.get(results.get(0), 0);
    try {
      MethodHandle operator = results.size() > 1 ? run.operator(element) : null;
      for (int i = 1; operator != null && i < results.size(); i++) {
        result = operator.invoke(result, Array.get(results.get(i), 0), run.functions);
      }
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
    if (result == null && !results.isEmpty() && run.end != End.FOLD) {
      throw new NullPointerException("The result of the reduction is null");
    }
    return result;
  }

  /** The launch has an item for each index, and a chunk is a span of those. */
  private List<Object> reduceInJava(@Nullable Object identity) {
    var results = new Pieces();
    Loop loop =
        (none, arguments, span) -> {
          Object out = Array.newInstance(element, 1);
          int filled = span.from() == 0 && run.end == End.FOLD ? 1 : 0;
          if (filled > 0) {
            Array.set(out, 0, identity);
          }
          if (steps(arguments, out, filled, span.from(), span.to() - span.from(), span) > 0) {
            results.put(span.from(), out);
          }
          return null;
        };
    launchReduction(loop, 1, count, Array.newInstance(element, 0), new boolean[0], identity);
    return results.inOrder();
  }

  /** The operator may read arrays that the device keeps, so it never runs on the host. */
  private List<Object> reduceOnDevice(@Nullable Object identity) {
    int length = divideUp(count, DEVICE_CHUNKS);
    int chunks = divideUp(count, length);
    List<DeviceArray<?>> scratch = new ArrayList<>();
    try {
      Object[] partials = partials(chunks, scratch);
      launchReduction(NOT_JAVA, length, chunks, partials[0], partials[1], identity);
      for (int left = chunks; left > 1; left = divideUp(left, FOLDED)) {
        Object[] fewer = partials(divideUp(left, FOLDED), scratch);
        fold(left, partials, fewer);
        partials = fewer;
      }
      return ((boolean[]) partials[1])[0] ? List.of(partials[0]) : List.of();
    } finally {
      scratch.forEach(DeviceArray::close);
    }
  }

  /** Arrays for results and for whether there are any. Those of the last launch are the host's. */
  private Object[] partials(int length, List<DeviceArray<?>> scratch) {
    if (length == 1) {
      return new Object[] {Array.newInstance(element, 1), new boolean[1]};
    }
    scratch.add(device.allocate(element.arrayType(), length));
    scratch.add(device.allocate(boolean[].class, length));
    return scratch.subList(scratch.size() - 2, scratch.size()).toArray();
  }

  private void launchReduction(
      Loop loop, int length, int chunks, Object out, Object present, @Nullable Object identity) {
    Object[] own = {0, count, length, out, present, identity};
    run.launch(Range.of(chunks), loop, null, run.end == End.FOLD ? own : Arrays.copyOf(own, 5));
  }

  /** The second kernel takes only the operator's captures, which have the same names in both. */
  private void fold(int left, Object[] partials, Object[] fewer) {
    String name = run.site.kernel + "_fold";
    Object[] own = {partials[0], partials[1], 0, left, FOLDED, fewer[0], fewer[1]};
    List<String> wanted = arguments(run.site.kernels.spec(name));
    List<String> all = arguments(run.site.kernels.spec(run.site.kernel));
    Object[] arguments = new Object[wanted.size()];
    int captured = wanted.size() - own.length;
    Arrays.setAll(
        arguments, i -> i < captured ? run.common[all.indexOf(wanted.get(i))] : own[i - captured]);
    run.site.kernels.run(
        name, NOT_JAVA, null, device.queue(), null, Range.of(divideUp(left, FOLDED)), arguments);
  }

  private static List<String> arguments(KernelSpec kernel) {
    return kernel.inputs().stream()
        .filter(input -> input.source() == Input.Source.ARGUMENT)
        .map(Input::name)
        .toList();
  }

  Object toArray() {
    List<Object> pieces = inJava ? gatherInJava() : gatherOnDevice();
    int length = 0;
    for (Object piece : pieces) {
      length += Array.getLength(piece);
    }
    Object all = Array.newInstance(element, length);
    int next = 0;
    for (Object piece : pieces) {
      System.arraycopy(piece, 0, all, next, Array.getLength(piece));
      next += Array.getLength(piece);
    }
    return all;
  }

  private List<Object> gatherOnDevice() {
    List<Object> pieces = new ArrayList<>();
    Input out = run.site.kernels.spec(run.site.kernel).inputs().get(run.common.length + 3);
    int bytes = ((ArrayType) out.type()).leaf().bytes();
    int batch = BATCH_BYTES / bytes;
    for (int left = count; left > 0; left -= batch) {
      gather(count - left, Math.min(left, batch), Math.max(1, Memory.CHUNK_BYTES / bytes), pieces);
    }
    return pieces;
  }

  /** Each chunk claims room for what it keeps, and notes where. So only that much comes back. */
  private void gather(int first, int positions, int longest, List<Object> pieces) {
    int length = Math.min(divideUp(positions, DEVICE_CHUNKS), longest);
    int chunks = divideUp(positions, length);
    int[] starts = new int[chunks];
    int[] lengths = new int[chunks];
    int[] claimed = new int[1];
    try (DeviceArray<?> out = device.allocate(element.arrayType(), positions)) {
      run.launch(
          Range.of(chunks),
          NOT_JAVA,
          null,
          first,
          positions,
          length,
          out,
          starts,
          lengths,
          claimed);
      Object kept = out.slice(0, claimed[0]).download();
      Object ordered = Array.newInstance(element, claimed[0]);
      for (int chunk = 0, next = 0; chunk < chunks; next += lengths[chunk++]) {
        System.arraycopy(kept, starts[chunk], ordered, next, lengths[chunk]);
      }
      pieces.add(ordered);
    }
  }

  private List<Object> gatherInJava() {
    var found = new Pieces();
    Loop loop =
        (none, arguments, span) -> {
          int block = Math.min(span.to() - span.from(), JAVA_BLOCK);
          Object out = Array.newInstance(element, block);
          for (int left = span.to() - span.from(); left > 0; left -= block) {
            int first = span.to() - left;
            int kept = steps(arguments, out, 0, first, Math.min(left, block), span);
            if (kept > 0) {
              Object copy = Array.newInstance(element, kept);
              System.arraycopy(out, 0, copy, 0, kept);
              found.put(first, copy);
            }
          }
          return null;
        };
    if (count > 0) {
      Object unused = Array.newInstance(element, 0);
      run.launch(
          Range.of(count), loop, null, 0, count, 1, unused, new int[0], new int[0], new int[1]);
    }
    return found.inOrder();
  }

  /** Runs the steps for some positions, row by row. */
  private int steps(
      Object[] arguments, Object out, int filled, int first, int positions, Span span) {
    int[] size = run.size;
    int next = filled;
    for (int done = 0; done < positions; ) {
      int x = (first + done) % size[0];
      int row = (first + done) / size[0];
      int length = Math.min(size[0] - x, positions - done);
      next =
          run.steps(
              arguments,
              out,
              next,
              run.from[0] + x,
              length,
              run.from[1] + row % size[1],
              run.from[2] + row / size[1],
              span);
      done += length;
    }
    return next;
  }

  private static int divideUp(int a, int b) {
    return (a - 1) / b + 1;
  }
}
