package dev.kiln.runtime.program;

import dev.kiln.CommandQueue;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.NativeScope;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.device.KilnQueue;
import dev.kiln.runtime.image.ImageHandle;
import dev.kiln.runtime.memory.ArrayHandle;
import dev.kiln.runtime.memory.DeviceMemory;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.order.Operation;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Scheduler;
import dev.kiln.runtime.order.Use;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The implementation of {@link NativeScope}. Foreign work lies between markers on an in-order
 * queue: one for each array, which waits for Kiln's earlier work, and one at the end, which stands
 * for the foreign work from then on. Nothing is pending in between, so Kiln's calls work as usual
 * in the scope.
 */
public final class KilnNativeScope implements NativeScope {
  private final DeviceMemory memory;
  private final ScheduledQueue scheduled;
  private final OpenClC backend;
  private final OpenClC.Handles handles;

  /** It holds the memory of each. */
  private final List<Use> uses = new CopyOnWriteArrayList<>();

  private final Cleaner.Cleanable ownership;
  private boolean closed;

  public KilnNativeScope(CommandQueue queue) {
    Recorder.refuse("openNative()");
    KilnQueue own = KilnQueue.of(queue);
    memory = own.device().memory();
    backend = memory.backend().openClC(OpenClC.LENDING);
    scheduled = own.scheduled();
    handles = backend.handles(scheduled.backend());
    ownership = Settings.CLEANER.register(this, ending(memory.scheduler(), scheduled, uses));
  }

  @Override
  public long platform() {
    return handles.platform();
  }

  @Override
  public long context() {
    return handles.context();
  }

  @Override
  public synchronized long queue() {
    checkOpen();
    return handles.queue();
  }

  @Override
  public Location read(DeviceArray<?> array) {
    return locate(array, Use.Mode.READ);
  }

  @Override
  public long read(Image2D image) {
    return lend(ImageHandle.acquire(memory, image, "The image"), Use.Mode.READ);
  }

  @Override
  public Location write(DeviceArray<?> array) {
    return locate(array, Use.Mode.UPDATE);
  }

  @Override
  public long write(Image2D image) {
    return lend(ImageHandle.acquire(memory, image, "The image"), Use.Mode.UPDATE);
  }

  @Override
  public synchronized void close() {
    closed = true;
    Recorder.aside(ownership::clean);
  }

  /** What closing does. It must not refer to the scope, so that a dropped one is closed too. */
  private static Runnable ending(Scheduler scheduler, ScheduledQueue scheduled, List<Use> uses) {
    return () -> {
      try {
        // A marker on spoilt memory is never enqueued, so one without memory goes first.
        mark(scheduler, scheduled, List.copyOf(uses), mark(scheduler, scheduled, List.of()));
      } catch (RuntimeException e) {
        scheduled
            .backend()
            .drain(); // Nothing else now keeps the memory from being reused too early.
        throw e;
      } finally {
        uses.forEach(use -> use.allocation().release());
        uses.clear();
      }
    };
  }

  private Location locate(DeviceArray<?> array, Use.Mode mode) {
    View view = ArrayHandle.acquire(memory, array, "The device array");
    long start = view.placement().start();
    return new Location(lend(view, mode), start, start * view.storage().type().size());
  }

  /** Takes over the caller's hold on the memory. */
  private synchronized long lend(View view, Use.Mode mode) {
    try {
      checkOpen();
      if (view.placement().shape().depth() != 1) {
        throw new IllegalArgumentException(
            "Only a one-dimensional array has one offset, not " + view.placement().shape());
      } else if (view.storage().type().javaType().isRecord()) {
        throw new IllegalArgumentException(
            "A library would misread an array of records, which marks its nulls. Lend an array of"
                + " primitives.");
      }
      Operation entered = mark(memory.scheduler(), scheduled, List.of(view.use(mode)));
      if (entered.isHeld() || entered.isDoubtful()) {
        entered.await();
      }
      uses.add(view.use(mode));
    } catch (RuntimeException | Error e) {
      view.allocation().release();
      throw e;
    }
    return backend.handle(view.storage());
  }

  private static Operation mark(
      Scheduler scheduler, ScheduledQueue scheduled, List<Use> marked, Event... after) {
    return scheduler.start(scheduled, marked, scheduled.backend()::marker, after);
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The native scope is closed");
    }
  }
}
