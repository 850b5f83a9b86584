package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The C names of types and their members. */
final class CTypes {
  // Clang warns, on the user's standard error, of each call that passes a vector wider than the
  // CPU's registers. One compiler builds the whole program, so no two conventions can meet.
  private static final String QUIET_ABI =
      """
      #if defined(__clang__) && defined(__x86_64__)
      #pragma clang diagnostic ignored "-Wpsabi"
      #endif
      """;

  private final SourceFile file;
  private final Map<RecordType, List<String>> members = new HashMap<>();

  CTypes(SourceFile file) {
    this.file = file;
  }

  /** The type of a variable. */
  String of(Type type) {
    return type.equals(Primitive.BOOLEAN) ? "bool" : stored(type);
  }

  /** The type in memory and in a kernel's arguments, where OpenCL has no bool. */
  String stored(Type type) {
    if (type instanceof RecordType record) {
      if (record.isVector() && record.lane().bytes() * record.components().size() > 32) {
        file.support.define("wide vectors", () -> QUIET_ABI);
      }
      return record.isVector()
          ? stored(record.lane()) + record.components().size()
          : "struct "
              + file.require(
                  record,
                  () -> file.names.global(SourceFile.simpleName(record.javaName())),
                  name -> define(name, record));
    }
    if (type instanceof Marker marker) {
      return switch (marker) {
        case IMAGE -> "read_only image2d_t";
        case WRITTEN_IMAGE -> "write_only image2d_t";
        case SAMPLER -> "sampler_t";
        default -> "void";
      };
    }
    return switch ((Primitive) type.stored()) {
      case BOOLEAN -> "uchar";
      case BYTE -> "char";
      case CHAR -> "ushort";
      default -> type.stored().javaName();
    };
  }

  String member(RecordType record, int position) {
    if (record.isVector()) {
      return record.components().size() <= 4
          ? "xyzw".substring(position, position + 1)
          : "s" + Integer.toHexString(position);
    }
    return members
        .computeIfAbsent(
            record,
            unused -> {
              var names = new Names();
              return record.components().stream()
                  .map(component -> names.fresh(component.name()))
                  .toList();
            })
        .get(position);
  }

  private String define(String name, RecordType record) {
    return IntStream.range(0, record.components().size())
        .mapToObj(
            i -> "  " + stored(record.components().get(i).type()) + " " + member(record, i) + ";\n")
        .collect(Collectors.joining("", "struct " + name + " {\n", "};\n"));
  }

  static String space(Memory memory) {
    return memory.space().name().toLowerCase(Locale.ROOT);
  }
}
