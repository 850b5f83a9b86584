package dev.kiln.runtime.opencl;

import java.util.Comparator;
import java.util.List;

/**
 * What tells a strong GPU from a weak one without running anything on it.
 *
 * @param integrated whether it shares the host's memory
 */
record Strength(String platform, String vendor, boolean integrated, long units, long megahertz) {
  static final Comparator<Strength> STRONGEST_FIRST =
      Comparator.comparing(Strength::isTranslated)
          .thenComparing(Strength::integrated)
          .thenComparingLong(gpu -> -gpu.lanesOfAUnit() * gpu.units * gpu.megahertz);

  /** These run on Direct3D or Vulkan, and list again each GPU that has a driver of its own. */
  private boolean isTranslated() {
    return List.of("OpenCLOn12", "clvk").contains(platform);
  }

  /** Each vendor calls something else a compute unit. */
  private long lanesOfAUnit() {
    return vendor.startsWith("Intel") ? 8 : vendor.startsWith("NVIDIA") ? 128 : 64;
  }
}
