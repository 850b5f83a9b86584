package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.layout.PrivateAccess;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * Enqueues a non-blocking copy to or from a direct buffer.
 *
 * <p>For each such copy, JOCL's public method parks a thread in {@code clWaitForEvents} only to
 * keep the buffer reachable. A pipeline of copies would tie up dozens of them. The queue holds the
 * buffer itself, so this calls the native method behind the public one where it can.
 */
final class DirectCopy {
  static final DirectCopy WRITE = new DirectCopy("clEnqueueWriteBuffer");
  static final DirectCopy READ = new DirectCopy("clEnqueueReadBuffer");

  final String name;
  private final MethodHandle method;

  private DirectCopy(String name) {
    this.name = name;
    method = find(name);
  }

  int enqueue(
      cl_command_queue queue,
      cl_mem buffer,
      long offset,
      ByteBuffer host,
      cl_event @Nullable [] after,
      @Nullable cl_event event) {
    long bytes = host.capacity();
    int count = ClQueue.count(after);
    try {
      return (int)
          method.invokeExact(
              queue, buffer, false, offset, bytes, Pointer.to(host), count, after, event);
    } catch (Throwable e) {
      throw PrivateAccess.rethrow(e);
    }
  }

  private static MethodHandle find(String name) {
    var type =
        MethodType.methodType(
            int.class,
            cl_command_queue.class,
            cl_mem.class,
            boolean.class,
            long.class,
            long.class,
            Pointer.class,
            int.class,
            cl_event[].class,
            cl_event.class);
    try {
      return MethodHandles.privateLookupIn(CL.class, MethodHandles.lookup())
          .findStatic(CL.class, name + "Native", type);
    } catch (ReflectiveOperationException e) {
      Settings.LOG.log(System.Logger.Level.DEBUG, "Using JOCL's slower " + name, e);
      return PrivateAccess.find(CL.class, name, lookup -> lookup.findStatic(CL.class, name, type));
    }
  }
}
