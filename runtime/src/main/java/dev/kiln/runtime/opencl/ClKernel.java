package dev.kiln.runtime.opencl;

import dev.kiln.runtime.backend.Daemons;
import dev.kiln.runtime.backend.Garbage;
import dev.kiln.runtime.backend.OpenClC;
import dev.kiln.runtime.backend.Settings;
import dev.kiln.runtime.backend.Storage;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** An OpenCL kernel that sets only the arguments that changed. The context's lock guards it. */
final class ClKernel {
  /** A guess at what a kernel, and the program that it keeps alive, cost a driver. */
  private static final int KERNEL_BYTES = 1 << 20;

  /** The largest group that the driver allows it. */
  final int maxGroup;

  /** Its {@code reqd_work_group_size}, or zeros. */
  final long[] requiredGroup = new long[3];

  private final String name;
  final cl_kernel handle;
  private final ClDevice device;
  private final cl_program program;
  private final Cleaner.Cleanable ownership;

  /** The kernel that it is a twin of, or itself. */
  private final ClKernel original;

  private boolean launched;
  private final long[] values;
  private final boolean[] known;

  ClKernel(ClDevice device, cl_program program, String name, int arguments) {
    this(device, program, name, arguments, null);
  }

  private ClKernel(
      ClDevice device,
      cl_program program,
      String name,
      int arguments,
      @Nullable ClKernel original) {
    this.original = original == null ? this : original;
    this.program = program;
    this.name = name;
    this.device = device;
    cl_kernel kernel = create(program, name);
    ownership =
        Garbage.track(
            this,
            original == null ? KERNEL_BYTES : 0,
            () -> Cl.release(kernel, CL::clReleaseKernel));
    handle = kernel;
    if (original == null) {
      // A kernel keeps its program alive, but a driver need not accept a handle that nobody holds.
      Cl.check("clRetainProgram", () -> CL.clRetainProgram(program));
      Settings.CLEANER.register(this, releasing(Cl.retained(program)));
    }
    values = new long[arguments];
    known = new boolean[arguments];
    maxGroup = (int) info(device, CL.CL_KERNEL_WORK_GROUP_SIZE);
    Cl.check(
        "clGetKernelWorkGroupInfo",
        Cl.ask(requiredGroup, query(device, CL.CL_KERNEL_COMPILE_WORK_GROUP_SIZE)));
  }

  /** The same kernel with arguments of its own, which then need not be set again. */
  ClKernel twin() {
    return new ClKernel(device, program, name, values.length, this);
  }

  /** Frees a twin. Its launches still complete. */
  void release() {
    ownership.clean();
  }

  private static Runnable releasing(cl_program program) {
    return () -> ClCompiler.release(program);
  }

  static cl_kernel create(cl_program program, String name) {
    return Exit.building(
        () ->
            Cl.create(
                "clCreateKernel of " + name, error -> CL.clCreateKernel(program, name, error)));
  }

  /** Ask before any argument is set, since local ones would count. */
  OpenClC.Limits limits(ClDevice device, long leastPrivateBytes) {
    return new OpenClC.Limits(
        maxGroup,
        (int) info(device, CL.CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
        Arrays.stream(requiredGroup).filter(size -> size > 0).mapToObj(size -> (int) size).toList(),
        info(device, CL.CL_KERNEL_LOCAL_MEM_SIZE),
        Math.max(leastPrivateBytes, info(device, CL.CL_KERNEL_PRIVATE_MEM_SIZE)));
  }

  private long info(ClDevice device, int name) {
    return Cl.number("clGetKernelWorkGroupInfo", query(device, name));
  }

  private Cl.Query query(ClDevice device, int name) {
    return (size, value, out) ->
        CL.clGetKernelWorkGroupInfo(handle, device.id, name, size, value, out);
  }

  void setBytes(int index, byte[] bytes) {
    note(
        index,
        0,
        Cl.status(() -> CL.clSetKernelArg(handle, index, bytes.length, Pointer.to(bytes))));
    known[index] = false;
  }

  void setImage(int index, Storage image) {
    setBuffer(index, ((ClImages.Image) image).object());
  }

  void setScalar(int index, int size, long bits) {
    if (!has(index, bits)) {
      pass(index, bits, size, bits);
    }
  }

  void setInt(int index, int value) {
    setScalar(index, Integer.BYTES, value);
  }

  void setBuffer(int index, ClBuffer buffer) {
    if (!has(index, buffer.id)) {
      pass(index, buffer.id, Sizeof.cl_mem, buffer.handle.getNativePointer());
    }
  }

  void setLocal(int index, long bytes) {
    if (!has(index, bytes)) {
      note(index, bytes, Cl.status(() -> CL.clSetKernelArg(handle, index, bytes, null)));
    }
  }

  @SuppressWarnings("ReachabilityFenceUsage") // The call before the fence returns its errors.
  void enqueue(
      cl_command_queue queue, Grid grid, cl_event @Nullable [] after, @Nullable cl_event event) {
    IntSupplier call = () -> grid.enqueue(queue, handle, after, event);
    // A driver may leave the last stage of compiling to the first launch.
    int status =
        Cl.enqueue(
            original.launched && !device.runsInCall
                ? call
                : () -> Daemons.onLargeStack(call::getAsInt));
    original.launched |= status == CL.CL_SUCCESS;
    Reference.reachabilityFence(this);
    if (status != CL.CL_SUCCESS) {
      throw Cl.failure("Launching " + name + " " + grid, status);
    }
  }

  private boolean has(int index, long value) {
    return known[index] && values[index] == value;
  }

  private void pass(int index, long value, int size, long bits) {
    note(index, value, Cl.status(() -> device.arguments.pass(handle, index, size, bits)));
  }

  private void note(int index, long value, int status) {
    known[index] = status == CL.CL_SUCCESS;
    values[index] = value;
    if (!known[index]) {
      throw Cl.failure("Setting argument " + index + " of " + name, status);
    }
  }
}
