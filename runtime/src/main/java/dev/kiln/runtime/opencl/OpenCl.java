package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import dev.kiln.compiler.description.Preloading;
import dev.kiln.runtime.backend.Backend;
import dev.kiln.runtime.backend.Daemons;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/** Finds the OpenCL devices. A broken driver does not hide a sound one. */
public final class OpenCl {
  /** What the loader returns when no driver is registered. */
  private static final int PLATFORM_NOT_FOUND = -1001;

  private OpenCl() {}

  /**
   * A new back end for each usable device, the strongest first.
   *
   * @param notes is told of each device or driver that was left out, and why
   * @throws LinkageError if there is no OpenCL library
   */
  public static List<Backend> discover(Consumer<String> notes) {
    Daemons.meanwhile(Preloading::descriptions); // Drivers take far longer to start.
    return Signals.loadingDrivers(
        () -> {
          Jocl.load();
          return backends(notes);
        });
  }

  /** Shows all later calls to a spy, or with null to none. */
  public static void watch(@Nullable CallListener spy) {
    Cl.spy = spy;
  }

  private static List<Backend> backends(Consumer<String> notes) {
    var found = new ArrayList<ClDevice>();
    int[] count = {0};
    int status = Cl.status(() -> CL.clGetPlatformIDs(0, null, count));
    if (status == PLATFORM_NOT_FOUND || (status == CL.CL_SUCCESS && count[0] == 0)) {
      notes.accept("No OpenCL driver is registered with the loader");
      return List.of();
    }
    var platforms = new cl_platform_id[count[0]];
    Cl.check("clGetPlatformIDs", status);
    Cl.check("clGetPlatformIDs", () -> CL.clGetPlatformIDs(platforms.length, platforms, null));
    for (int i = 0; i < platforms.length; i++) {
      try {
        for (cl_device_id id : devices(platforms[i])) {
          var device = new ClDevice(platforms[i], id);
          String obstacle = device.obstacle();
          if (obstacle.isEmpty()) {
            found.add(device);
          } else {
            notes.accept(device.capabilities.name() + " is left out, because " + obstacle);
          }
        }
      } catch (KilnException e) {
        notes.accept("OpenCL platform " + i + " is left out: " + e.getMessage());
      }
    }
    found.sort(Comparator.comparing(device -> device.strength, Strength.STRONGEST_FIRST));
    return found.stream().<Backend>map(ClBackend::new).toList();
  }

  private static cl_device_id[] devices(cl_platform_id platform) {
    // JOCL's constant is sign-extended, which some drivers refuse.
    long all = CL.CL_DEVICE_TYPE_ALL & 0xFFFFFFFFL;
    int[] count = {0};
    int status = Cl.status(() -> CL.clGetDeviceIDs(platform, all, 0, null, count));
    if (status == CL.CL_DEVICE_NOT_FOUND) {
      return new cl_device_id[0];
    }
    var ids = new cl_device_id[count[0]];
    Cl.check("clGetDeviceIDs", status);
    Cl.check("clGetDeviceIDs", () -> CL.clGetDeviceIDs(platform, all, ids.length, ids, null));
    return ids;
  }
}
