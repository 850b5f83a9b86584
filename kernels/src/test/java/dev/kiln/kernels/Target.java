package dev.kiln.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.kernels.base.Context;
import java.util.List;
import java.util.function.Function;

/** A device, and the form of the kernels that a test runs on it. */
public record Target(Device device, boolean gpu) {
  /** Puts the race checker in the place of every device. */
  private static final boolean RACES = Boolean.getBoolean("races");

  /** Both forms on OpenCL, so that a machine without a GPU covers them all, and JTP. */
  public static List<Target> all() {
    return RACES
        ? List.of(gpuForms(), jtp())
        : List.of(gpuForms(), new Target(Device.select("opencl"), false), jtp());
  }

  /**
   * For a twin whose source another test builds: a CPU's driver takes seconds, so JTP stands in.
   */
  public static List<Target> forTwins() {
    return Device.select("opencl").type() != Device.Type.CPU
            || Boolean.getBoolean("kiln.test.twins")
        ? all()
        : List.of(new Target(Device.jtp(), true), jtp());
  }

  public static Target gpuForms() {
    return new Target(Device.select(RACES ? "check" : "opencl"), true);
  }

  public static Target jtp() {
    return new Target(Device.select(RACES ? "check" : "jtp"), false);
  }

  /** Makes an instance of a family here: {@code target.open(Blas::ofFloat)}. */
  public <T> T open(Function<Device, T> factory) {
    synchronized (Target.class) {
      System.setProperty(Context.FORM_PROPERTY, gpu ? "gpu" : "cpu");
      try {
        return factory.apply(device);
      } finally {
        System.clearProperty(Context.FORM_PROPERTY);
      }
    }
  }

  /** Asserts that a launch ran without the checks that the compiler can prove needless. */
  public void assertProved(Event launch) {
    assertThat(launch.variant()).isPresent().get().isNotEqualTo("checked");
  }

  @Override
  public String toString() {
    return device.type() + (gpu ? ", GPU forms" : ", CPU forms");
  }
}
