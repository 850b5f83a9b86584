package dev.kiln.runtime.device;

import dev.kiln.CommandQueue;
import dev.kiln.DeviceArray;
import dev.kiln.Event;
import dev.kiln.Range;
import dev.kiln.Recording;
import dev.kiln.Region;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Buffers;
import dev.kiln.runtime.layout.Run;
import dev.kiln.runtime.layout.Shape;
import dev.kiln.runtime.memory.ArrayHandle;
import dev.kiln.runtime.memory.DeviceCopy;
import dev.kiln.runtime.memory.DeviceMemory;
import dev.kiln.runtime.memory.Fill;
import dev.kiln.runtime.memory.HostCopies;
import dev.kiln.runtime.memory.JavaArrayGuards;
import dev.kiln.runtime.memory.Regions;
import dev.kiln.runtime.memory.View;
import dev.kiln.runtime.objects.Segments;
import dev.kiln.runtime.order.Copy;
import dev.kiln.runtime.order.Recorder;
import dev.kiln.runtime.order.ScheduledQueue;
import dev.kiln.runtime.order.Scheduler;
import dev.kiln.runtime.order.Use;
import java.lang.ref.Cleaner;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link CommandQueue}. */
public final class KilnQueue implements CommandQueue {
  /**
   * The in-order queues among which an out-of-order queue deals its work. Independent work overlaps
   * on any driver that way, and commands still need no event each.
   */
  private static final int UNORDERED_QUEUES = 4;

  private final KilnDevice device;
  private final Scheduler scheduler;
  private final List<ScheduledQueue> queues;
  private final AtomicInteger turn = new AtomicInteger();

  /** Null for the device's own queue, which is never closed. */
  private final Cleaner.@Nullable Cleanable ownership;

  private volatile boolean closed;

  KilnQueue(KilnDevice device, List<Option> options, boolean closeable) {
    this.device = device;
    scheduler = device.memory().scheduler();
    boolean profiling = options.contains(Option.PROFILING) || scheduler.profiler().needsTimes();
    boolean ordered = !options.contains(Option.OUT_OF_ORDER);
    List<ScheduledQueue> own =
        Stream.generate(
                () ->
                    new ScheduledQueue(
                        device.memory().backend().newQueue(profiling), profiling, ordered))
            .limit(ordered ? 1 : UNORDERED_QUEUES)
            .toList();
    queues = own;
    ownership =
        closeable
            ? Settings.CLEANER.register(
                this, () -> own.forEach(scheduled -> scheduled.backend().release()))
            : null;
  }

  /** The implementation behind a user's queue. */
  public static KilnQueue of(CommandQueue queue) {
    if (queue instanceof KilnQueue own) {
      return own;
    }
    throw new IllegalArgumentException(queue + " is not a queue of Kiln's");
  }

  /** Where the next operation goes. Ask once for each, since the answer can change. */
  public ScheduledQueue scheduled() {
    checkOpen();
    return queues.size() == 1 || Recorder.current() != null
        ? forRecordings()
        : queues.get(Math.floorMod(turn.getAndIncrement(), queues.size()));
  }

  /** Where all recorded work goes, since it runs in order and one recording may include another. */
  ScheduledQueue forRecordings() {
    checkOpen();
    return queues.get(0);
  }

  @Override
  public KilnDevice device() {
    return device;
  }

  @Override
  public Event uploadAsync(ByteBuffer source, DeviceArray<?> target, Event... after) {
    return using(target, "The target", view -> copy(source, view, true, after));
  }

  @Override
  public <A> Event uploadAsync(A source, DeviceArray<A> target, Event... after) {
    return using(
        target,
        "The target",
        view -> {
          List<Run.Piece> pieces = view.pieces(source, "source");
          // Only a whole copy of its own frees the array at once, and keeps the queue's order too.
          try (DeviceArray<A> local = ArrayHandle.copyOf(device.memory(), source, view)) {
            Event copy = copyAsync(local, target, after);
            Recorder recorder = Recorder.current();
            if (recorder == null) {
              DeviceMemory.copied(view.allocation(), pieces);
            } else {
              JavaArrayGuards.unchanged(
                  recorder, device.residency(), source, "The source of uploadAsync");
            }
            return copy;
          }
        });
  }

  @Override
  public Event downloadAsync(DeviceArray<?> source, ByteBuffer target, Event... after) {
    if (target.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    return using(source, "The source", view -> copy(target, view, false, after));
  }

  @Override
  public <A> Event downloadAsync(DeviceArray<A> source, A target, Event... after) {
    return using(
        source,
        "The source",
        view -> {
          ScheduledQueue scheduled = scheduled();
          Work work =
              device
                  .memory()
                  .downloading(
                      scheduled.backend(), view.allocation(), view.pieces(target, "target"));
          Recorder recorder = Recorder.current();
          if (recorder != null) {
            JavaArrayGuards.written(recorder, target, view);
          } else {
            HostCopies.beforeDownload(target, view);
          }
          return scheduler.enqueue(scheduled, List.of(view.use(Use.Mode.READ)), work, after);
        });
  }

  @Override
  public <A> Event copyAsync(DeviceArray<A> source, DeviceArray<A> target, Event... after) {
    if (!source.device().equals(device)) {
      // The source's fault, if it has one, is thrown here.
      return uploadAsync(source.download(), target, after);
    }
    return using(
        source,
        target,
        (from, to) -> {
          ScheduledQueue scheduled = scheduled();
          var copy = new DeviceCopy(scheduled.backend(), from, to);
          return scheduler.enqueue(scheduled, copy.uses(), copy, after);
        });
  }

  @Override
  public <A> Event copyAsync(
      DeviceArray<A> source, Region from, DeviceArray<A> target, Region to, Event... after) {
    var regions = new Regions(device.memory(), from, to);
    if (source.device().equals(device)) {
      return using(source, target, (in, out) -> regions.copy(scheduled(), in, out, after));
    }
    Range size = from.range();
    Region packed = Region.of(size.size(0), size.size(1), size.size(2));
    // A region that is too large for its array is refused by the download.
    int count = size.count() > source.length() ? 0 : (int) size.count();
    A host = source.type().cast(Array.newInstance(source.type().componentType(), count));
    source.download(from, host, packed);
    try (DeviceArray<A> local = device.upload(host)) {
      return copyAsync(local, packed, target, to, after);
    }
  }

  @Override
  public Event fillAsync(DeviceArray<?> target, @Nullable Object value, Event... after) {
    return using(
        target,
        "The target",
        view -> {
          ScheduledQueue scheduled = scheduled();
          Fill fill = Fill.of(scheduled.backend(), view, value);
          return scheduler.enqueue(scheduled, fill.uses(), fill, after);
        });
  }

  @Override
  public Event barrier(Event... after) {
    checkOpen();
    return scheduler.barrier(queues, after);
  }

  @Override
  public Recording record(Runnable work) {
    return KilnRecording.of(this, work);
  }

  @Override
  public void finish() {
    if (!closed) {
      scheduler.finish(queues);
    }
  }

  @Override
  public void close() {
    Recorder.refuse("Closing a queue");
    try {
      finish();
    } finally {
      if (ownership != null) {
        closed = true;
        ownership.clean();
      }
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The queue is closed");
    }
  }

  /** Starts work while holding an array's memory. */
  private Event using(DeviceArray<?> array, String name, Function<View, Event> start) {
    View view = ArrayHandle.acquire(device.memory(), array, name);
    try {
      return start.apply(view);
    } finally {
      view.allocation().release();
    }
  }

  private Event using(
      DeviceArray<?> source, DeviceArray<?> target, BiFunction<View, View, Event> start) {
    return using(
        source, "The source", in -> using(target, "The target", out -> start.apply(in, out)));
  }

  private Event copy(ByteBuffer buffer, View view, boolean upload, Event[] after) {
    ByteBuffer host = window(buffer, view);
    ScheduledQueue scheduled = scheduled();
    BackendQueue backendQueue = scheduled.backend();
    int start = view.placement().start();
    Work work =
        earlier -> {
          if (host.capacity() == 0) {
            return backendQueue.marker(earlier);
          }
          return upload
              ? backendQueue.write(host, view.storage(), start, earlier)
              : backendQueue.read(view.storage(), start, host, earlier);
        };
    List<Use> uses = List.of(view.use(upload ? Use.Mode.OVERWRITE : Use.Mode.READ));
    return scheduler.enqueue(
        scheduled, uses, new Copy(upload ? "upload" : "download", host.capacity(), work), after);
  }

  /** The part of a buffer that matches an array. */
  private static ByteBuffer window(ByteBuffer buffer, View view) {
    Shape shape = view.placement().shape();
    if (shape.depth() != 1 || !view.storage().type().isNumeric()) {
      throw new IllegalArgumentException(
          "Only a one-dimensional array of numbers is copied as bytes, not " + shape);
    }
    if (!buffer.isDirect()) {
      throw new IllegalArgumentException(
          "An asynchronous copy needs a direct buffer, such as one from allocatePinned");
    }
    if (Segments.canBeClosed(buffer)) {
      throw new IllegalArgumentException(
          "The buffer's Arena could be closed during an asynchronous copy. Use allocatePinned or"
              + " Arena.ofAuto(), or the array's own upload or download.");
    }
    if (!Buffers.isNative(view.storage().type(), buffer.order())) {
      throw new IllegalArgumentException(
          "An asynchronous copy needs a buffer in native byte order. slice(), duplicate() and"
              + " asReadOnlyBuffer() reset the order, so set it again after them.");
    }
    Buffers.check(buffer, view.storage().type(), shape.length());
    return buffer.slice(buffer.position(), (int) view.bytes());
  }
}
