package dev.kiln.tests.soak;

import dev.kiln.runtime.opencl.CallListener;
import dev.kiln.runtime.opencl.OpenCl;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_event;
import org.jocl.cl_mem;

/** Counts the OpenCL objects that Kiln makes while this is open and has not released. */
public final class Census implements CallListener, AutoCloseable {
  private final IdentityHashMap<Object, Integer> references = new IdentityHashMap<>();
  private final IntSupplier errors;

  private Census(IntSupplier errors) {
    this.errors = errors;
  }

  /** Starts to count. Each call to OpenCL first asks {@code errors} with what to fail, or 0. */
  public static Census open(IntSupplier errors) {
    var census = new Census(errors);
    OpenCl.watch(census);
    return census;
  }

  @Override
  public int beforeCall() {
    return errors.getAsInt();
  }

  @Override
  public synchronized void retained(Object handle) {
    // A mapping is no object, and is freed only once it is unreachable.
    if (!(handle instanceof ByteBuffer)) {
      references.merge(handle, 1, Integer::sum);
    }
  }

  @Override
  public synchronized void released(Object handle) {
    references.computeIfPresent(handle, (same, count) -> count == 1 ? null : count - 1);
  }

  /** The number of live objects of each kind. */
  public synchronized Map<String, Integer> live() {
    Map<String, Integer> counts = new TreeMap<>();
    for (Object handle : references.keySet()) {
      if (!(handle instanceof cl_event unfilled && unfilled.getNativePointer() == 0)) {
        counts.merge(handle.getClass().getSimpleName(), 1, Integer::sum);
      }
    }
    return counts;
  }

  /** The number of live objects. */
  public int handles() {
    return live().values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The bytes of the live memory objects, as the driver gives them. */
  public synchronized long bytes() {
    long total = 0;
    for (Object handle : references.keySet()) {
      if (handle instanceof cl_mem memory) {
        long[] size = {0};
        CL.clGetMemObjectInfo(memory, CL.CL_MEM_SIZE, Long.BYTES, Pointer.to(size), null);
        total += size[0];
      }
    }
    return total;
  }

  /** Collects garbage until the cleaner frees no more. */
  public void settle() {
    for (int before = -1, now = handles(); now != before; now = handles()) {
      before = now;
      System.gc();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
    }
  }

  @Override
  public void close() {
    OpenCl.watch(null);
  }
}
