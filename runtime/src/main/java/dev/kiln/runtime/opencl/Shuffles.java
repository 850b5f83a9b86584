package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import dev.kiln.compiler.adapt.Feature;
import dev.kiln.compiler.description.KernelSpec;
import java.util.List;

/** Chooses how the lanes of a subgroup exchange values on a device. */
final class Shuffles {
  private static final String PROPERTY = "kiln.subgroups";

  private Shuffles() {}

  /** Whether a device's lanes exchange values by PTX, which needs no other lanes than theirs. */
  static boolean byPtx(List<String> extensions, String version) {
    return extensions.contains("cl_nv_device_attribute_query")
        && version.matches("OpenCL [3-9].* CUDA.*");
  }

  /** The language version and the macros that select a way in the generated C. */
  static String options(ClDevice device, KernelSpec kernel) {
    // A CPU's driver makes its own subgroups out of barriers, so they gain nothing.
    String way = System.getProperty(PROPERTY, device.isCpu() ? "local" : "native");
    if (!way.equals("local") && !way.equals("native")) {
      throw new KilnException(PROPERTY + " must be local or native, not " + way);
    }
    List<String> extensions = way.equals("native") ? device.capabilities.extensions() : List.of();
    if (kernel.needs().contains(Feature.DIVERGENCE) && !device.lacks.contains(Feature.DIVERGENCE)) {
      return "-cl-std=CL1.2 -DKILN_SUBGROUPS_PTX -DKILN_SUBGROUPS_DIVERGE";
    } else if (byPtx(extensions, device.version())) {
      return "-cl-std=CL1.2 -DKILN_SUBGROUPS_PTX";
    }
    List<Integer> group = kernel.group();
    // Nothing promises a width, or which items are neighbours. For these two vendors Kiln assumes
    // whole runs of 32 along dimension 0.
    boolean runs = group.size() == 1 && group.get(0) % 32 == 0;
    if (runs && extensions.contains("cl_amd_device_attribute_query")) {
      // AMD's driver has no extension for shuffles, but its compiler has the instruction.
      return "-cl-std=CL1.2 -DKILN_SUBGROUPS_AMD";
    } else if (runs
        && extensions.contains("cl_intel_required_subgroup_size")
        && extensions.contains("cl_khr_subgroup_shuffle")) {
      return "-cl-std=CL"
          + (device.version().startsWith("OpenCL 2") ? "2.0" : "3.0")
          + " -DKILN_SUBGROUPS_KHR";
    }
    return "-cl-std=CL1.2";
  }
}
