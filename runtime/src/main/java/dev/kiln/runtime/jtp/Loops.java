package dev.kiln.runtime.jtp;

import dev.kiln.Range;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Workers;
import dev.kiln.spi.Loop;
import java.util.HashMap;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a kernel without barriers, by cutting its range into chunks for the launcher's loop. */
final class Loops {
  /** Enough to even out items of unequal cost, and few enough to cost nothing. */
  private static final int CHUNKS_PER_THREAD = 16;

  private static final long WAKE_NANOS = 10_000;

  private final Launch.Body body;
  private final Range range;
  private final int subgroup;
  private final PrivateCopies copies;
  private final int threads;

  Loops(Launch launch, PrivateCopies copies) {
    body = launch.body();
    range = launch.range();
    subgroup = launch.kernel().subgroup();
    this.copies = copies;
    threads = copies.threads;
  }

  void forEachItem(Loop loop) {
    long count = range.count();
    long first = count >= 256 && count <= 65_536 ? runAloneBriefly(loop) : 0;
    if (first < count) {
      long size = divideUp(count - first, (long) threads * CHUNKS_PER_THREAD);
      Workers.run(
          (int) divideUp(count - first, size),
          threads,
          i -> runItems(loop, first + i * size, size, null));
    }
  }

  /** A short range may be done before a helper could wake. Returns how many items are. */
  private long runAloneBriefly(Loop loop) {
    long count = range.count();
    long start = System.nanoTime();
    long done = 0;
    for (long step = count / 256;
        done < count && System.nanoTime() - start < WAKE_NANOS;
        step = Math.min(8 * step, count / 4)) {
      runItems(loop, done, step, null);
      done += step;
    }
    return done;
  }

  void forEachGroup() {
    long groups = range.count() / Item.groupSize(range);
    long size = divideUp(groups, (long) threads * CHUNKS_PER_THREAD);
    Workers.run(
        (int) divideUp(groups, size),
        threads,
        i -> runGroups(i * size, Math.min(groups, (i + 1) * size)));
  }

  /** The chunks and their tree depend on the range alone, so the bits do not depend on timing. */
  Object reduce(BinaryOperator<Object> combine) {
    long count = range.count();
    // Short chunks also keep the rounding error of a float sum small.
    long size = Math.max(Math.min(divideUp(count, 256), 16_384), divideUp(count, 65_536));
    var partials = new Object[(int) divideUp(count, size)];
    Workers.run(
        partials.length,
        threads,
        i -> partials[i] = Objects.requireNonNull(runItems(body.loop(), i * size, size, combine)));
    for (int step = 1; step < partials.length; step *= 2) {
      for (int i = 0; i + step < partials.length; i += 2 * step) {
        partials[i] = combined(combine, partials[i], partials[i + step]);
      }
    }
    return partials[0];
  }

  private @Nullable Object runItems(
      Loop loop, long first, long size, @Nullable BinaryOperator<Object> combine) {
    Item item = newItem();
    Object[] arguments = copies.take();
    Object result = null;
    long next = first;
    long end = Math.min(range.count(), next + size);
    int x = (int) (next % range.size(0));
    int y = (int) (next / range.size(0) % range.size(1));
    int z = (int) (next / range.size(0) / range.size(1));
    while (next < end) {
      int length = (int) Math.min(range.size(0) - x, end - next);
      item.span(range.offset(0) + x, length, range.offset(1) + y, range.offset(2) + z);
      Object value = loop.run(body.receiver(), arguments, item);
      if (combine != null && value != null) {
        result = result == null ? value : combined(combine, result, value);
      }
      next += length;
      x = 0;
      if (++y == range.size(1)) {
        y = 0;
        z++;
      }
    }
    copies.giveBack(arguments);
    return result;
  }

  private void runGroups(long first, long end) {
    Item item = newItem();
    Object[] arguments = copies.take();
    int width = range.group(0);
    int size = Item.groupSize(range);
    for (long group = first; group < end; group++) {
      item.enterGroup(group);
      item.dropLocalMemory();
      for (int row = 0; row < size; row += width) {
        body.loop().run(body.receiver(), arguments, item.spanOfGroup(row, width));
      }
    }
    copies.giveBack(arguments);
  }

  /** A fault in the user's combining method belongs to no item, so it goes to the first. */
  private Object combined(BinaryOperator<Object> combine, Object left, Object right) {
    try {
      return combine.apply(left, right);
    } catch (RuntimeException | AssertionError e) {
      throw newItem().span(0, 0, range.offset(1), range.offset(2)).fault(range.offset(0), e);
    }
  }

  private Item newItem() {
    return new Item(
        range, subgroup, new HashMap<>(), Loops::unexpectedBarrier, Loops::unexpectedBarrier);
  }

  private static void unexpectedBarrier() {
    throw new IllegalStateException("The kernel was compiled without this barrier. Rebuild it.");
  }

  private static long divideUp(long a, long b) {
    return (a + b - 1) / b;
  }
}
