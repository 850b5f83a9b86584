package dev.kiln.tests.aparapi;

import static dev.kiln.tests.aparapi.Runs.DEVICES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.aparapi.Kernel;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelManager;
import dev.kiln.Device;
import dev.kiln.Range;
import dev.kiln.aparapi.Aparapi;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AparapiTest {
  private static final String MODE = "com.aparapi.executionMode";
  private final Device openCl = DEVICES.get(0);

  private static final class Idle extends Kernel {
    boolean allowsOpenCl = true;

    @Override
    public void run() {}

    @Override
    public boolean isAllowDevice(com.aparapi.device.Device device) {
      return allowsOpenCl || device instanceof JavaDevice;
    }
  }

  @AfterEach
  void clearMode() {
    System.clearProperty(MODE);
  }

  @Test
  void devicesConvertBothWays() {
    for (Device device : Device.all()) {
      assertThat(Aparapi.toKiln(Aparapi.toAparapi(device))).isSameAs(device);
    }
    var theirs = (OpenCLDevice) Aparapi.toAparapi(openCl);
    assertThat(theirs.getName().strip()).isEqualTo(openCl.name());
    assertThat(Aparapi.toKiln(JavaDevice.SEQUENTIAL)).isSameAs(Device.jtp());
    assertThatThrownBy(() -> Aparapi.toKiln(new OpenCLDevice(null, 1, theirs.getType())))
        .hasMessageContaining("is not one of Kiln's devices");
  }

  @Test
  void rangesConvertBothWays() {
    for (Range range :
        List.of(
            Range.of(12).withGroup(4),
            Range.of(6, 8).withGroup(3, 2),
            Range.of(2, 9, 20).withGroup(1, 3, 5))) {
      assertThat(Aparapi.toKiln(Aparapi.toAparapi(range))).isEqualTo(range);
    }
    assertThat(Aparapi.toKiln(Aparapi.toAparapi(Range.of(6, 5))))
        .isEqualTo(Range.of(6, 5).withGroup(6, 5));
    assertThatThrownBy(() -> Aparapi.toAparapi(Range.of(4).withOffset(1)))
        .hasMessageContaining("cannot express");
    assertThatThrownBy(() -> Aparapi.toAparapi(Range.of(4).withGroup(3)))
        .hasMessageContaining("cannot express");
  }

  @Test
  void aGroupThatAparapiChoseBadlyIsLeftOut() {
    com.aparapi.Range range = com.aparapi.Range.create(JavaDevice.THREAD_POOL, 7);
    range.setLocalSize_0(4); // As on a host with four cores.
    assertThat(Aparapi.toKiln(range)).isEqualTo(Range.of(7));
  }

  @Test
  void followsTheKernelManager() {
    assertThat(Aparapi.device()).isSameAs(Aparapi.toKiln(KernelManager.instance().bestDevice()));
    var kernel = new Idle();
    Runs.prefer(kernel, JavaDevice.THREAD_POOL, Aparapi.toAparapi(openCl));
    assertThat(Aparapi.device(kernel)).isSameAs(Device.jtp());
    Runs.prefer(kernel, Aparapi.toAparapi(openCl), JavaDevice.THREAD_POOL);
    assertThat(Aparapi.device(kernel)).isSameAs(openCl);
    kernel.allowsOpenCl = false;
    assertThat(Aparapi.device(kernel)).isSameAs(Device.jtp());
  }

  @Test
  @SuppressWarnings("deprecation")
  void followsExecutionModes() {
    var kernel = new Idle();
    kernel.setExecutionMode(Kernel.EXECUTION_MODE.JTP);
    assertThat(Aparapi.device(kernel)).isSameAs(Device.jtp());
    System.setProperty(MODE, "seq");
    assertThat(Aparapi.device()).isSameAs(Device.jtp());
    System.setProperty(MODE, "ACC," + openCl.type() + ",JTP");
    assertThat(Aparapi.device().type()).isEqualTo(openCl.type());
    assertThat(Aparapi.device(kernel)).isSameAs(Device.jtp());
    System.setProperty(MODE, "ACC");
    assertThatThrownBy(Aparapi::device).hasMessageContaining("Aparapi has no such device");
    System.setProperty(MODE, "fast");
    assertThatThrownBy(Aparapi::device).hasMessageContaining("'FAST' is no execution mode");
  }
}
