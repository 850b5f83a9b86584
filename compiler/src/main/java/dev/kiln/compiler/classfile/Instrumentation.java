package dev.kiln.compiler.classfile;

import static dev.kiln.compiler.classfile.Instruction.ALOAD;
import static dev.kiln.compiler.classfile.Instruction.ASTORE;
import static dev.kiln.compiler.classfile.Instruction.BASTORE;
import static dev.kiln.compiler.classfile.Instruction.CHECKCAST;
import static dev.kiln.compiler.classfile.Instruction.GOTO;
import static dev.kiln.compiler.classfile.Instruction.IF_ACMPNE;
import static dev.kiln.compiler.classfile.Instruction.NOP;

import dev.kiln.compiler.type.RecordType;
import java.util.List;

/**
 * Blanks out code that no source has: JaCoCo's probes, and the shortcut that the processor gives a
 * record's constructor.
 */
final class Instrumentation {
  private Instrumentation() {}

  static void remove(List<Instruction> code) {
    int probes = -1;
    for (int i = 0; i < code.size(); i++) {
      Instruction first = code.get(i);
      String name =
          first.constant() instanceof Symbol.Reference member
              ? member.name()
              : first.constant() instanceof Symbol.Dynamic made ? made.name() : "";
      if (i == 0 && name.startsWith("$jacoco")) {
        int store = code.get(1).opcode() == CHECKCAST ? 2 : 1;
        if (code.get(store).opcode() == ASTORE) {
          probes = code.get(store).number();
          blank(code, 0, store + 1);
        }
      } else if (first.opcode() == ALOAD
          && first.number() == probes
          && code.get(i + 3).opcode() == BASTORE) {
        blank(code, i, 4);
      } else if (name.equals(RecordType.RESTORING)) {
        Instruction jump = code.get(i + 2);
        blank(code, i, 3);
        if (jump.opcode() == IF_ACMPNE) {
          code.set(i + 2, jump.as(GOTO, jump.targets()));
        }
      }
    }
  }

  private static void blank(List<Instruction> code, int from, int count) {
    for (int i = from; i < from + count; i++) {
      code.set(i, new Instruction(NOP, 0, "", List.of(), code.get(i).line()));
    }
  }
}
