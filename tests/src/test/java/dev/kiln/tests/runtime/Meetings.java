package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;

/** Tells whether a launch was run again as a loop, because its items met at an element. */
final class Meetings {
  private Meetings() {}

  static boolean ranAsJava(Device device) {
    return device.lastLaunch().orElseThrow().variant().orElseThrow().equals("java");
  }

  /** The launch is on the OpenCL device. */
  static void assertMeet(Runnable launch) {
    launch.run();
    assertThat(ranAsJava(TestDevices.openCl())).as("it ran again as a loop").isTrue();
  }
}
