package dev.kiln.tests.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.CommandQueue;
import dev.kiln.Device;
import dev.kiln.Event;
import dev.kiln.Image2D;
import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.NativeScope;
import dev.kiln.Range;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Test;

class NativeScopeTest {
  private static final Device DEVICE = TestDevices.openCl();
  private static final NativeScopeTestLauncher LAUNCHER = new NativeScopeTestLauncher(DEVICE);

  @Kernel
  static void step(@Index int i, int[] a, int by) {
    a[i] += 60 / by;
  }

  /** JOCL has no public way to wrap a handle. */
  private static <T extends NativePointerObject> T wrap(T empty, long handle) throws Exception {
    Field field = NativePointerObject.class.getDeclaredField("nativePointer");
    field.setAccessible(true);
    field.setLong(empty, handle);
    return empty;
  }

  @Test
  void foreignWorkRunsBetweenKilnsOnOtherQueues() throws Exception {
    try (var all = DEVICE.allocate(int[].class, 100);
        var queue = DEVICE.newQueue()) {
      LAUNCHER.stepAsync(Range.of(40), all.slice(0, 40), 1);
      cl_event gate;
      try (NativeScope cl = queue.openNative()) {
        NativeScope.Location from = cl.read(all.slice(30, 20));
        NativeScope.Location to = cl.write(all.slice(70, 20));
        assertThat(from).isEqualTo(new NativeScope.Location(to.handle(), 30, 120));
        cl_mem buffer = wrap(new cl_mem(), to.handle());
        gate = CL.clCreateUserEvent(wrap(new cl_context(), cl.context()), null);
        int status =
            CL.clEnqueueCopyBuffer(
                wrap(new cl_command_queue(), cl.queue()),
                buffer,
                buffer,
                from.byteOffset(),
                to.byteOffset(),
                80,
                1,
                new cl_event[] {gate},
                null);
        assertThat(status).isEqualTo(CL.CL_SUCCESS);
      }
      Event later = LAUNCHER.stepAsync(Range.of(100), all, 60);
      try {
        assertThat(later.await(Duration.ofMillis(50))).isFalse();
      } finally {
        CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
        CL.clReleaseEvent(gate);
      }
      int[] result = all.download();
      for (int i = 0; i < result.length; i++) {
        assertThat(result[i]).as("element %s", i).isEqualTo(i < 40 || (i >= 70 && i < 80) ? 61 : 1);
      }
    }
  }

  @Test
  void theHandlesAreThoseOfTheDeviceAndTheImage() throws Exception {
    try (var image = DEVICE.newImage(Image2D.Format.GRAY8, 7, 3);
        NativeScope cl = DEVICE.queue().openNative()) {
      long[] value = {0};
      Pointer out = Pointer.to(value);
      CL.clGetCommandQueueInfo(
          wrap(new cl_command_queue(), cl.queue()), CL.CL_QUEUE_DEVICE, 8, out, null);
      assertThat(value[0]).isEqualTo(DEVICE.handle());
      CL.clGetDeviceInfo(
          wrap(new cl_device_id(), DEVICE.handle()), CL.CL_DEVICE_PLATFORM, 8, out, null);
      assertThat(value[0]).isEqualTo(cl.platform());
      CL.clGetImageInfo(wrap(new cl_mem(), cl.write(image)), CL.CL_IMAGE_WIDTH, 8, out, null);
      assertThat(value[0]).isEqualTo(7);
    }
  }

  @Test
  void foreignWorkCannotPassWhatAUserEventHoldsBack() throws Exception {
    try (var array = DEVICE.allocate(int[].class, 4);
        var queue = DEVICE.newQueue(CommandQueue.Option.OUT_OF_ORDER);
        var gate = DEVICE.newUserEvent();
        NativeScope cl = queue.openNative()) {
      queue.fillAsync(array, 7, gate);
      CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(gate::complete);
      cl_mem buffer = wrap(new cl_mem(), cl.read(array).handle());
      int[] seen = new int[4];
      CL.clEnqueueReadBuffer(
          wrap(new cl_command_queue(), cl.queue()),
          buffer,
          true,
          0,
          16,
          Pointer.to(seen),
          0,
          null,
          null);
      assertThat(seen).containsOnly(7);
    }
  }

  @Test
  void foreignCodeNeverGetsWhatAFaultSpoilt() {
    try (var array = DEVICE.allocate(int[].class, 4);
        NativeScope cl = DEVICE.queue().openNative()) {
      LAUNCHER.stepAsync(Range.of(4), array, 0);
      assertThatThrownBy(() -> cl.read(array)).isInstanceOf(ArithmeticException.class);
    }
  }

  @Test
  void misuseIsRefused() {
    NativeScope cl = DEVICE.queue().openNative();
    try (var rows = DEVICE.allocate(int[][].class, 2, 2);
        var flat = DEVICE.allocate(int[].class, 2)) {
      assertThatThrownBy(() -> cl.read(rows)).hasMessageContaining("one-dimensional");
      cl.close();
      assertThatThrownBy(() -> cl.write(flat)).hasMessage("The native scope is closed");
      assertThatThrownBy(cl::queue).hasMessage("The native scope is closed");
    }
    assertThatThrownBy(() -> Device.jtp().queue().openNative())
        .hasMessageStartingWith("Java thread pool (JTP) cannot lend OpenCL handles");
    assertThatThrownBy(Device.jtp()::handle).hasMessageContaining("(JTP) cannot lend");
  }
}
