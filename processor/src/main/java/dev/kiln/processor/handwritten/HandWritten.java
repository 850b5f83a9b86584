package dev.kiln.processor.handwritten;

import dev.kiln.compiler.type.Type;
import java.util.List;

/**
 * A kernel whose OpenCL C fits its Java method.
 *
 * @param entry the name of the OpenCL kernel
 * @param prototype its declaration, with only built-in types
 * @param inputs one for each parameter of the launch method
 * @param arguments the words of the description's args statement
 */
public record HandWritten(
    String entry,
    List<String> files,
    String prototype,
    List<Input> inputs,
    List<String> arguments) {
  /** An argument of the launch method, with the description's words for its use and its flag. */
  public record Input(String name, Type type, String use, String flag) {}
}
