package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.processor.tree.FieldRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the classes that an object of the host's may have, from the code that made it. */
final class Factories {
  /** How many static methods and constants one search follows. */
  private static final int MOST = 24;

  private final Linkage linkage;
  private final Set<Symbol.Reference> followed = new HashSet<>();

  Factories(Linkage linkage) {
    this.linkage = linkage;
  }

  List<String> madeFor(FieldRef field) {
    List<String> made = new ArrayList<>();
    for (ClassFile file : linkage.files(field.owner())) {
      List<Instruction> since = new ArrayList<>();
      for (ClassFile.Member method : file.methods) {
        for (Instruction each :
            method.name().startsWith("<") ? code(file, method) : List.<Instruction>of()) {
          if (each.opcode() != PUTSTATIC && each.opcode() != PUTFIELD) {
            since.add(each);
            continue;
          } else if (((Symbol.Reference) each.constant()).name().equals(field.name())) {
            made.addAll(madeBy(since));
          }
          since.clear();
        }
      }
    }
    return made;
  }

  List<String> madeBy(Linkage.Found method) {
    return madeBy(code(method.file(), method.member()));
  }

  private List<String> madeBy(List<Instruction> code) {
    List<String> made = new ArrayList<>();
    for (Instruction each : code) {
      if (each.opcode() == NEW) {
        made.add(((Symbol.Descriptor) each.constant()).name());
      } else if (each.opcode() == INVOKESTATIC && follows(each)) {
        linkage
            .method((Symbol.Reference) each.constant())
            .map(this::madeBy)
            .ifPresent(made::addAll);
      } else if (each.opcode() == GETSTATIC && follows(each)) {
        linkage
            .field((Symbol.Reference) each.constant())
            .map(this::madeFor)
            .ifPresent(made::addAll);
      }
    }
    return made;
  }

  private boolean follows(Instruction use) {
    return use.constant() instanceof Symbol.Reference member
        && member.descriptor().endsWith(";")
        && !member.owner().startsWith("java.")
        && followed.size() < MOST
        && followed.add(member);
  }

  private static List<Instruction> code(ClassFile file, ClassFile.Member method) {
    return file.code(method).map(code -> code.instructions()).orElse(List.of());
  }
}
