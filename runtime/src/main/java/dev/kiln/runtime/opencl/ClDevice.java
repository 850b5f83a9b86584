package dev.kiln.runtime.opencl;

import dev.kiln.Device;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.runtime.backend.Capabilities;
import dev.kiln.runtime.backend.KilnPlatform;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** What a driver says of a device. Asking needs no context, which is slow to create. */
final class ClDevice {
  private static final int COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
  private static final int KERNEL_EXEC_TIMEOUT_NV = 0x4005;
  private static final int COMPUTE_CAPABILITY_MINOR_NV = 0x4001;

  /** OpenCL 2.0 deprecated this query and gave no other, so a driver may refuse it. */
  private static final int HOST_UNIFIED_MEMORY = 0x1035;

  final cl_platform_id platform;
  final cl_device_id id;
  final ArgumentCell arguments = new ArgumentCell();
  final Capabilities capabilities;
  final Set<Feature> lacks;

  /** The compute capability of an NVIDIA GPU, such as 61 for 6.1, and 0 for any other device. */
  final int ptx;

  /** Whether the driver gives 256 as the largest group of a kernel that can run larger ones. */
  final boolean understatesGroups;

  /** Whether launches start without a flush, which costs NVIDIA's driver half as much again. */
  final boolean startsUnasked;

  /** Apple's GPUs give times in ticks of a 24 MHz clock, where OpenCL asks for nanoseconds. */
  final boolean countsTicks;

  final Strength strength;

  /** The bytes of which the offset of a sub-buffer must be a multiple. */
  final int alignment;

  /** The largest group size in each dimension. */
  final long[] maxGroup;

  /** Whether a kernel is compiled and run by the thread that enqueues it. */
  final boolean runsInCall;

  /** Whether it is one of PoCL's CPU devices. */
  final boolean poclCpu;

  /** The bytes that the private memory of a group may take. */
  final long privateRoom;

  ClDevice(cl_platform_id platform, cl_device_id id) {
    this.platform = platform;
    this.id = id;
    List<String> extensions = words(text(CL.CL_DEVICE_EXTENSIONS));
    lacks = Lacks.of(number(CL.CL_DEVICE_SINGLE_FP_CONFIG), extensions, version());
    ptx =
        extensions.contains("cl_nv_device_attribute_query")
            ? (int) (10 * number(COMPUTE_CAPABILITY_MAJOR_NV) + number(COMPUTE_CAPABILITY_MINOR_NV))
            : 0;
    maxGroup = new long[(int) number(CL.CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)];
    Cl.check("clGetDeviceInfo", Cl.ask(maxGroup, query(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES)));
    alignment = (int) number(CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE;
    String platformName = platformText(CL.CL_PLATFORM_NAME);
    startsUnasked = platformName.startsWith("NVIDIA");
    understatesGroups = platformName.startsWith("NVIDIA");
    capabilities =
        new Capabilities(
            text(CL.CL_DEVICE_NAME),
            type(number(CL.CL_DEVICE_TYPE), text(CL.CL_DEVICE_NAME)),
            text(CL.CL_DEVICE_VENDOR),
            version(),
            new KilnPlatform(
                platformName,
                platformText(CL.CL_PLATFORM_VENDOR),
                platformText(CL.CL_PLATFORM_VERSION),
                words(platformText(CL.CL_PLATFORM_EXTENSIONS))),
            platformName + " " + text(CL.CL_DRIVER_VERSION),
            (int) number(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
            (int) Math.min(number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE), Integer.MAX_VALUE),
            number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
            number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
            number(CL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
            !lacks.contains(Feature.DOUBLES),
            number(CL.CL_DEVICE_IMAGE_SUPPORT) != 0,
            hasSharedMemory(),
            extensions);
    poclCpu = isCpu() && platformName.equals("Portable Computing Language");
    if (poclCpu) {
      Signals.chooseGroupMethod(text(CL.CL_DRIVER_VERSION));
    }
    runsInCall = poclCpu && capabilities.name().matches("(basic|cpu-minimal).*");
    countsTicks = platformName.equals("Apple") && capabilities.vendor().equals("Apple") && !isCpu();
    long[] integrated = {0};
    Cl.ask(integrated, query(HOST_UNIFIED_MEMORY));
    strength =
        new Strength(
            platformName,
            capabilities.vendor(),
            integrated[0] != 0,
            capabilities.computeUnits(),
            number(CL.CL_DEVICE_MAX_CLOCK_FREQUENCY));
    privateRoom = poclCpu ? GroupStack.room(runsInCall) : Long.MAX_VALUE;
  }

  /** Why Kiln cannot use it at all; empty if it can. */
  String obstacle() {
    if (number(CL.CL_DEVICE_AVAILABLE) == 0) {
      return "it is not available";
    } else if (number(CL.CL_DEVICE_COMPILER_AVAILABLE) == 0) {
      return "it has no compiler";
    } else if (number(CL.CL_DEVICE_ENDIAN_LITTLE) == 0) {
      return "it is big-endian";
    }
    return version().matches("OpenCL 1\\.[01]\\b.*") ? "it is older than OpenCL 1.2" : "";
  }

  /** Only NVIDIA's driver says so, and any other GPU may drive a display. */
  boolean stopsLongLaunches() {
    return !isCpu()
        && (!capabilities.extensions().contains("cl_nv_device_attribute_query")
            || number(KERNEL_EXEC_TIMEOUT_NV) != 0);
  }

  String version() {
    return text(CL.CL_DEVICE_VERSION);
  }

  /** Whether what the driver writes to a Java array arrives. Under -Xcheck:jni it does not. */
  boolean writesArrays() {
    int[] dimensions = {0};
    Cl.Query query = query(CL.CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    Cl.check("clGetDeviceInfo", () -> query.get(Integer.BYTES, Pointer.to(dimensions), null));
    return dimensions[0] != 0;
  }

  boolean isCpu() {
    return capabilities.type() == Device.Type.CPU;
  }

  /** A simulator claims every type, and Windows' software renderer can claim to be a GPU. */
  private static Device.Type type(long bits, String name) {
    if ((bits & CL.CL_DEVICE_TYPE_CPU) != 0 || name.equals("Microsoft Basic Render Driver")) {
      return Device.Type.CPU;
    }
    return (bits & CL.CL_DEVICE_TYPE_GPU) != 0 ? Device.Type.GPU : Device.Type.ACCELERATOR;
  }

  /** It came with OpenCL 2.0, and is optional again from 3.0. Older drivers refuse the query. */
  private boolean hasSharedMemory() {
    long[] bits = {0};
    Cl.ask(bits, query(CL.CL_DEVICE_SVM_CAPABILITIES));
    return !version().startsWith("OpenCL 1.")
        && (bits[0] & CL.CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0;
  }

  private static List<String> words(String text) {
    return Arrays.stream(text.split(" ")).filter(word -> !word.isEmpty()).toList();
  }

  private String platformText(int name) {
    return Cl.text(
        "clGetPlatformInfo",
        (size, value, out) -> CL.clGetPlatformInfo(platform, name, size, value, out));
  }

  private String text(int name) {
    return Cl.text("clGetDeviceInfo", query(name));
  }

  long number(int name) {
    return Cl.number("clGetDeviceInfo", query(name));
  }

  private Cl.Query query(int name) {
    return (size, value, out) -> CL.clGetDeviceInfo(id, name, size, value, out);
  }
}
