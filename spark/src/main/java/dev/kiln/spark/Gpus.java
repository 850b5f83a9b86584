package dev.kiln.spark;

import dev.kiln.Device;
import dev.kiln.KilnException;
import dev.kiln.spark.GpuAddress.Gpu;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** The devices of this executor, by Spark's addresses. It needs no class of Spark. */
final class Gpus {
  // JOCL has no constants for these extensions.
  private static final int DEVICE_UUID_KHR = 0x106A;
  private static final int DEVICE_PCI_BUS_INFO_KHR = 0x410F;

  private static final Map<String, Device> FOUND = new ConcurrentHashMap<>();

  private Gpus() {}

  /** The device with an index, a UUID or a selector. */
  static Device at(String address) {
    return FOUND.computeIfAbsent(address.strip(), Gpus::find);
  }

  private static Device find(String address) {
    if (!GpuAddress.isIndexOrUuid(address)) {
      return Device.select(address);
    }
    List<Device> devices = Device.all().stream().filter(d -> d.type() == Device.Type.GPU).toList();
    List<Gpu> gpus = devices.stream().map(Gpus::identify).toList();
    return devices.get(GpuAddress.find(address, gpus, System.getenv("CUDA_VISIBLE_DEVICES")));
  }

  static Gpu identify(Device device) {
    String uuid = "";
    if (device.extensions().contains("cl_khr_device_uuid")) {
      ByteBuffer bytes = ask(device, DEVICE_UUID_KHR);
      uuid = new UUID(bytes.getLong(), bytes.getLong()).toString();
    }
    long bus = GpuAddress.NO_BUS;
    if (device.extensions().contains("cl_khr_pci_bus_info")) {
      ByteBuffer parts = ask(device, DEVICE_PCI_BUS_INFO_KHR).order(ByteOrder.nativeOrder());
      // The domain, then the bus, the device and the function, which each fit a byte.
      bus = Integer.toUnsignedLong(parts.getInt());
      while (parts.hasRemaining()) {
        bus = bus << 8 | parts.getInt();
      }
    }
    return new Gpu(device.name(), device.driver(), uuid, bus);
  }

  /** Both answers have 16 bytes. */
  private static ByteBuffer ask(Device device, int name) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(16); // Under -Xcheck:jni, an array stays empty.
    int status = CL.clGetDeviceInfo(id(device), name, bytes.capacity(), Pointer.to(bytes), null);
    if (status != CL.CL_SUCCESS) {
      throw new KilnException(
          "Cannot tell which GPU " + device.name() + " is: " + CL.stringFor_errorCode(status));
    }
    return bytes;
  }

  /** JOCL cannot wrap a handle, so this finds the GPU that has it. */
  private static cl_device_id id(Device device) {
    int[] count = {0};
    CL.clGetPlatformIDs(0, null, count);
    var platforms = new cl_platform_id[count[0]];
    CL.clGetPlatformIDs(platforms.length, platforms, null);
    for (cl_platform_id platform : platforms) {
      for (cl_device_id id : gpus(platform)) {
        if (id.getNativePointer() == device.handle()) {
          return id;
        }
      }
    }
    throw new KilnException("OpenCL no longer lists " + device.name());
  }

  private static cl_device_id[] gpus(cl_platform_id platform) {
    int[] count = {0};
    try {
      CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_GPU, 0, null, count);
    } catch (CLException none) {
      // The application may have switched JOCL's exceptions on.
      return new cl_device_id[0];
    }
    var ids = new cl_device_id[count[0]];
    if (ids.length > 0) {
      CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_GPU, ids.length, ids, null);
    }
    return ids;
  }
}
