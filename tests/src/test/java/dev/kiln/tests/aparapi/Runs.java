package dev.kiln.tests.aparapi;

import com.aparapi.Kernel;
import com.aparapi.device.JavaDevice;
import com.aparapi.internal.kernel.KernelManager;
import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.aparapi.Aparapi;
import java.util.LinkedHashSet;
import java.util.List;

/** Runs kernels under Aparapi. */
final class Runs {
  /** Kiln's OpenCL device and JTP. Naming them first lets Kiln load the drivers. */
  static final List<Device> DEVICES =
      List.of(Device.select("opencl"), Device.jtp(), Device.select("check"));

  private Runs() {}

  /** In Aparapi's Java mode, which defines the results. */
  static <K extends Kernel> K inJava(K kernel, Range range, int passes) {
    return on(JavaDevice.THREAD_POOL, kernel, range, passes);
  }

  static <K extends Kernel> K inOpenCl(K kernel, Range range, int passes) {
    return on(Aparapi.toAparapi(DEVICES.get(0)), kernel, range, passes);
  }

  /** With only one device to choose from, Aparapi fails rather than falls back. */
  private static <K extends Kernel> K on(
      com.aparapi.device.Device device, K kernel, Range range, int passes) {
    prefer(kernel, device);
    try {
      kernel.execute(Aparapi.toAparapi(range), passes);
      if (!device.equals(kernel.getTargetDevice())) {
        throw new AssertionError("Aparapi gave up on " + device);
      }
      return kernel;
    } finally {
      kernel.dispose();
    }
  }

  static void prefer(Kernel kernel, com.aparapi.device.Device... devices) {
    KernelManager.instance().setPreferredDevices(kernel, new LinkedHashSet<>(List.of(devices)));
  }
}
