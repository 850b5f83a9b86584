package dev.kiln.runtime.opencl;

import dev.kiln.DeviceMemoryException;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.runtime.backend.Garbage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/**
 * Calls JOCL and turns its errors into Kiln's. Whether JOCL throws or returns codes is a global
 * switch that belongs to the application, so both ways are handled. Every call goes through here,
 * so that {@link Exit} knows of it.
 */
final class Cl {
  /** Events are polled too often for a new buffer each time. */
  private static final ThreadLocal<ByteBuffer> ANSWER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(Long.BYTES));

  static volatile @Nullable CallListener spy;

  private Cl() {}

  /** The tail of the arguments of a {@code clGet*Info} call. */
  interface Query {
    int get(long size, @Nullable Pointer value, long @Nullable [] sizeOut);
  }

  /** The call's error code. */
  static int status(IntSupplier call) {
    CallListener watching = spy;
    int injected = watching == null ? CL.CL_SUCCESS : watching.beforeCall();
    return injected != CL.CL_SUCCESS ? injected : make(call);
  }

  /**
   * Like {@link #status}, for a call that enqueues work. Drivers find memory for a buffer only at
   * its first use, so if there is none, this frees what it can and tries again.
   */
  static int enqueue(IntSupplier call) {
    int status = allocating(call);
    for (int i = 0; status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE && i < Garbage.RETRIES; i++) {
      Garbage.reclaim(i);
      BufferPool.emptyAll();
      status = status(call);
    }
    return status;
  }

  /** An event for a call to fill. */
  static cl_event newEvent() {
    return retained(new cl_event());
  }

  /** Notes a reference that {@link #release} must give up. */
  static <T> T retained(T handle) {
    CallListener watching = spy;
    if (watching != null) {
      watching.retained(handle);
    }
    return handle;
  }

  /** Gives up a reference. Nothing can be done about a failure, so it is not thrown. */
  static <T> void release(@Nullable T handle, ToIntFunction<T> call) {
    if (handle != null) {
      CallListener watching = spy;
      if (watching != null) {
        watching.released(handle);
      }
      make(() -> call.applyAsInt(handle));
    }
  }

  static void check(String name, int status) {
    if (status != CL.CL_SUCCESS) {
      throw failure(name, status);
    }
  }

  static void check(String name, IntSupplier call) {
    check(name, status(call));
  }

  /** Makes a call that returns an object, and its error through an array. */
  static <T> T create(String name, Function<int[], T> call) {
    var made = new AtomicReference<T>();
    IntSupplier attempt =
        () -> {
          int[] error = {0};
          made.set(call.apply(error));
          return error[0];
        };
    check(name, allocating(attempt));
    return retained(Objects.requireNonNull(made.get()));
  }

  static KilnException failure(String what, int status) {
    String error = CL.stringFor_errorCode(status);
    String message = what + " failed with " + error;
    return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
        ? new DeviceMemoryException("The device is out of memory: " + message)
        : new OpenClException(error, message);
  }

  static String text(String name, Query query) {
    long[] size = {0};
    check(name, () -> query.get(0, null, size));
    ByteBuffer bytes = ByteBuffer.allocateDirect((int) size[0] + 1);
    check(name, () -> query.get(bytes.capacity(), Pointer.to(bytes), null));
    return StandardCharsets.UTF_8.decode(bytes).toString().trim();
  }

  /** An unsigned number of up to eight bytes. Hosts are little-endian, so any width fits. */
  static long number(String name, Query query) {
    long[] value = {0};
    check(name, ask(value, query));
    return value[0];
  }

  /**
   * Fills an array with a query's answer, and gives the error code. The answer goes through direct
   * memory, because under {@code -Xcheck:jni} JOCL drops what a driver writes to a Java array.
   */
  static int ask(long[] answer, Query query) {
    ByteBuffer memory =
        answer.length == 1
            ? ANSWER.get().putLong(0, 0)
            : ByteBuffer.allocateDirect(answer.length * Long.BYTES);
    int status = status(() -> query.get(memory.capacity(), Pointer.to(memory), null));
    memory.order(ByteOrder.nativeOrder()).asLongBuffer().get(answer);
    return status;
  }

  private static int allocating(IntSupplier call) {
    int status = status(call);
    if (status != CL.CL_MEM_OBJECT_ALLOCATION_FAILURE) {
      return status;
    }
    BufferPool.emptyAll();
    return status(call);
  }

  private static int make(IntSupplier call) {
    Exit.enterCall();
    try {
      return call.getAsInt();
    } catch (CLException e) {
      return e.getStatus();
    } finally {
      Exit.leaveCall();
    }
  }
}
