package dev.kiln;

import java.util.List;

/**
 * One vendor's OpenCL driver, or Java for JTP. The devices of one platform give equal objects.
 *
 * <p>Only Kiln implements this interface, and later versions may add methods to it.
 */
public interface Platform {
  /** The platforms that have a usable device, in the order of their best ones. */
  static List<Platform> all() {
    return Device.all().stream().map(Device::platform).distinct().toList();
  }

  /** Such as {@code NVIDIA CUDA}. */
  String name();

  /** Its maker. */
  String vendor();

  /** The version of OpenCL that it implements, and then its own. */
  String version();

  /**
   * The names of its own OpenCL extensions. Each device may have {@linkplain Device#extensions
   * more}.
   */
  List<String> extensions();

  /** Its usable devices, best first. */
  default List<Device> devices() {
    return Device.all().stream().filter(device -> equals(device.platform())).toList();
  }
}
