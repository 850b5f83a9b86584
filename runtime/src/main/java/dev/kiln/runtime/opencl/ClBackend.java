package dev.kiln.runtime.opencl;

import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.tile.MatrixUnit;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.BackendQueue;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.backend.Images;
import dev.kiln.runtime.backend.KernelBuild;
import dev.kiln.runtime.backend.Launch;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Storage;
import dev.kiln.runtime.backend.Work;
import dev.kiln.runtime.layout.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An OpenCL device. Its context is created at first use. */
final class ClBackend implements Backend {
  private final ClDevice device;
  private volatile @Nullable ClContext context;
  private volatile @Nullable MatrixUnit unit;

  ClBackend(ClDevice device) {
    this.device = device;
  }

  @Override
  public Capabilities capabilities() {
    return device.capabilities;
  }

  @Override
  public Set<Feature> lacks() {
    return device.lacks;
  }

  @Override
  public MatrixUnit matrixUnit() {
    MatrixUnit known = unit;
    if (known == null) {
      known = context().examined(MatrixUnits::of);
      unit = known;
    }
    return known;
  }

  @Override
  public boolean sharesHostMemory() {
    return false;
  }

  @Override
  public boolean timesLaunches() {
    return true;
  }

  @Override
  public boolean stopsLongLaunches() {
    return device.stopsLongLaunches();
  }

  @Override
  public Storage allocate(ElementType type, int[] lengths) {
    return allocate(type, Arrays.stream(lengths).sum());
  }

  @Override
  public Storage allocateShared(ElementType type, int length) {
    return context().examined(open -> SvmStorage.allocate(open, type, length));
  }

  @Override
  public Storage allocateFor(ElementType type, List<Object> leaves) {
    int count = 0;
    for (Object leaf : leaves) {
      count += Array.getLength(leaf);
    }
    return allocate(type, count);
  }

  @Override
  public ByteBuffer allocatePinned(int bytes) {
    return context().examined(open -> open.pinned.allocateZeroed(bytes));
  }

  @Override
  public ByteBuffer takeChunk(int bytes) {
    return context().examined(open -> open.pinned.takeChunk(bytes));
  }

  @Override
  public void giveBack(ByteBuffer chunk) {
    context().pinned.giveBack(chunk);
  }

  @Override
  public BackendQueue newQueue(boolean profiling) {
    return context().examined(open -> open.takeQueue(profiling));
  }

  @Override
  public BackendQueue copyQueue() {
    return context().copyQueue;
  }

  @Override
  public Images images() {
    return context().examined(open -> open.images);
  }

  @Override
  public OpenClC openClC(String feature) {
    return new ClNative(device, this::context);
  }

  @Override
  public Work prepare(Launch launch) {
    return context()
        .examined(
            open ->
                launch.kernel().isHandWritten()
                    ? new HandWrittenLaunch(open, launch)
                    : new ClLaunch(open, launch));
  }

  @Override
  public int largestGroup(KernelBuild build) {
    return context()
        .examined(open -> (int) Grid.mostItems(device, build, open.programs.get(build).main()));
  }

  @Override
  public boolean isLost() {
    ClContext open = context;
    return open != null && open.health.isLost();
  }

  private Storage allocate(ElementType type, int count) {
    return context().examined(open -> new ClStorage(open.buffers, type, count));
  }

  private ClContext context() {
    ClContext open = context;
    if (open == null) {
      synchronized (this) {
        open = context;
        if (open == null) {
          open = Exit.building(() -> ClContext.open(device));
          context = open;
        }
      }
    }
    return open;
  }
}
