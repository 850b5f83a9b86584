package dev.kiln.runtime.check;

/**
 * The least part of a kernel that runs by itself. It works on an item's slots, each of which holds
 * a primitive as {@link dev.kiln.compiler.type.Arithmetic} takes it.
 */
interface Step {
  void run(Interpreter in, long[] slots);
}
