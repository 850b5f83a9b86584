package dev.kiln.compiler.opencl;

import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.type.Type;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The functions that move a vector whose parts alone are aligned. OpenCL's own would move one
 * element at a time.
 *
 * @param width the elements in each part
 */
record Pieces(SourceFile file, Memory memory, Type vector, int width) {
  String load() {
    return define(
        "load",
        "static $V $NAME($S const $E *at) {\n  $S const $P *p = ($S const $P *) at;\n  return ($V) ("
            + each(", ", i -> "p[" + i + "]")
            + ");\n}\n");
  }

  String store() {
    return define(
        "store",
        "static void $NAME($S $E *at, $V value) {\n  $S $P *p = ($S $P *) at;\n"
            + each("", i -> "  p[" + i + "] = value.s" + lanes(i) + ";\n")
            + "}\n");
  }

  private String define(String verb, String template) {
    String whole = file.types.stored(vector);
    String element = file.types.stored(memory.element());
    return file.support.define(
        "kiln_%s_%s_%s_by_%s".formatted(verb, CTypes.space(memory), whole, width),
        () ->
            template
                .replace("$V", whole)
                .replace("$P", element + width)
                .replace("$E", element)
                .replace("$S", CTypes.space(memory)));
  }

  private String each(String separator, IntFunction<String> text) {
    return IntStream.range(0, memory.elementsIn(vector) / width)
        .mapToObj(text)
        .collect(Collectors.joining(separator));
  }

  private String lanes(int piece) {
    return "0123456789abcdef".substring(piece * width, (piece + 1) * width);
  }
}
