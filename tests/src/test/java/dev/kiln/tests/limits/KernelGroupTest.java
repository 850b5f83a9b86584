package dev.kiln.tests.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Range;
import dev.kiln.WorkItem;
import dev.kiln.runtime.device.Devices;
import java.lang.reflect.Field;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** PoCL allows every kernel the device's largest group, so a built kernel is made to deny that. */
class KernelGroupTest {
  @Kernel
  static void shape(WorkItem item, int[] out) {
    out[item.globalId(1) * 8 + item.globalId(0)] = 100 * item.localSize(0) + item.localSize(1);
  }

  @Test
  void aKernelIsBuiltAgainForEachGroupPastItsOwnLimit() throws ReflectiveOperationException {
    Device device = new Devices().select("opencl");
    var launcher = new KernelGroupTestLauncher(device);
    int[] out = new int[64];
    launcher.shape(Range.of(8, 8).withGroup(2, 2), out);
    limitBuiltKernels(device, 4);

    for (int[] group : new int[][] {{8, 4}, {4, 8}, {1, 4}}) {
      launcher.shape(Range.of(8, 8).withGroup(group[0], group[1]), out);
      assertThat(out).containsOnly(100 * group[0] + group[1]);
    }
  }

  private static void limitBuiltKernels(Device device, int items)
      throws ReflectiveOperationException {
    Object built = device;
    for (String name : new String[] {"memory", "backend", "context", "programs", "built"}) {
      built = field(built, name).get(built);
    }
    assertThat((Map<?, ?>) built).isNotEmpty();
    for (Object recent : ((Map<?, ?>) built).values()) {
      Object byValues = field(recent, "values").get(recent);
      for (Object program : ((Map<?, ?>) byValues).values()) {
        Object kernel = field(program, "main").get(program);
        field(kernel, "maxGroup").set(kernel, items);
      }
    }
  }

  private static Field field(Object holder, String name) throws NoSuchFieldException {
    Field field = holder.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
