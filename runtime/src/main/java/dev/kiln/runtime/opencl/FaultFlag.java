package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Fault;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jocl.Pointer;
import org.jocl.cl_context;
import org.jspecify.annotations.Nullable;

/** The six ints in which one launch records its first fault. */
final class FaultFlag {
  private static final int INTS = 6;

  /** Only flags that are still zero come back, so none is ever cleared. */
  static final class Pool {
    private static final int MOST_IDLE = 1024;

    private final cl_context context;
    private final Deque<FaultFlag> idle = new ArrayDeque<>();

    Pool(cl_context context) {
      this.context = context;
    }

    synchronized FaultFlag take() {
      return idle.isEmpty() ? new FaultFlag(this) : idle.removeLast();
    }

    private synchronized boolean offer(FaultFlag flag) {
      return idle.size() < MOST_IDLE && idle.add(flag);
    }
  }

  final ClBuffer buffer;
  private final Pool pool;

  /** Direct, because a wait on a heap array would hold up the garbage collector. */
  private final ByteBuffer host =
      ByteBuffer.allocateDirect(4 * INTS).order(ByteOrder.nativeOrder());

  private final Pointer pointer = Pointer.to(host);

  private FaultFlag(Pool pool) {
    this.pool = pool;
    buffer = ClBuffer.holding(pool.context, new int[INTS]);
  }

  /** Reads the flag after the lane's other commands, and gives it up. */
  @Nullable Fault consume(ClLane lane) {
    boolean reused = false;
    try {
      lane.readNow(buffer, 0, buffer.bytes, pointer);
      if (host.getInt(0) == 0) {
        reused = pool.offer(this);
        return null;
      }
      List<Integer> item = List.of(host.getInt(4), host.getInt(8), host.getInt(12));
      return new Fault.AtSite(item, host.getInt(0) - 1, host.getInt(16), host.getInt(20));
    } finally {
      if (!reused) {
        buffer.release();
      }
    }
  }
}
