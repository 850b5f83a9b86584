package dev.kiln.processor.bytecode;

import dev.kiln.compiler.classfile.Instruction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step of a block. A conditional jump counts as one that pushes whether it is taken. */
sealed interface Op {
  /** An instruction, with its number in the method and the variables that its slot stands for. */
  final class Plain implements Op {
    final Instruction instruction;
    final int index;
    @Nullable Variable read;
    @Nullable Variable written;

    Plain(Instruction instruction, int index) {
      this.instruction = instruction;
      this.index = index;
    }
  }

  /** Pops a boolean and runs one of two lists, each of which pushes a value of so many slots. */
  record Choose(List<Op> then, List<Op> otherwise, int size) implements Op {}
}
