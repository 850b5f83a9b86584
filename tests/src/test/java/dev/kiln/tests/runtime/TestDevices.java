package dev.kiln.tests.runtime;

import dev.kiln.Device;
import dev.kiln.runtime.device.Devices;
import java.util.List;
import java.util.Map;

/** The devices that the runtime's tests run on. */
final class TestDevices {
  /** Small chunks make even short arrays take the path that a GPU takes for long ones. */
  static final Device STAGED =
      openClWith(Map.of("kiln.staging", "true", "kiln.staging.chunk", "4096"));

  private TestDevices() {}

  static Device openCl() {
    return Device.select("opencl");
  }

  static List<Device> backEnds() {
    return List.of(openCl(), Device.jtp());
  }

  static List<Device> all() {
    return List.of(openCl(), STAGED, Device.jtp());
  }

  /** A second instance of the OpenCL device, opened under some system properties. */
  static Device openClWith(Map<String, String> properties) {
    openCl().queue();
    properties.forEach(System::setProperty);
    try {
      Device device = new Devices().select("opencl");
      device.queue();
      return device;
    } finally {
      properties.keySet().forEach(System::clearProperty);
    }
  }
}
