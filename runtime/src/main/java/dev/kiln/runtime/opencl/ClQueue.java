package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Command;
import dev.kiln.runtime.backend.Garbage;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.Box;
import dev.kiln.runtime.layout.ElementType;
import dev.kiln.runtime.layout.Run;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** An in-order OpenCL queue. */
@SuppressWarnings("ReachabilityFenceUsage") // Where a fence is skipped, the driver has returned.
final class ClQueue implements BackendQueue {
  /** Enqueues one command. */
  interface Enqueue {
    int call(cl_event @Nullable [] after, cl_event event);
  }

  /** A copy of this many bytes gains more by starting early than a flush costs. */
  private static final int WORTH_A_FLUSH = 128 << 10;

  /** A guess at what a queue costs a driver. */
  private static final int QUEUE_BYTES = 4 << 20;

  final ClContext context;
  final cl_command_queue handle;
  final Timeline timeline;

  /** The sheet from which its next launch takes a flag. The context's lock guards it. */
  @Nullable FaultFlags faultSheet;

  /** One serves every reduction, because its two stages are enqueued together. */
  private @Nullable ClBuffer partials;

  private Cleaner.@Nullable Cleanable partialsCleaner;

  private @Nullable ClQueue side;

  @SuppressWarnings("deprecation") // Its replacement needs OpenCL 2.0.
  ClQueue(ClContext context, boolean profiling) {
    this.context = context;
    long options = profiling ? CL.CL_QUEUE_PROFILING_ENABLE : 0;
    cl_command_queue created =
        Cl.create(
            "clCreateCommandQueue",
            error -> CL.clCreateCommandQueue(context.handle, context.device.id, options, error));
    handle = created;
    var own = new Timeline(context, handle, profiling);
    timeline = own;
    Exit.add(handle);
    Garbage.track(
        this,
        QUEUE_BYTES,
        () -> {
          own.abandon();
          Exit.remove(created);
          Cl.release(created, CL::clReleaseCommandQueue);
        });
  }

  @Override
  public void write(Storage target, Run run) {
    context.transfers.write(this, (ClStorage) target, run);
  }

  @Override
  public Command write(ByteBuffer source, Storage target, int position, List<Command> after) {
    return start(DirectCopy.WRITE, (ClStorage) target, position, source, after);
  }

  @Override
  public void read(Storage source, Run run) {
    context.transfers.read(this, (ClStorage) source, run);
  }

  @Override
  public Command read(Storage source, int position, ByteBuffer target, List<Command> after) {
    return start(DirectCopy.READ, (ClStorage) source, position, target, after);
  }

  @Override
  public Command copy(
      Storage source, int from, Storage target, int to, int count, List<Command> after) {
    var in = (ClStorage) source;
    ClBuffer out = ((ClStorage) target).buffer;
    return copyBytes(in.buffer, in.bytes(from), out, in.bytes(to), in.bytes(count), after);
  }

  @Override
  public Command copy(Storage source, Box from, Storage target, Box to, List<Command> after) {
    var in = (ClStorage) source;
    long size = in.bytes(1);
    return enqueue(
        "clEnqueueCopyBufferRect",
        after,
        (events, event) ->
            CL.clEnqueueCopyBufferRect(
                handle,
                in.buffer.handle,
                ((ClStorage) target).buffer.handle,
                new long[] {size * from.start(), 0, 0},
                new long[] {size * to.start(), 0, 0},
                new long[] {size * from.width(), from.height(), from.depth()},
                size * from.rowPitch(),
                size * from.planePitch(),
                size * to.rowPitch(),
                size * to.planePitch(),
                count(events),
                events,
                event));
  }

  @Override
  public Command copyChanged(
      Storage source,
      Storage earlier,
      int from,
      Storage target,
      int to,
      int count,
      List<Command> after) {
    List<ClBuffer> buffers =
        Stream.of(source, earlier, target).map(s -> ((ClStorage) s).buffer).toList();
    return context
        .programs
        .copyKernels()
        .copyChanged(this, buffers, from, to, count, source.type().size(), after);
  }

  @Override
  public long[] compare(Storage one, Storage other, int from, int count) {
    long[] masks = new long[(count - 1) / Long.SIZE + 1];
    var room = new ClStorage(context.buffers, ElementType.of(long.class), masks.length);
    try {
      List<ClBuffer> buffers =
          Stream.of(one, other, room).map(s -> ((ClStorage) s).buffer).toList();
      guard(
          () -> {
            context.programs.copyKernels().compare(this, buffers, from, count, one.type().size());
            read(room, Run.of(new Run.Piece(masks, 0)));
          });
      return masks;
    } finally {
      room.release();
    }
  }

  @Override
  public Command fill(Storage target, int position, int count, Object single, List<Command> after) {
    return ClFill.elements(this, (ClStorage) target, position, count, single, after);
  }

  @Override
  public Command clear(Storage target) {
    ClBuffer buffer = ((ClStorage) target).buffer;
    return ClFill.bytes(
        this, buffer, 0, buffer.bytes, new byte[] {target.type().blank()}, List.of());
  }

  @Override
  public Command marker(List<Command> after) {
    return enqueue(
        "clEnqueueMarker",
        after,
        (events, event) -> CL.clEnqueueMarkerWithWaitList(handle, count(events), events, event));
  }

  @Override
  public void finish() {
    timeline.finish();
    Reference.reachabilityFence(this);
  }

  @Override
  public void drain() {
    timeline.drain();
    Reference.reachabilityFence(this);
    context.health.check();
  }

  @Override
  public void guard(Runnable commands) {
    context.health.check();
    int failures = timeline.failures.count();
    try {
      commands.run();
      timeline.failures.checkNoneSince(failures);
    } catch (RuntimeException | Error e) {
      drain();
      throw e;
    }
  }

  @Override
  public void release() {
    context.giveBack(this);
  }

  /**
   * Starts the copy of a chunk, and runs an action once it is done. Only a copy that will be
   * awaited while later ones run needs an event.
   */
  ClCommand stage(
      DirectCopy copy,
      ClStorage storage,
      int position,
      ByteBuffer chunk,
      boolean awaited,
      Runnable whenDone) {
    cl_mem buffer = storage.buffer.handle;
    cl_event event = awaited ? Cl.newEvent() : null;
    synchronized (context.lock) {
      Cl.check(
          copy.name,
          Cl.enqueue(
              () -> copy.enqueue(handle, buffer, storage.bytes(position), chunk, null, event)));
      var command = new ClCommand(this, null, event, null);
      timeline.afterLast(whenDone);
      if (event == null && chunk.capacity() >= WORTH_A_FLUSH) {
        timeline.flush();
      }
      return command;
    }
  }

  /** Starts a copy to or from all of a direct buffer. */
  private ClCommand start(
      DirectCopy copy, ClStorage storage, int position, ByteBuffer host, List<Command> after) {
    cl_mem buffer = storage.buffer.handle;
    long offset = storage.bytes(position);
    synchronized (context.lock) {
      ClCommand command =
          enqueue(
              copy.name,
              after,
              (events, event) -> copy.enqueue(handle, buffer, offset, host, events, event));
      timeline.afterLast(holding(host));
      return command;
    }
  }

  Command copyBytes(
      ClBuffer source, long from, ClBuffer target, long to, long bytes, List<Command> after) {
    return enqueue(
        "clEnqueueCopyBuffer",
        after,
        (events, event) ->
            CL.clEnqueueCopyBuffer(
                handle,
                source.handle,
                target.handle,
                from,
                to,
                bytes,
                count(events),
                events,
                event));
  }

  void writeNow(ClBuffer target, long offset, long bytes, Pointer source) {
    Cl.check(
        "clEnqueueWriteBuffer",
        Cl.enqueue(
            () ->
                CL.clEnqueueWriteBuffer(
                    handle, target.handle, true, offset, bytes, source, 0, null, null)));
    Reference.reachabilityFence(this);
  }

  void readNow(ClBuffer source, long offset, long bytes, Pointer target) {
    long through = timeline.beginWait();
    int status =
        Cl.status(
            () ->
                CL.clEnqueueReadBuffer(
                    handle, source.handle, true, offset, bytes, target, 0, null, null));
    timeline.endWait("clEnqueueReadBuffer", through, status);
    Reference.reachabilityFence(this);
  }

  /** The queue on which its launches are timed. The caller holds the context's lock. */
  ClQueue side() {
    if (side == null) {
      side = new ClQueue(context, true);
    }
    return side;
  }

  /** Whether numbered commands may still be under way. */
  boolean isBusy() {
    return !timeline.hasPassed(timeline.last());
  }

  /** A buffer for the results of a reduction's groups. The caller holds the context's lock. */
  ClBuffer partials(long bytes) {
    if (partials == null || partials.bytes < bytes) {
      ClBuffer larger = ClBuffer.onDevice(context.handle, Math.max(bytes, 1 << 14));
      if (partialsCleaner != null) {
        partialsCleaner.clean();
      }
      partialsCleaner = Settings.CLEANER.register(this, larger::release);
      partials = larger;
    }
    return partials;
  }

  /** The events of other queues to wait for, or null. The caller holds the context's lock. */
  cl_event @Nullable [] waitList(List<Command> after) {
    Set<cl_event> events = null;
    for (int i = 0; i < after.size(); i++) {
      if (after.get(i) instanceof ClCommand other
          && other.queue != this
          && !other.queue.timeline.hasPassed(other.number)) {
        events = events == null ? new LinkedHashSet<>() : events;
        other.queue.timeline.want(other.number);
        events.add(other.queue.timeline.eventOf(other.milestone));
      }
    }
    return events == null ? null : events.toArray(cl_event[]::new);
  }

  @Override
  public int startMany(@Nullable Work[] steps, int from, @Nullable Command[] started) {
    synchronized (context.lock) {
      return timeline.profiling ? from : new Burst(this, steps, from).start(started);
    }
  }

  static int count(cl_event @Nullable [] events) {
    return events == null ? 0 : events.length;
  }

  ClCommand enqueue(String name, List<Command> after, Enqueue enqueue) {
    synchronized (context.lock) {
      timeline.beforeCommand();
      var event = Cl.newEvent();
      cl_event[] events = waitList(after);
      Cl.check(name, Cl.enqueue(() -> enqueue.call(events, event)));
      return new ClCommand(this, null, event, null);
    }
  }

  /** An action whose only launch is to keep a buffer from being freed during its copy. */
  static Runnable holding(ByteBuffer buffer) {
    return () -> Reference.reachabilityFence(buffer);
  }
}
