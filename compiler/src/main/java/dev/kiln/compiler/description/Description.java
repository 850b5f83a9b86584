package dev.kiln.compiler.description;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * All that the runtime knows of a class's kernels.
 *
 * @param fingerprint the launcher holds the same, unless one of the two is stale
 * @param source the {@link #checksum} of their OpenCL C
 * @param uses the hash of each class whose stored code is compiled in
 * @param methods by kernel, the digest of each method that it has from a class file
 * @param types the enums and records, as they are assumed to be
 */
public record Description(
    String className,
    String fingerprint,
    int source,
    Map<String, String> uses,
    Map<String, Map<String, String>> methods,
    List<Type> types,
    List<KernelSpec> kernels) {

  /**
   * Ends the name of a class, beside that of the kernels, which shows what shading has made of the
   * classes that a description names. It has a field of each, named as that class with hyphens. The
   * strings that shading could rewrite in a library's methods are constants there.
   */
  public static final String NAMES = "$KilnNames";

  /** Describes the kernels, which were made from that IR. */
  public static Description of(
      String className,
      String fingerprint,
      String source,
      List<Kernel> lowered,
      List<KernelSpec> kernels) {
    Map<String, String> uses = new TreeMap<>();
    Map<String, Map<String, String>> methods = new TreeMap<>();
    Set<Type> types = new LinkedHashSet<>();
    for (Kernel kernel : lowered) {
      kernel
          .uses()
          .forEach(
              (used, hash) ->
                  (used.contains(" ")
                          ? methods.computeIfAbsent(kernel.name(), unused -> new TreeMap<>())
                          : uses)
                      .put(used, hash));
      types.addAll(kernel.enums());
      if (kernel.reducer() != null) {
        collect(kernel.reducer().type(), types);
      }
    }
    kernels.forEach(kernel -> kernel.inputs().forEach(input -> collect(input.type(), types)));
    return new Description(
        className, fingerprint, checksum(source), uses, methods, List.copyOf(types), kernels);
  }

  /** Git and archivers may change line ends, so they do not count. */
  public static int checksum(String source) {
    return Codec.checksum(
        ByteBuffer.wrap(source.replace("\r\n", "\n").getBytes(StandardCharsets.UTF_8)));
  }

  private static void collect(Type type, Set<Type> types) {
    if (type instanceof ArrayType array) {
      collect(array.leaf(), types);
    } else if (type instanceof RecordType record && types.add(type)) {
      record.components().forEach(component -> collect(component.type(), types));
    } else if (type instanceof EnumType) {
      types.add(type);
    }
  }
}
