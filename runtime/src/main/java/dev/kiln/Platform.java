package dev.kiln;

import java.util.List;

/**
 * One vendor's OpenCL driver, or Java for JTP.
 *
 * @param name such as {@code NVIDIA CUDA}
 * @param vendor its maker
 * @param version the version of OpenCL that it implements, and then its own
 */
public record Platform(String name, String vendor, String version) {
  /** The platforms that have a usable device, in the order of their best ones. */
  public static List<Platform> all() {
    return Device.all().stream().map(Device::platform).distinct().toList();
  }

  /** Its usable devices, best first. */
  public List<Device> devices() {
    return Device.all().stream().filter(device -> equals(device.platform())).toList();
  }
}
