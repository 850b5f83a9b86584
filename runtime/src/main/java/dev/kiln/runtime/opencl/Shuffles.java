package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import java.util.List;

/** Chooses how the lanes of a subgroup exchange values on a device. */
final class Shuffles {
  private static final String PROPERTY = "kiln.subgroups";

  private Shuffles() {}

  /** The language version and the macro that select a way in the generated C. */
  static String options(ClDevice device, List<Integer> group) {
    // A CPU's driver makes its own subgroups out of barriers, so they gain nothing.
    String way = System.getProperty(PROPERTY, device.isCpu() ? "local" : "native");
    if (!way.equals("local") && !way.equals("native")) {
      throw new KilnException(PROPERTY + " must be local or native, not " + way);
    }
    List<String> extensions = way.equals("native") ? device.capabilities.extensions() : List.of();
    if (extensions.contains("cl_nv_device_attribute_query")
        && device.version().matches("OpenCL [3-9].* CUDA.*")) {
      return "-cl-std=CL1.2 -DKILN_SUBGROUPS_PTX";
    }
    // The extension promises neither a width nor which items are neighbours. For these two vendors
    // Kiln assumes whole runs of 32 along dimension 0.
    boolean intel = extensions.contains("cl_intel_required_subgroup_size");
    boolean amd = extensions.contains("cl_amd_device_attribute_query");
    if (!extensions.contains("cl_khr_subgroup_shuffle")
        || !(intel || amd)
        || group.size() != 1
        || group.get(0) % 32 != 0) {
      return "-cl-std=CL1.2";
    }
    return "-cl-std=CL"
        + (device.version().startsWith("OpenCL 2") ? "2.0" : "3.0")
        + " -DKILN_SUBGROUPS_KHR"
        + (intel ? " -DKILN_SUBGROUPS_OF_32" : "");
  }
}
