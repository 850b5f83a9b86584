package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.type.EnumType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what compilers say of enums only in code. */
final class Enums {
  private final Linkage linkage;

  Enums(Linkage linkage) {
    this.linkage = linkage;
  }

  /**
   * The ordinal for each key in the table of a switch. javac fills a field in an initialiser, and
   * Eclipse's compiler has a method, both with {@code table[E.C.ordinal()] = key}.
   */
  Map<Integer, Integer> switchTable(Symbol.Reference table, Map<String, String> uses) {
    boolean isField = !table.descriptor().startsWith("(");
    Linkage.Found filler =
        linkage
            .method(isField ? new Symbol.Reference(table.owner(), "<clinit>", "()V") : table)
            .orElseThrow(() -> new Untranslatable("a switch whose table is missing"));
    linkage.use(filler, uses);
    List<Instruction> code = instructions(filler.file(), Optional.of(filler.member()));
    Map<Integer, Integer> ordinals = new HashMap<>();
    for (int i = 4; i < code.size(); i++) {
      if (code.get(i).opcode() == IASTORE
          && code.get(i - 1).constant() instanceof Integer key
          && code.get(i - 3).constant() instanceof Symbol.Reference constant
          && (!isField || code.get(i - 4).constant().equals(table))
          && linkage.named(constant.owner()) instanceof EnumType type
          && type.constants().contains(constant.name())) {
        ordinals.put(key, type.constants().indexOf(constant.name()));
      }
    }
    return ordinals;
  }

  /** The classes of the constants that have a body, by ordinal. */
  Map<Integer, String> bodies(ClassFile file, EnumType type) {
    Map<Integer, String> bodies = new HashMap<>();
    String made = null;
    for (Instruction each : instructions(file, file.method("<clinit>", "()V"))) {
      if (made == null && each.opcode() == NEW) {
        made = ((Symbol.Descriptor) each.constant()).name();
      } else if (each.opcode() == PUTSTATIC) {
        int ordinal = type.constants().indexOf(((Symbol.Reference) each.constant()).name());
        if (ordinal >= 0 && made != null && !made.equals(file.name)) {
          bodies.put(ordinal, made);
        }
        made = null;
      }
    }
    return bodies;
  }

  private static List<Instruction> instructions(ClassFile file, Optional<ClassFile.Member> method) {
    return method.flatMap(file::code).stream()
        .flatMap(code -> code.instructions().stream())
        .filter(each -> each.opcode() != NOP)
        .toList();
  }
}
