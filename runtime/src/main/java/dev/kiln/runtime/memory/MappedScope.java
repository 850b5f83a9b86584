package dev.kiln.runtime.memory;

import dev.kiln.Kept;
import dev.kiln.Mapping;
import dev.kiln.Mapping.Access;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.order.Allocation;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.Use;
import java.lang.System.Logger.Level;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The implementation of {@link Mapping}. Java cannot revoke a buffer, so ordinary device memory is
 * copied to one that the collector owns: the driver's own would dangle after the scope.
 */
final class MappedScope implements Mapping {
  /** What must be undone, apart from the scope so that the cleaner can do it. */
  private static final class Mapped {
    final DeviceMemory memory;
    final View view;
    final Use use;
    final AtomicBoolean ended = new AtomicBoolean();
    ByteBuffer bytes = ByteBuffer.allocate(0);

    /** Null if the bytes are a copy. */
    Storage.@Nullable Window window;

    /** The memory of which they are then the start. */
    @Nullable ByteBuffer copy;

    /** Keeps a Java array on the device until the writes are there, whatever scopes end before. */
    @Nullable Kept scope;

    Mapped(DeviceMemory memory, View view, Use use) {
      this.memory = memory;
      this.view = view;
      this.use = use;
    }

    void open(Access access) {
      int start = view.placement().start();
      if (view.bytes() > 0) {
        window = view.storage().map(start, view.placement().count(), access);
        if (window != null) {
          bytes = window.bytes();
        } else {
          copy = memory.mappingBuffers.take((int) view.bytes());
          bytes = copy.slice(0, (int) view.bytes());
          BackendQueue queue = memory.backend().copyQueue();
          queue.complete(() -> queue.read(view.storage(), start, bytes.slice(), List.of()));
        }
      }
    }

    void writeBack() {
      if (window == null && use.mode() != Use.Mode.READ && view.bytes() > 0) {
        int start = view.placement().start();
        memory.copyNow(
            "unmap",
            view.bytes(),
            List.of(use),
            queue -> queue.write(bytes.slice(), view.storage(), start, List.of()));
      }
    }

    void end(boolean keepWrites, boolean closed) {
      if (ended.getAndSet(true)) {
        return;
      }
      try {
        if (window != null) {
          window.close().run();
        } else if (keepWrites) {
          writeBack();
        }
        // The buffer of a mapping that was never closed may still be in use.
        if (closed && copy != null) {
          memory.mappingBuffers.giveBack(copy);
        }
      } finally {
        window = null;
        copy = null;
        bytes = ByteBuffer.allocate(0);
        memory.scheduler().takeBack(use);
        view.allocation().release();
        if (scope != null) {
          scope.close();
        }
      }
    }

    void abandon() {
      if (!ended.get()) {
        Settings.LOG.log(
            Level.WARNING,
            "A Mapping was never closed, so Kiln closes it now. Later writes to its buffer are lost.");
        // Writing back waits for the device, and so would hold up the cleaner.
        Daemons.named("kiln-close").newThread(() -> end(true, false)).start();
      }
    }
  }

  private final Mapped mapped;
  private volatile @Nullable ByteBuffer bytes;

  private MappedScope(Mapped mapped, Access access) {
    this.mapped = mapped;
    ByteBuffer own = access == Access.READ ? mapped.bytes.asReadOnlyBuffer() : mapped.bytes.slice();
    bytes = own.order(ByteOrder.nativeOrder());
    Settings.CLEANER.register(this, mapped::abandon);
  }

  /** Maps a view, whose memory the caller holds during the call. */
  static Mapping open(
      DeviceMemory memory,
      View view,
      boolean shared,
      Access access,
      @Nullable Supplier<Kept> keeper) {
    checkMappable(view.placement().shape());
    // Nothing tells which elements the host leaves alone, so WRITE must start with them too.
    Use.Mode mode =
        Objects.requireNonNull(access, "access is null") == Access.READ
            ? Use.Mode.READ
            : Use.Mode.UPDATE;
    // OpenCL lets no kernel use any part of a buffer that is mapped for writing.
    Allocation whole = view.allocation().owner();
    Use use = shared ? new Use(whole, 0, whole.storage().count(), mode) : view.use(mode);
    memory.scheduler().lend(use);
    view.allocation().retain();
    var mapped = new Mapped(memory, view, use);
    try {
      mapped.scope = keeper == null || access == Access.READ ? null : keeper.get();
      long copied = shared ? 0 : view.bytes();
      memory.scheduler().runHere("map", copied, List.of(use), () -> mapped.open(access));
    } catch (Throwable e) {
      mapped.end(false, false);
      throw e;
    }
    return new MappedScope(mapped, access);
  }

  /** Refuses a shape that no single buffer can stand for. */
  static void checkMappable(Shape shape) {
    ElementType type = ElementType.of(shape.type());
    if (shape.depth() != 1 || !type.isNumeric()) {
      throw new IllegalArgumentException(
          "Only a one-dimensional array of numbers can be mapped or shared, not " + shape);
    }
    if ((long) shape.length() * type.size() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "A buffer holds less than 2 GiB, so this " + shape + " cannot be mapped or shared whole");
    }
  }

  @Override
  public ByteBuffer bytes() {
    ByteBuffer open = bytes;
    if (open == null) {
      throw new IllegalStateException("The mapping is closed");
    }
    return open;
  }

  @Override
  public void close() {
    try {
      bytes = null;
      Recorder.aside(() -> mapped.end(true, true));
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
