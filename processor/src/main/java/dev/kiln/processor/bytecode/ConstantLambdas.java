package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.kiln.compiler.classfile.Code;
import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.MethodRef;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the lambda of a {@code static final} field in the initialiser of its class. */
final class ConstantLambdas {
  private final Linkage linkage;

  ConstantLambdas(Linkage linkage) {
    this.linkage = linkage;
  }

  /**
   * A method that makes it again. Empty unless the field can hold only a lambda without captures.
   */
  Optional<Linked> maker(MethodRef ref) {
    String field = ref.name().substring(MethodRef.FIELD.length());
    return linkage
        .method(new Symbol.Reference(ref.owner(), "<clinit>", "()V"))
        .filter(found -> !linkage.isJdk(found.file()))
        .flatMap(
            found ->
                found
                    .file()
                    .code(found.member())
                    .flatMap(code -> lambda(code.instructions(), ref.owner(), field))
                    .map(
                        made -> {
                          var end =
                              new Instruction(ARETURN, 0, made.constant(), List.of(), made.line());
                          var code = new Code(List.of(made, end), List.of(), List.of());
                          String descriptor = ((Symbol.Dynamic) made.constant()).descriptor();
                          return new MethodTranslator(
                                  linkage, ref, found, Optional.of(code), descriptor)
                              .translate();
                        }));
  }

  private static Optional<Instruction> lambda(List<Instruction> code, String owner, String field) {
    int[] stores =
        IntStream.range(0, code.size())
            .filter(
                i ->
                    code.get(i).opcode() == PUTSTATIC
                        && code.get(i).constant() instanceof Symbol.Reference target
                        && target.owner().equals(owner)
                        && target.name().equals(field))
            .toArray();
    if (stores.length != 1) {
      return Optional.empty();
    }
    for (int i = stores[0]; i > 0 && !isTarget(code, i); i--) {
      Instruction before = code.get(i - 1);
      if (before.opcode() != NOP && before.opcode() != CHECKCAST) {
        return Optional.of(before)
            .filter(
                made ->
                    made.constant() instanceof Symbol.Dynamic site
                        && site.bootstrap().owner().equals("java.lang.invoke.LambdaMetafactory")
                        && site.descriptor().startsWith("()"));
      }
    }
    return Optional.empty();
  }

  private static boolean isTarget(List<Instruction> code, int place) {
    return code.stream().anyMatch(jump -> jump.targets().contains(place));
  }
}
