package dev.kiln.runtime.opencl;

import dev.kiln.KilnException;
import dev.kiln.compiler.adapt.Feature;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jocl.CL;

/** Finds what a device lacks, or is told to do without. */
final class Lacks {
  private static final String PROPERTY = "kiln.emulate";

  private Lacks() {}

  /** The bits are the device's {@code CL_DEVICE_SINGLE_FP_CONFIG}. */
  static Set<Feature> of(long floats, List<String> extensions, String version) {
    Map<Feature, Boolean> has =
        Map.of(
            Feature.SUBNORMALS,
            (floats & CL.CL_FP_DENORM) != 0,
            Feature.DIVISION,
            (floats & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
            Feature.DOUBLES,
            extensions.contains("cl_khr_fp64"),
            Feature.ATOMICS64,
            extensions.contains("cl_khr_int64_base_atomics")
                && extensions.contains("cl_khr_int64_extended_atomics"),
            Feature.DIVERGENCE,
            Shuffles.byPtx(extensions, version));
    Set<Feature> lacks = EnumSet.noneOf(Feature.class);
    has.keySet().stream().filter(feature -> !has.getOrDefault(feature, true)).forEach(lacks::add);
    String forced = System.getProperty(PROPERTY, "");
    for (String word : forced.isEmpty() ? new String[0] : forced.split(",", -1)) {
      List<Feature> named =
          has.keySet().stream()
              .filter(f -> word.equals("all") || f.name().equalsIgnoreCase(word))
              .toList();
      if (named.isEmpty()) {
        throw new KilnException(
            "%s is '%s', but must be all, or some of subnormals,division,doubles,atomics64,divergence"
                .formatted(PROPERTY, forced));
      }
      lacks.addAll(named);
    }
    return lacks;
  }
}
