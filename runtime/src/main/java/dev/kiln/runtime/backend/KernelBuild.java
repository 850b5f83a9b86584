package dev.kiln.runtime.backend;

import dev.kiln.compiler.description.KernelSpec;
import dev.kiln.compiler.description.Variant;

/** What a back end needs to build one variant of a kernel. */
public interface KernelBuild {
  /** The kernel's class and name, for messages. */
  String name();

  KernelSpec kernel();

  Variant variant();

  /** The OpenCL C of the variant. */
  String program();

  /** An input as the host gave it; for local memory, its length. */
  Object value(int input);

  /** The most bytes that one work-item keeps outside registers. */
  long privateBytes();
}
