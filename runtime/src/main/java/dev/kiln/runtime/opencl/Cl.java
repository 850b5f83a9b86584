package dev.kiln.runtime.opencl;

import dev.kiln.DeviceMemoryException;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Calls JOCL and turns its errors into Kiln's. Whether JOCL throws or returns codes is a global
 * switch that belongs to the application, so both ways are handled.
 */
final class Cl {
  private Cl() {}

  /** The tail of the arguments of a {@code clGet*Info} call. */
  interface Query {
    int get(long size, @Nullable Pointer value, long @Nullable [] sizeOut);
  }

  /** The call's error code. */
  static int status(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (CLException e) {
      return e.getStatus();
    }
  }

  static void check(String name, IntSupplier call) {
    int status = status(call);
    if (status != CL.CL_SUCCESS) {
      throw failure(name, status);
    }
  }

  /** Makes a call that returns an object, and its error through an array. */
  static <T> T create(String name, Function<int[], T> call) {
    int[] status = {0};
    try {
      T made = call.apply(status);
      if (status[0] == CL.CL_SUCCESS) {
        return made;
      }
    } catch (CLException e) {
      status[0] = e.getStatus();
    }
    throw failure(name, status[0]);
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
    byte[] bytes = new byte[(int) size[0] + 1];
    check(name, () -> query.get(bytes.length, Pointer.to(bytes), null));
    return new String(bytes, StandardCharsets.UTF_8).trim();
  }

  /** An unsigned number of up to eight bytes. Hosts are little-endian, so any width fits. */
  static long number(String name, Query query) {
    long[] value = {0};
    check(name, () -> query.get(Long.BYTES, Pointer.to(value), null));
    return value[0];
  }
}
