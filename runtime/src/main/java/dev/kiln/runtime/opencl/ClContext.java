package dev.kiln.runtime.opencl;

import java.util.ArrayList;
import java.util.List;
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

  ClContext(ClDevice device) {
    this.device = device;
    tuning = new Tuning(device);
    var properties = new cl_context_properties();
    properties.addProperty(CL.CL_CONTEXT_PLATFORM, device.platform);
    cl_device_id[] ids = {device.id};
    handle =
        Cl.create(
            "clCreateContext", error -> CL.clCreateContext(properties, 1, ids, null, null, error));
    buffers = new BufferPool(handle, device.capabilities, tuning.poolBytes);
    rowTables = new RowTables(handle);
    programs = new Programs(handle, device);
    images = new ClImages(handle, device);
    copyLane = new ClLane(this, false);
    serviceLane = new ClLane(this, false);
    pinned = new PinnedMemory(handle, serviceLane, tuning);
    transfers = new Transfers(tuning);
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
