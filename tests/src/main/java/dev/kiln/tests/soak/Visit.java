package dev.kiln.tests.soak;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Range;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;

/** One run of an {@link Errand}: a new queue and launcher, and all that it may close at the end. */
final class Visit implements AutoCloseable {
  private final int length;
  private final int seed;
  private final boolean closing;
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final CommandQueue queue;

  Visit(Device device, int length, int seed, boolean closing) {
    this.length = length;
    this.seed = seed;
    this.closing = closing;
    queue = device.newQueue();
    owned.push(queue);
  }

  CommandQueue queue() {
    return queue;
  }

  StepsLauncher steps() {
    return new StepsLauncher(queue.device()).on(queue);
  }

  Range range() {
    return Range.of(length);
  }

  int[] indexes() {
    return IntStream.range(0, length).toArray();
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /** Requires the errand's first values, each with an amount added. */
  void expect(int[] values, int added) {
    for (int i = 0; i < length; i++) {
      if (values[i] != seed + i + added) {
        throw new AssertionError(
            "Element %s is %s, not %s".formatted(i, values[i], seed + i + added));
      }
    }
  }

  static void require(boolean right) {
    if (!right) {
      throw new AssertionError("A wrong result");
    }
  }

  @Override
  public void close() {
    while (closing && !owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        try {
          close();
        } catch (RuntimeException later) {
          e.addSuppressed(later);
        }
        throw e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e);
      }
    }
  }
}
