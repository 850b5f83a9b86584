package dev.kiln.runtime.device;

import dev.kiln.Device;
import java.util.List;

/** The runtime jar's main class: lists the devices, and says why one may be missing. */
public final class DeviceReport {
  private DeviceReport() {}

  public static void main(String[] args) {
    List<Device> devices = Device.all();
    for (Device device : devices) {
      System.out.println(device);
      row("platform", device.platform());
      row("vendor", device.vendor());
      row("version", device.version());
      row("compute units", device.computeUnits());
      row("largest group", device.maxGroupSize());
      row("memory", (device.globalMemory() >> 20) + " MiB");
      row("largest array", (device.maxAllocation() >> 20) + " MiB");
      if (device.type() != Device.Type.JTP) {
        row("local memory", (device.localMemory() >> 10) + " KiB");
        row("constant memory", (device.constantMemory() >> 10) + " KiB");
        row("double precision", device.supportsDouble() ? "yes" : "no");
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
