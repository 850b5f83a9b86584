package dev.kiln.runtime.jtp;

import dev.kiln.Range;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.Workers;
import dev.kiln.spi.Loop;
import java.util.HashMap;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BinaryOperator;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a kernel without barriers, by cutting its range into chunks for the launcher's loop. */
final class Loops {
  /** Enough to even out items of unequal cost, and few enough to cost nothing. */
  private static final int CHUNKS_PER_THREAD = 16;

  private static final long WAKE_NANOS = 10_000;

  /** More items than these are not done before a helper wakes. */
  private static final int SHORT = 65_536;

  /** With fewer items, a single one may be too much for the other threads to wait for. */
  private static final int FEW = Math.min(256, CHUNKS_PER_THREAD * Workers.CORES);

  private final Launch.Body body;
  private final Range range;
  private final int subgroup;
  private final PrivateCopies copies;
  private final int threads;
  private final boolean startsAlone;

  /** Whether the kernel's last short launch would have gained nothing from helpers. */
  private final AtomicBoolean quick;

  Loops(Launch.Body body, Range range, int subgroup, PrivateCopies copies, AtomicBoolean quick) {
    this.quick = quick;
    this.body = body;
    this.range = range;
    this.subgroup = subgroup;
    this.copies = copies;
    threads = copies.threads;
    startsAlone = range.count() < FEW ? quick.get() : range.count() <= SHORT;
  }

  void forEachItem(Loop loop) {
    long count = range.count();
    long first = startsAlone ? runAloneBriefly(loop) : 0;
    if (first < count) {
      long size = divideUp(count - first, (long) threads * CHUNKS_PER_THREAD);
      share(
          (int) divideUp(count - first, size),
          i -> runItems(loop, newItem(), first + i * size, size, null));
    }
  }

  /** A short range may be done before a helper could wake. Returns how many items are. */
  private long runAloneBriefly(Loop loop) {
    long count = range.count();
    Item item = newItem();
    // Each piece costs as much as a few hundred cheap items, so a quick kernel gets only two.
    boolean trusted = quick.get();
    long step = trusted ? divideUp(count, 32) : probe();
    long start = System.nanoTime();
    long done = 0;
    long spent;
    do {
      runItems(loop, item, done, step, null);
      done += step;
      spent = System.nanoTime() - start;
      step = trusted && spent < WAKE_NANOS / 16 ? count : Math.min(8 * step, divideUp(count, 4));
    } while (done < count && spent < WAKE_NANOS);
    if (trusted != (spent < WAKE_NANOS)) {
      quick.set(!trusted);
    }
    return done;
  }

  private void share(int tasks, IntConsumer task) {
    if (range.count() >= FEW) {
      Workers.run(tasks, threads, task);
      return;
    }
    quick.set(!startsAlone);
    Workers.run(
        tasks,
        threads,
        i -> {
          long start = System.nanoTime();
          task.accept(i);
          if (System.nanoTime() - start > WAKE_NANOS / 4) {
            quick.set(false);
          }
        });
  }

  /** How many items show whether the rest need help. */
  private long probe() {
    return Math.max(1, range.count() / 256);
  }

  void forEachGroup() {
    long groups = range.count() / Item.groupSize(range);
    long size = divideUp(groups, (long) threads * CHUNKS_PER_THREAD);
    Workers.run(
        (int) divideUp(groups, size),
        threads,
        i -> runGroups(i * size, Math.min(groups, (i + 1) * size)));
  }

  /** The chunks and their tree do not depend on timing, so neither do the bits. */
  Object reduce(BinaryOperator<Object> combine) {
    Object[] partials = inFixedChunks();
    for (int step = 1; step < partials.length; step *= 2) {
      for (int i = 0; i + step < partials.length; i += 2 * step) {
        partials[i] = combined(combine, partials[i], partials[i + step]);
      }
    }
    return partials[0];
  }

  /** Gives the result of each chunk, if it is a reduction. */
  Object[] inFixedChunks() {
    long count = range.count();
    // Short chunks also keep the rounding error of a float sum small.
    long size = Math.max(Math.min(divideUp(count, 256), 16_384), divideUp(count, 65_536));
    long probe = 0;
    if (body.coarse()) {
      probe = count >= FEW && count <= SHORT ? probe() : 0;
      size = divideUp(count - probe, Workers.CORES * (count <= SHORT ? 4L : CHUNKS_PER_THREAD));
    }
    return inChunks(probe > 0 ? probe : size, size);
  }

  private Object[] inChunks(long first, long size) {
    long count = range.count();
    var partials = new Object[1 + (int) divideUp(count - first, size)];
    int alone = 0;
    if (startsAlone) {
      Item item = newItem();
      long start = System.nanoTime();
      do {
        runChunk(item, alone++, first, size, partials);
        // The later chunks may be long, so this goes by what they are likely to take.
      } while (alone < partials.length
          && (System.nanoTime() - start) * (first + alone * size)
              < WAKE_NANOS * (first + (alone - 1) * size));
    }
    int done = alone;
    if (done < partials.length) {
      share(partials.length - done, i -> runChunk(newItem(), done + i, first, size, partials));
    }
    return partials;
  }

  private void runChunk(Item item, int chunk, long first, long size, Object[] partials) {
    Object result =
        chunk == 0
            ? runItems(body.loop(), item, 0, first, body.combine())
            : runItems(body.loop(), item, first + (chunk - 1) * size, size, body.combine());
    if (body.combine() != null) {
      partials[chunk] = Objects.requireNonNull(result);
    }
  }

  private @Nullable Object runItems(
      Loop loop, Item item, long first, long size, @Nullable BinaryOperator<Object> combine) {
    Object[] arguments = copies.take();
    Object result = null;
    long next = first;
    long end = Math.min(range.count(), next + size);
    // Dividing longs costs as much as a short span.
    long row = next < range.size(0) ? 0 : next / range.size(0);
    int z = row == 0 ? 0 : (int) (row / range.size(1));
    int y = (int) (row - (long) z * range.size(1));
    int x = (int) (next - row * range.size(0));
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
