package dev.kiln.benchmarks.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/** A context and an in-order queue that last as long as the JVM of a suite. */
public final class RawDevice {
  final cl_device_id id;
  final cl_context context;
  final cl_command_queue queue;
  private final Map<String, cl_program> programs = new HashMap<>();

  @SuppressWarnings("deprecation") // The call that replaces it needs OpenCL 2.0.
  private RawDevice(cl_device_id id) {
    this.id = id;
    context = CL.clCreateContext(null, 1, new cl_device_id[] {id}, null, null, null);
    queue = CL.clCreateCommandQueue(context, id, 0, null);
  }

  /** Opens the first device of this name. */
  public static RawDevice named(String name) {
    CL.setExceptionsEnabled(true);
    int[] count = new int[1];
    CL.clGetPlatformIDs(0, null, count);
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    CL.clGetPlatformIDs(platforms.length, platforms, null);
    for (cl_platform_id platform : platforms) {
      for (cl_device_id id : devices(platform)) {
        if (text(id, CL.CL_DEVICE_NAME).equals(name)) {
          return new RawDevice(id);
        }
      }
    }
    throw new IllegalStateException("This suite needs an OpenCL device, and " + name + " is none");
  }

  /** Copies an array of floats, ints or bytes to a new buffer. */
  public RawBuffer upload(Object array) {
    return new RawBuffer(this, array);
  }

  /**
   * Returns a kernel of baselines.cl with its arguments set.
   *
   * @param exact whether to build it with Java's arithmetic, or else with OpenCL's defaults
   * @param arguments buffers, ints and floats
   */
  public RawKernel kernel(String name, boolean exact, Object... arguments) {
    return kernel("baselines.cl", name, exact, arguments);
  }

  /** Does the same for a kernel of any file of this package. */
  public RawKernel kernel(String file, String name, boolean exact, Object... arguments) {
    cl_program program = programs.computeIfAbsent(file + exact, unused -> build(file, exact, ""));
    return new RawKernel(this, CL.clCreateKernel(program, name, null), arguments);
  }

  /**
   * Does the same with OpenCL's defaults, in a build of its own that has some {@code -D} options.
   */
  public RawKernel specialised(String file, String macros, String name, Object... arguments) {
    return new RawKernel(
        this, CL.clCreateKernel(build(file, false, macros), name, null), arguments);
  }

  /** Waits for all that is queued. */
  public void finish() {
    CL.clFinish(queue);
  }

  private cl_program build(String file, boolean exact, String macros) {
    String source = (exact ? "#pragma OPENCL FP_CONTRACT OFF\n" : "") + read(file);
    cl_program program =
        CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
    String options =
        "-cl-std=CL1.2 " + macros + (exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    CL.clBuildProgram(program, 0, null, options, null, null);
    return program;
  }

  private static String read(String file) {
    try (InputStream in = RawDevice.class.getResourceAsStream(file)) {
      return new String(Objects.requireNonNull(in, file).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static cl_device_id[] devices(cl_platform_id platform) {
    int[] count = new int[1];
    try {
      CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count);
    } catch (CLException e) {
      if (e.getStatus() == CL.CL_DEVICE_NOT_FOUND) {
        return new cl_device_id[0];
      }
      throw e;
    }
    cl_device_id[] ids = new cl_device_id[count[0]];
    CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, ids.length, ids, null);
    return ids;
  }

  private static String text(cl_device_id id, int property) {
    long[] size = new long[1];
    CL.clGetDeviceInfo(id, property, 0, null, size);
    byte[] bytes = new byte[(int) size[0]];
    CL.clGetDeviceInfo(id, property, bytes.length, Pointer.to(bytes), null);
    return new String(bytes, UTF_8).trim();
  }
}
