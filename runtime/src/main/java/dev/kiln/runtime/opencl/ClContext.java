package dev.kiln.runtime.opencl;

import dev.kiln.OpenClException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;

/** An open device and all that it pools. It lives as long as the process. */
final class ClContext {
  private static final int IDLE_LANES = 16;

  /** Guards kernel arguments, enqueueing and the life of events. */
  final Object lock = new Object();

  final ClDevice device;
  final Tuning tuning;
  final DeviceHealth health;
  final cl_context handle;
  final BufferPool buffers;
  final RowTables rowTables;
  final FaultFlags.Pool faultFlags = new FaultFlags.Pool();
  final Programs programs;
  final ClImages images;
  final PinnedMemory pinned;
  final Transfers transfers;
  final ClQueue copyQueue;

  /** For short calls that must wait behind neither kernels nor large copies. */
  final ClQueue serviceQueue;

  private final List<ClQueue> idleQueues = new ArrayList<>();

  private ClContext(ClDevice device, cl_context handle) {
    this.device = device;
    this.handle = handle;
    device.arguments.resolve(handle);
    tuning = new Tuning(device);
    health = new DeviceHealth(device.capabilities.name(), Jocl.ON_WINDOWS && !device.isCpu());
    buffers = new BufferPool(handle, device.capabilities, tuning.poolBytes);
    rowTables = new RowTables(handle);
    programs = new Programs(handle, device);
    images = new ClImages(handle, device, buffers);
    copyQueue = new ClQueue(this, false);
    serviceQueue = new ClQueue(this, false);
    pinned = new PinnedMemory(handle, serviceQueue, tuning);
    transfers = new Transfers(tuning);
    health.probeWith(serviceQueue.handle, ClBuffer.holding(handle, new int[1]));
  }

  /** Intel's CPU runtime takes the signal handlers as it makes a context. */
  static ClContext open(ClDevice device) {
    return Signals.guarded(() -> create(device));
  }

  private static ClContext create(ClDevice device) {
    var properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, device.platform);
    cl_device_id[] ids = {device.id};
    cl_context handle =
        Cl.create(
            "clCreateContext", error -> CL.clCreateContext(properties, 1, ids, null, null, error));
    try {
      return new ClContext(device, handle);
    } catch (RuntimeException | Error e) {
      Cl.release(handle, CL::clReleaseContext);
      throw e;
    }
  }

  /** Makes calls outside any queue, and throws the loss of the device if that is why they fail. */
  <T> T examined(Function<ClContext, T> calls) {
    health.check();
    try {
      return calls.apply(this);
    } catch (OpenClException e) {
      health.examine();
      health.check();
      throw e;
    }
  }

  ClQueue takeQueue(boolean profiling) {
    synchronized (idleQueues) {
      for (int i = 0; i < idleQueues.size(); i++) {
        if (idleQueues.get(i).timeline.profiling == profiling) {
          return idleQueues.remove(i);
        }
      }
    }
    return new ClQueue(this, profiling);
  }

  /** A queue is reused, or left to its cleaner, so that no racing thread meets a freed queue. */
  void giveBack(ClQueue queue) {
    synchronized (idleQueues) {
      if (idleQueues.size() < IDLE_LANES) {
        idleQueues.add(queue);
      }
    }
  }
}
