package dev.kiln.runtime.description;

import java.util.List;
import java.util.Map;

/**
 * All that the runtime knows of a class's kernels.
 *
 * @param uses the hash of each class whose code is compiled in
 * @param enums the constants that each enum is assumed to have
 * @param records the components that each record is assumed to have
 */
public record Description(
    String className,
    String fingerprint,
    Map<String, String> uses,
    Map<String, List<String>> enums,
    Map<String, List<String>> records,
    Map<String, KernelSpec> kernels) {}
