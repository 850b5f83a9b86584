package dev.kiln.runtime.launch;

import dev.kiln.DeviceArray;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.runtime.layout.Scalars;
import dev.kiln.runtime.memory.ArrayHandle;
import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the numbers that a kernel's private arrays are sized by. */
final class PrivateLengths {
  private PrivateLengths() {}

  /** The value of a size or a capacity, given those of the inputs before it. */
  static int of(Input input, Object[] values) {
    List<Integer> numbers = Stream.of(input.member().split(" ", -1)).map(Integer::valueOf).toList();
    Object source = values[numbers.get(0)];
    List<Integer> path = numbers.subList(1, numbers.size());
    int size =
        source instanceof DeviceArray<?> || source.getClass().isArray()
            ? longest(source, path.get(0))
            : (int) Scalars.bits(Scalars.at(source, path));
    return input.source() == Input.Source.SIZE
        ? size
        : Integer.highestOneBit(Math.min(Math.max(size, 2), Memory.MOST_PRIVATE_BYTES) - 1) * 2;
  }

  private static int longest(@Nullable Object array, int depth) {
    if (array instanceof ArrayHandle<?> handle) {
      return handle.shape().longest(depth);
    } else if (array == null || depth == 0) {
      return array == null ? 0 : Array.getLength(array);
    }
    return Stream.of((Object[]) array).mapToInt(row -> longest(row, depth - 1)).max().orElse(0);
  }
}
