package dev.kiln.processor.handwritten;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.ir.Input;
import java.util.List;

/**
 * A kernel whose OpenCL C may fit its Java method.
 *
 * @param inputs one for each parameter of the launch method, with what the Java twin may do to it
 */
public record HandWritten(KernelSpec.HandWritten code, List<Input> inputs) {}
