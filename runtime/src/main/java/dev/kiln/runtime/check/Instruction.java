package dev.kiln.runtime.check;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** One step of a kernel. What its numbers and operands mean is up to its {@link Op}. */
final class Instruction {
  final Op op;
  final int first;
  final int second;

  /** The registers of its operands. */
  final int[] operands;

  /** The first three of those, or 0. */
  final int a;

  final int b;
  final int c;

  /** The method of a built-in. */
  final @Nullable MethodHandle method;

  Instruction(Op op, int first, int second, int[] operands, @Nullable MethodHandle method) {
    this.op = op;
    this.first = first;
    this.second = second;
    this.operands = operands;
    this.method = method;
    a = operand(0);
    b = operand(1);
    c = operand(2);
  }

  int operand(int position) {
    return position < operands.length ? operands[position] : 0;
  }
}
