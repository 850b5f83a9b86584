package dev.kiln.processor.description;

import dev.kiln.compiler.ir.Kernel;
import dev.kiln.processor.handwritten.HandWritten;
import java.util.List;
import java.util.regex.Pattern;

/** Writes the statements of a kernel whose OpenCL C is hand-written. */
final class HandWrittenWriter {
  private static final Pattern DOUBLE = Pattern.compile("[( ]double\\d*[ ,)]");

  private HandWrittenWriter() {}

  static void write(Twin both, List<String> split, Lines out) {
    HandWritten kernel = both.source();
    Kernel twin = both.java();
    KernelWriter.heading(twin, out);
    if (DOUBLE.matcher(kernel.prototype()).find()) {
      out.add(1, "needs", "double");
    }
    if (!split.isEmpty()) {
      out.add(1, "needs", "barriers");
      out.add(1, split);
    }
    for (int i = 0; i < kernel.inputs().size(); i++) {
      HandWritten.Input input = kernel.inputs().get(i);
      out.add(
          1,
          "input",
          input.name(),
          input.type().javaName(),
          input.use(),
          "argument",
          i,
          input.flag().isEmpty() ? List.of() : List.of(input.flag()));
    }
    KernelWriter.sites(twin, out);
    out.add(1, "variant", "handwritten", kernel.entry());
    out.add(2, "source", kernel.prototype(), kernel.files());
    out.add(2, "args", kernel.arguments());
  }
}
