package dev.kiln.processor.description;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.opencl.SourceFile;
import dev.kiln.compiler.plan.Plan;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Writes the description of one class. */
public final class DescriptionWriter {
  private static final int VERSION = 1;

  private DescriptionWriter() {}

  /**
   * Prints each variant to the source file on the way.
   *
   * @param splits for each plan and then each twin, the words of its statement for JTP, if it has
   *     one
   */
  public static String write(
      String owner,
      String fingerprint,
      List<Plan> plans,
      List<Twin> twins,
      List<List<String>> splits,
      SourceFile source) {
    var out = new Lines();
    out.add(0, "class", owner, fingerprint);
    Map<String, String> uses = new TreeMap<>();
    Set<Type> types = new LinkedHashSet<>();
    for (Kernel kernel :
        Stream.concat(plans.stream().map(Plan::kernel), twins.stream().map(Twin::java)).toList()) {
      uses.putAll(kernel.uses());
      kernel.inputs().forEach(input -> collect(input.type(), types));
      types.addAll(kernel.enums());
      if (kernel.reducer() != null) {
        collect(kernel.reducer().type(), types);
      }
    }
    uses.forEach((unit, hash) -> out.add(0, "uses", unit, hash));
    for (Type type : types) {
      if (type instanceof EnumType constants) {
        out.add(0, "enum", type.javaName(), constants.constants());
      } else if (type instanceof RecordType record) {
        out.add(
            0,
            "record",
            type.javaName(),
            record.components().stream().map(RecordType.Component::name).toList());
      }
    }
    for (int i = 0; i < plans.size(); i++) {
      new KernelWriter(plans.get(i), source, out).write(splits.get(i));
    }
    for (int i = 0; i < twins.size(); i++) {
      HandWrittenWriter.write(twins.get(i), splits.get(plans.size() + i), out);
    }
    var head = new Lines();
    head.add(0, "kiln-description", VERSION);
    head.add(0, "checksums", checksum(out.toString()), checksum(source.text()));
    return head.toString() + out;
  }

  private static String checksum(String text) {
    var sum = new CRC32();
    sum.update(text.getBytes(StandardCharsets.US_ASCII));
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  private static void collect(Type type, Set<Type> types) {
    if (type instanceof ArrayType array) {
      collect(array.leaf(), types);
    } else if (types.add(type) && type instanceof RecordType record) {
      record.components().forEach(component -> collect(component.type(), types));
    }
  }
}
