package dev.kiln.benchmarks.aparapi;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelManager;
import java.util.LinkedHashSet;
import java.util.List;

/** An Aparapi kernel that runs on one OpenCL device or fails. */
public abstract class AparapiKernel extends Kernel {
  AparapiKernel() {}

  /**
   * Ties the kernel to a device.
   *
   * @param group the group size, or none for 256 items
   * @return what launches it once and waits
   */
  public final Runnable on(String deviceName, int[] size, int... group) {
    OpenCLDevice device =
        OpenCLDevice.listDevices(null).stream()
            .filter(candidate -> candidate.getName().trim().equals(deviceName))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("Aparapi does not see " + deviceName));
    KernelManager.instance().setPreferredDevices(this, new LinkedHashSet<Device>(List.of(device)));
    Range range = range(device, size, group);
    return () -> {
      try {
        execute(range);
      } catch (AssertionError e) {
        // This is how Aparapi says that it has no other device to fall back to.
        throw new IllegalStateException("Aparapi cannot run this kernel on " + deviceName, e);
      }
    };
  }

  /** Copies a {@code float[]} or an {@code int[]} back in explicit mode. */
  public final void fetch(Object array) {
    if (array instanceof float[] floats) {
      get(floats);
    } else {
      get((int[]) array);
    }
  }

  /** Aparapi clones a kernel only to run it in Java, which would be timed as if it were OpenCL. */
  @Override
  public final Kernel clone() {
    throw new IllegalStateException("Aparapi fell back to Java for " + getClass().getSimpleName());
  }

  private static Range range(Device device, int[] size, int[] group) {
    if (group.length == 0) {
      // The shapes that suit the hand-written kernels on a GPU.
      return size.length == 1
          ? device.createRange(size[0], Math.min(size[0], 256))
          : device.createRange2D(size[0], size[1], 32, 8);
    }
    return size.length == 1
        ? device.createRange(size[0], group[0])
        : device.createRange2D(size[0], size[1], group[0], group[1]);
  }
}
