package dev.kiln.runtime.opencl;

import java.util.List;

/** The lines that stand before generated C, where a driver needs any. */
final class Prelude {
  /**
   * Intel's CPU runtime turns tests of an index into the bounds of a group's loop, as if no sum
   * wrapped. It stops looking for them at the first side effect, and this one is the cheapest.
   */
  private static final String OPAQUE_IDS =
      """
      static size_t kiln_opaque(size_t id) { prefetch((global char *) 0, 0); return id; }
      #define get_global_id(d) kiln_opaque(get_global_id(d))
      #define get_local_id(d) kiln_opaque(get_local_id(d))
      """;

  /** Rusticl's own copysign merges bits in the way that KILN_MERGED guards against. */
  private static final String RUSTICL =
      """
      #define KILN_RUSTICL
      #undef copysign
      #define copysign(a, b) (signbit(b) ? -fabs(a) : fabs(a))
      """;

  /** NVIDIA ignores a limit on registers if it knows the group. */
  static final String ANY_GROUP = "#define reqd_work_group_size work_group_size_hint\n#line 1\n";

  private Prelude() {}

  /** The group has the three sizes that the kernel must be made to fit, or is empty. */
  static String of(ClDevice device, List<Integer> group) {
    String lines =
        device.isCpu() && device.capabilities.driver().startsWith("Intel") ? OPAQUE_IDS : "";
    lines += device.capabilities.driver().startsWith("rusticl") ? RUSTICL : "";
    if (!group.isEmpty()) {
      lines +=
          "#undef kernel\n#define kernel __kernel __attribute__((reqd_work_group_size(%s, %s, %s)))\n"
              .formatted(group.toArray());
    }
    return lines.isEmpty() ? "" : lines + "#line 1\n";
  }
}
