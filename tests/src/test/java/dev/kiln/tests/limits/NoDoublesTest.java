package dev.kiln.tests.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Device;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.KilnException;
import dev.kiln.Range;
import dev.kiln.Reduce;
import dev.kiln.WorkItem;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.device.Devices;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** PoCL and Oclgrind both have doubles, so a second instance of the device is made to deny them. */
class NoDoublesTest {
  record Mixed(int count, double weight) {}

  @Kernel
  static void literal(@Index int i, float[] a) {
    a[i] = (float) (a[i] * 0.1);
  }

  @Kernel
  static void component(@Index int i, Mixed[] in, int[] out) {
    out[i] = in[i].count();
  }

  @Kernel
  @Reduce(Reduce.Op.SUM)
  static double total(@Index int i) {
    return i;
  }

  @Kernel(group = 4, subgroup = 2)
  static void peers(WorkItem item, int[] out) {
    out[item.globalId(0)] = (int) item.subgroup().sum(0.5);
  }

  @Kernel(source = "twice.cl")
  static void twice(@Index int i, double[] a) {
    a[i] *= 2;
  }

  @Kernel
  static void floats(@Index int i, float[] a) {
    a[i] = (float) Math.sqrt(a[i]);
  }

  @Test
  void kernelsWithDoublesAreRefusedAndOthersRun() throws ReflectiveOperationException {
    Device device = withoutDoubles();
    var launcher = new NoDoublesTestLauncher(device);
    Range range = Range.of(4);
    float[] a = {1, 4, 9, 16};

    try (var resident = device.upload(a)) {
      for (ThrowingCallable launch :
          List.<ThrowingCallable>of(
              () -> launcher.literal(range, a),
              () -> launcher.literalAsync(range, resident),
              () -> launcher.component(range, new Mixed[4], new int[4]),
              () -> launcher.total(range),
              () -> launcher.peers(range, new int[4]),
              () -> launcher.twice(range, new double[4]))) {
        assertThatThrownBy(launch)
            .isExactlyInstanceOf(KilnException.class)
            .hasMessageContainingAll("NoDoublesTest.", device.name(), "no double precision");
      }
      assertThat(resident.download()).isEqualTo(a);
    }
    launcher.floats(range, a);
    assertThat(a).containsExactly(1, 2, 3, 4);
  }

  private static Device withoutDoubles() throws ReflectiveOperationException {
    Device device = new Devices().select("opencl");
    Object real = field(device, "capabilities").get(device);
    List<Object> values = new ArrayList<>();
    for (RecordComponent part : Capabilities.class.getRecordComponents()) {
      values.add(part.getName().equals("doubles") ? false : part.getAccessor().invoke(real));
    }
    Object denying = Capabilities.class.getConstructors()[0].newInstance(values.toArray());
    Object memory = field(device, "memory").get(device);
    Object backend = field(memory, "backend").get(memory);
    for (Object holder : List.of(device, field(backend, "device").get(backend))) {
      field(holder, "capabilities").set(holder, denying);
    }
    return device;
  }

  private static Field field(Object holder, String name) throws NoSuchFieldException {
    Field field = holder.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
