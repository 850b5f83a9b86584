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
  final Health health;
  final cl_context handle;
  final BufferPool buffers;
  final RowTables rowTables;
  final FaultSheet.Pool faultFlags = new FaultSheet.Pool();
  final Programs programs;
  final ClImages images;
  final PinnedMemory pinned;
  final Transfers transfers;
  final ClLane copyLane;

  /** For short calls that must wait behind neither kernels nor large copies. */
  final ClLane serviceLane;

  private final List<ClLane> idleLanes = new ArrayList<>();

  private ClContext(ClDevice device, cl_context handle) {
    this.device = device;
    this.handle = handle;
    tuning = new Tuning(device);
    health = new Health(device.capabilities.name(), Jocl.ON_WINDOWS && !device.isCpu());
    buffers = new BufferPool(handle, device.capabilities, tuning.poolBytes);
    rowTables = new RowTables(handle);
    programs = new Programs(handle, device);
    images = new ClImages(handle, device, buffers);
    copyLane = new ClLane(this, false);
    serviceLane = new ClLane(this, false);
    pinned = new PinnedMemory(handle, serviceLane, tuning);
    transfers = new Transfers(tuning);
    health.probeWith(serviceLane.queue, ClBuffer.holding(handle, new int[1]));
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

  ClLane takeLane(boolean profiling) {
    synchronized (idleLanes) {
      for (int i = 0; i < idleLanes.size(); i++) {
        if (idleLanes.get(i).timeline.profiling == profiling) {
          return idleLanes.remove(i);
        }
      }
    }
    return new ClLane(this, profiling);
  }

  /** A lane is reused, or left to its cleaner, so that no racing thread meets a freed queue. */
  void giveBack(ClLane lane) {
    synchronized (idleLanes) {
      if (idleLanes.size() < IDLE_LANES) {
        idleLanes.add(lane);
      }
    }
  }
}
