package dev.kiln.runtime.description;

import java.util.List;
import java.util.function.Function;

/**
 * Where the OpenCL C of a hand-written variant comes from.
 *
 * @param files resources of the kernel's class; none for a kernel that is already built
 * @param prototype the declaration that the processor checked against the Java method
 */
record HandWritten(String prototype, List<String> files) {
  /**
   * The program, from the files as they are now. It ends in the prototype, so the driver refuses a
   * file whose parameters have changed since the class was compiled.
   */
  String program(Function<String, String> reader) {
    var text = new StringBuilder();
    files.forEach(file -> text.append(SourceText.part(file, reader.apply(file))));
    return text
        + SourceText.part(
            "the signature that the Java method was compiled against; if it changed, recompile the class",
            prototype);
  }
}
