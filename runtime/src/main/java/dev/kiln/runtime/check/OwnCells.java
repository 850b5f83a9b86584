package dev.kiln.runtime.check;

import dev.kiln.DeviceMemoryException;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Type;
import java.util.Arrays;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Local or private memory. */
final class OwnCells implements Cells {
  final int count;

  private final int[] lengths;
  private final int leaves;
  private final long blank;
  private final long[] @Nullable [] copies;
  private final IntSupplier copy;

  /** There are some copies of it, and a function that says which is in use. */
  OwnCells(int[] lengths, Type element, int copies, IntSupplier copy) {
    this.lengths = lengths;
    leaves = Leaves.of(element).size();
    blank = element instanceof EnumType ? -1 : 0;
    this.copies = new long[copies][];
    this.copy = copy;
    // A negative length is a fault, which the kernel raises before it uses the array.
    double all = Arrays.stream(lengths).asDoubleStream().reduce(1, (a, b) -> a * Math.max(0, b));
    if (all * leaves > 1 << 30) {
      throw new DeviceMemoryException(
          "The race checker has no room for an array of the lengths " + Arrays.toString(lengths));
    }
    count = (int) all;
  }

  @Override
  public void load(int position, long[] slots, int[] value) {
    long[] values = values();
    for (int i = 0; i < value.length; i++) {
      slots[value[i]] = values[position * leaves + i];
    }
  }

  @Override
  public void store(int position, long[] slots, int[] value) {
    long[] values = values();
    for (int i = 0; i < value.length; i++) {
      values[position * leaves + i] = slots[value[i]];
    }
  }

  @Override
  public String subscripts(int position) {
    var text = new StringBuilder();
    int rest = position;
    for (int d = lengths.length - 1; d >= 0; d--) {
      text.insert(0, "[" + rest % lengths[d] + "]");
      rest /= lengths[d];
    }
    return text.toString();
  }

  void zero() {
    Arrays.fill(copies, null);
  }

  private long[] values() {
    int number = copies.length == 1 ? 0 : copy.getAsInt();
    long[] values = copies[number];
    if (values == null) {
      values = new long[count * leaves];
      Arrays.fill(values, blank);
      copies[number] = values;
    }
    return values;
  }
}
