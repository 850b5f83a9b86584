package dev.kiln.runtime.opencl;

import dev.kiln.compiler.ir.Stmt;
import dev.kiln.runtime.backend.Fault;
import dev.kiln.runtime.backend.Settings;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * The fault flags of consecutive launches on one queue, as sub-buffers of one buffer, so that a
 * single read fetches them all. OpenCL forbids reading a buffer while a kernel writes a part of it,
 * so that is done only when all of those launches are over. Until then a flag is read alone.
 */
final class FaultFlags {
  private static final int FLAGS = 64;

  /** With fewer flags taken, a sheet is not worth giving up. */
  private static final int FEW = 8;

  /** A flag has ints: the site plus one, the work-item, and the values. */
  private static final int FLAG_BYTES = (4 + Stmt.Fault.MOST_VALUES) * Integer.BYTES;

  /** Where one launch records its first fault. */
  record Flag(FaultFlags sheet, int slot) {
    ClBuffer buffer() {
      return sheet.parts.get(slot);
    }
  }

  /** Only sheets that are still zero come back, so none is ever cleared. */
  static final class Pool {
    private static final int MOST_IDLE = 64;

    private final Deque<FaultFlags> idle = new ArrayDeque<>();

    /** A flag for the next command of a queue. The caller holds the context's lock. */
    Flag take(ClQueue queue) {
      FaultFlags sheet = queue.faultSheet;
      // The host learns of progress at milestones, so a sheet that spans one may be read flag by
      // flag.
      if (sheet == null || (sheet.taken >= FEW && !queue.timeline.open().equals(sheet.milestone))) {
        sheet = idle.isEmpty() ? new FaultFlags(queue.context) : idle.removeLast();
        queue.faultSheet = sheet;
      }
      sheet.milestone = queue.timeline.open();
      return sheet.take(queue);
    }

    /** Left to the collector, the sheets of a program that often faults would pile up. */
    private void offer(FaultFlags sheet) {
      if (sheet.dirty || idle.size() == MOST_IDLE) {
        sheet.cleaner.clean();
      } else {
        idle.add(sheet);
      }
    }
  }

  private final ClContext context;
  private final int stride;
  private final ClBuffer whole;
  private final List<ClBuffer> parts = new CopyOnWriteArrayList<>();

  /** Direct, because a wait on a heap array would hold up the garbage collector. */
  private final ByteBuffer host;

  private final Pointer pointer;

  private final Cleaner.Cleanable cleaner;

  // The context's lock guards these.
  private int taken;
  private int unread;
  private long lastCommand;
  private boolean dirty;
  private @Nullable Milestone milestone;

  /** Whether the host has all the flags. */
  private volatile boolean fetched;

  private FaultFlags(ClContext context) {
    this.context = context;
    stride = Math.max(FLAG_BYTES, context.device.alignment);
    host = ByteBuffer.allocateDirect(FLAGS * stride).order(ByteOrder.nativeOrder());
    pointer = Pointer.to(host);
    ClBuffer buffer = ClBuffer.holding(context.handle, new int[FLAGS * stride / Integer.BYTES]);
    List<ClBuffer> own = parts;
    whole = buffer;
    cleaner =
        Settings.CLEANER.register(
            this,
            () -> {
              own.forEach(ClBuffer::release);
              buffer.release();
            });
  }

  private Flag take(ClQueue queue) {
    if (taken == parts.size()) {
      parts.add(whole.part((long) taken * stride, FLAG_BYTES));
    }
    unread++;
    if (++taken == FLAGS) {
      seal(queue);
    }
    return new Flag(this, taken - 1);
  }

  /** Notes the number of the launch that took the latest flag. The caller holds the lock. */
  void enqueued(long command) {
    lastCommand = command;
  }

  /** Gives up a flag whose launch failed to start, in whole or in part. */
  void abandon(ClQueue queue) {
    synchronized (context.lock) {
      lastCommand = Long.MAX_VALUE;
      release(queue, false);
    }
  }

  /**
   * Reads a flag of a queue's launch, and gives it up. If the launch may still be running, this
   * reads behind it in its queue, and so waits for it.
   */
  @Nullable Fault consume(int slot, ClQueue queue, boolean running) {
    boolean clean = false;
    try {
      int at = slot * stride;
      if (running || !fetchAll(queue)) {
        ClQueue through = running ? queue : context.serviceQueue;
        // Nearly every flag is clean, which its first int shows.
        through.readNow(parts.get(slot), 0, Integer.BYTES, pointer.withByteOffset(at));
        if (host.getInt(at) != 0) {
          context.serviceQueue.readNow(parts.get(slot), 0, FLAG_BYTES, pointer.withByteOffset(at));
        }
      }
      clean = host.getInt(at) == 0;
      if (clean) {
        return null;
      }
      List<Integer> words =
          IntStream.range(0, FLAG_BYTES / Integer.BYTES)
              .mapToObj(i -> host.getInt(at + i * Integer.BYTES))
              .toList();
      return new Fault.AtSite(
          words.subList(1, 4), words.get(0) - 1, words.subList(4, words.size()));
    } finally {
      synchronized (context.lock) {
        release(queue, clean);
      }
    }
  }

  private synchronized boolean fetchAll(ClQueue queue) {
    if (!fetched) {
      int count;
      synchronized (context.lock) {
        if (unread == 1 || !queue.timeline.hasPassed(lastCommand)) {
          return false;
        }
        seal(queue);
        count = taken;
      }
      context.serviceQueue.readNow(whole, 0, (long) count * stride, pointer);
      fetched = true;
    }
    return true;
  }

  private void release(ClQueue queue, boolean clean) {
    dirty |= !clean;
    if (--unread == 0 || dirty) {
      seal(queue);
    }
    if (unread == 0) {
      taken = 0;
      fetched = false;
      context.faultFlags.offer(this);
    }
  }

  /** Sees that no more launches take its flags. */
  private void seal(ClQueue queue) {
    if (equals(queue.faultSheet)) {
      queue.faultSheet = null;
    }
  }
}
