package dev.kiln.runtime.device;

import dev.kiln.Device;
import java.io.File;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;

/** The runtime jar's main class: lists the devices, and says why one may be missing. */
public final class DeviceReport {
  private DeviceReport() {}

  public static void main(String[] args)
      throws ReflectiveOperationException, URISyntaxException, MalformedURLException {
    if (RequiredJars.areOnClassPath()) {
      print();
      return;
    }
    URL runtime = DeviceReport.class.getProtectionDomain().getCodeSource().getLocation();
    List<File> required = RequiredJars.near(Path.of(runtime.toURI()));
    if (required.isEmpty()) {
      System.err.println(
          "Kiln needs JOCL and kiln-compiler to look for devices. Put their jars beside this one, or on the class path.");
      System.exit(1);
    }
    // It stays open, since Kiln's threads and exit hooks may still load classes.
    URL[] jars = {runtime, required.get(0).toURI().toURL(), required.get(1).toURI().toURL()};
    Method print =
        new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())
            .loadClass(DeviceReport.class.getName())
            .getDeclaredMethod("print");
    print.setAccessible(true);
    print.invoke(null);
  }

  private static void print() {
    List<Device> devices = Device.all();
    for (Device device : devices) {
      System.out.println(device);
      row("platform", device.platform().name() + ", " + device.platform().version());
      row("vendor", device.vendor());
      row("version", device.version());
      row("compute units", device.computeUnits());
      row("largest group", device.maxGroupSize());
      row("memory", (device.globalMemory() >> 20) + " MiB");
      row("largest array", (device.maxAllocation() >> 20) + " MiB");
      if (device.type() != Device.Type.JTP) {
        row("local memory", (device.localMemory() >> 10) + " KiB");
        row("constant memory", (device.constantMemory() >> 10) + " KiB");
        row("double precision", device.supportsDouble() ? "yes" : "emulated");
        row("images", device.supportsImages() ? "yes" : "no");
        row("shared memory", device.supportsSharedMemory() ? "yes" : "no");
        row("extensions", String.join(" ", device.extensions()));
      }
      System.out.println();
    }
    if (devices.get(0).type() != Device.Type.GPU) {
      System.out.println("No GPU was found.");
    }
    Devices.shared().notes().forEach(note -> System.out.println(note + "."));
  }

  private static void row(String name, Object value) {
    System.out.printf("  %-17s %s%n", name, value);
  }
}
