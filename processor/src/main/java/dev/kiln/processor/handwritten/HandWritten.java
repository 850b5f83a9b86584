package dev.kiln.processor.handwritten;

import dev.kiln.compiler.description.Variant;
import dev.kiln.compiler.ir.Input;
import java.util.List;

/**
 * A kernel whose OpenCL C fits its Java method.
 *
 * @param entry the name of the OpenCL kernel
 * @param prototype its declaration, with only built-in types
 * @param inputs one for each parameter of the launch method
 * @param arguments one for each parameter of the OpenCL kernel
 */
public record HandWritten(
    String entry,
    List<String> files,
    String prototype,
    List<Input> inputs,
    List<Variant.Argument> arguments) {}
