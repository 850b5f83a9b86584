package dev.kiln.runtime.opencl;

import dev.kiln.DeviceLostException;
import dev.kiln.KilnException;
import dev.kiln.OpenClException;
import dev.kiln.runtime.backend.Settings;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jspecify.annotations.Nullable;

/**
 * Tells a failed call from a lost device. OpenCL has no error for the latter and each driver gives
 * another, so after a failure this tries whether the device still does anything.
 */
final class DeviceHealth {
  private static final int ATTEMPTS = 3;

  private static final String RESET =
      ". Windows resets a GPU that spends over two seconds on one kernel. If that is what happened,"
          + " cut the work into shorter launches, or raise TdrDelay in the registry under"
          + " HKLM\\System\\CurrentControlSet\\Control\\GraphicsDrivers.";

  private final String device;
  private final boolean timesOut;
  private volatile @Nullable KilnException loss;

  /** Set once the context is open. */
  private volatile @Nullable IntSupplier probe;

  DeviceHealth(String device, boolean timesOut) {
    this.device = device;
    this.timesOut = timesOut;
  }

  /** The error of work that the device had accepted. No driver has a code for a reset. */
  KilnException failure(String what, int status) {
    KilnException plain = Cl.failure(what, status);
    return timesOut && plain instanceof OpenClException
        ? new OpenClException(CL.stringFor_errorCode(status), plain.getMessage() + RESET)
        : plain;
  }

  boolean isLost() {
    return loss != null;
  }

  /** Throws if the device is known to be lost. */
  void check() {
    KilnException cause = loss;
    if (cause != null) {
      throw new DeviceLostException(
          "%s is lost to this process, with all that it held: %s"
              .formatted(device, cause.getMessage()),
          cause);
    }
  }

  /** Says what {@link #examine} reads, and through which queue. */
  void probeWith(cl_command_queue queue, ClBuffer buffer) {
    Pointer target = Pointer.to(ByteBuffer.allocateDirect((int) buffer.bytes));
    probe =
        () ->
            CL.clEnqueueReadBuffer(
                queue, buffer.handle, true, 0, buffer.bytes, target, 0, null, null);
  }

  /** After a failure, finds out whether the device is lost. */
  void examine() {
    IntSupplier read = probe;
    if (read != null && !isLost()) {
      require("clEnqueueReadBuffer", read);
    }
  }

  /** After a failure, waits for all of a queue's work, and then does as {@link #examine} does. */
  void drain(cl_command_queue queue) {
    if (!isLost()) {
      require("clFinish", () -> CL.clFinish(queue));
    }
    examine();
  }

  private void require(String name, IntSupplier call) {
    int status = CL.CL_SUCCESS;
    for (int i = 0; i < ATTEMPTS; i++) {
      status = Cl.status(call);
      // A device that is only full comes back when memory is freed.
      if (status == CL.CL_SUCCESS || status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        return;
      }
    }
    KilnException cause = failure(name, status);
    loss = cause;
    Settings.LOG.log(Level.ERROR, device + " is lost: " + cause.getMessage());
  }
}
