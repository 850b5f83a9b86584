package dev.kiln.runtime.memory;

import dev.kiln.Kept;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Use;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The right of a user's array or image to its memory. It ends when closed, or when unreachable. */
public final class MemoryOwner {
  private final DeviceMemory memory;
  private final Allocation allocation;

  /** Shared with borrowers. While any of them is reachable, the cleaner spares the memory. */
  private final AtomicBoolean closed;

  /** If the memory is a scope's, and stands for a Java array, this opens another scope on that. */
  final @Nullable Supplier<Kept> keeper;

  /** Null for a borrower. */
  private final Cleaner.@Nullable Cleanable release;

  /** Takes over the caller's hold on the memory. */
  public MemoryOwner(DeviceMemory memory, Allocation allocation) {
    this.memory = memory;
    this.allocation = allocation;
    closed = new AtomicBoolean();
    keeper = null;
    // The collector frees Java's arrays itself, and a cleaner would hold their elements' class.
    release =
        memory.backend().runsInJava()
            ? allocation::release
            : Settings.MEMORY_CLEANER.register(closed, allocation::release);
  }

  /** Borrows memory until a flag is set. */
  MemoryOwner(
      DeviceMemory memory,
      Allocation allocation,
      AtomicBoolean closed,
      @Nullable Supplier<Kept> keeper) {
    this.keeper = keeper;
    this.memory = memory;
    this.allocation = allocation;
    this.closed = closed;
    release = null;
  }

  /** A right that ends with this one, and cannot end it. */
  MemoryOwner borrow() {
    return new MemoryOwner(memory, allocation, closed, keeper);
  }

  boolean isKept() {
    return keeper != null;
  }

  boolean isBorrowed() {
    return release == null;
  }

  boolean isClosed() {
    return closed.get() || allocation.isFreed() || allocation.isRetired();
  }

  /** Starts to clear new memory. A driver may find only now that it has none, which closes this. */
  public void clear(ScheduledQueue queue, View view, Work work) {
    try {
      memory.scheduler().startAhead(queue, List.of(view.use(Use.Mode.OVERWRITE)), work);
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    } finally {
      Reference.reachabilityFence(closed);
    }
  }

  /** Holds the memory for work on a device, which the caller must release. Errors use the name. */
  public void retain(DeviceMemory user, String name) {
    if (memory != user) {
      throw new IllegalArgumentException(
          name + " is on " + memory.device().name() + ", not on " + user.device().name());
    }
    if (closed.get()) {
      throw new IllegalStateException(name + " is closed");
    }
    Recorder recorder = Recorder.current();
    if (recorder != null) {
      recorder.guard(closed, () -> () -> checkForRecording(name));
    }
    try {
      allocation.retain();
    } finally {
      Reference.reachabilityFence(closed);
    }
  }

  /** Ends it, and throws the failure of a writer that nobody has seen. */
  public void close() {
    if (release != null && !closed.getAndSet(true)) {
      Recorder recorder = Recorder.current();
      if (recorder != null) {
        recorder.forget(closed); // It is a temporary, which only the recording needs from now on.
      }
      try {
        memory.scheduler().raiseUnseen(allocation);
      } finally {
        release.clean();
      }
    }
  }

  private void checkForRecording(String name) {
    if (isClosed()) {
      throw new IllegalStateException(name + " has been closed since it was recorded");
    }
  }
}
