package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.kiln.compiler.classfile.Code;
import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.MethodRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the function of a {@code static final} field in the initialiser of its class. */
final class ConstantLambdas {
  private static final Pattern FUNCTION =
      Pattern.compile("java[.]util[.](Comparator|function[.].*)");

  /** The methods of those interfaces that make a function and call none. */
  private static final Pattern COMPOSES =
      Pattern.compile(
          "(thenC|c)omparing.*|reversed|andThen|compose|identity|and|or|not|negate|minBy|maxBy");

  private final Linkage linkage;

  ConstantLambdas(Linkage linkage) {
    this.linkage = linkage;
  }

  /**
   * A method that makes it again. Empty unless the field can hold only what lambdas, other constant
   * fields and the JDK's ways to compose functions make.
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
                    .flatMap(code -> assignment(code.instructions(), ref.owner(), field))
                    .map(assignment -> translate(ref, found, assignment)));
  }

  private Linked translate(MethodRef ref, Linkage.Found initialiser, List<Instruction> assignment) {
    List<Instruction> body = new ArrayList<>(assignment);
    Instruction store = body.remove(body.size() - 1);
    body.add(new Instruction(ARETURN, 0, store.constant(), List.of(), store.line()));
    String descriptor = "()" + ((Symbol.Reference) store.constant()).descriptor();
    var code = new Code(body, List.of(), List.of());
    return new MethodTranslator(linkage, ref, initialiser, Optional.of(code), descriptor)
        .translate();
  }

  /** The instructions that make the field's value, and the one that stores it. */
  private Optional<List<Instruction>> assignment(
      List<Instruction> code, String owner, String field) {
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
    int start = stores[0];
    for (int wanted = 1; wanted > 0; start--) {
      OptionalInt added =
          start == 0 || isTarget(code, start) ? OptionalInt.empty() : added(code.get(start - 1));
      if (added.isEmpty()) {
        return Optional.empty();
      }
      wanted -= added.getAsInt();
    }
    String type = Linkage.name(((Symbol.Reference) code.get(stores[0]).constant()).descriptor());
    // Any other object is better read from the field that the kernel names.
    return Optional.of(code.subList(start, stores[0] + 1))
        .filter(
            all ->
                FUNCTION.matcher(type).matches()
                    || all.stream().anyMatch(each -> each.constant() instanceof Symbol.Dynamic));
  }

  /** How many values it adds to the stack. Empty if running it again may give another result. */
  private OptionalInt added(Instruction instruction) {
    int opcode = instruction.opcode();
    if (instruction.constant() instanceof Symbol.Dynamic site) {
      return site.bootstrap().owner().equals("java.lang.invoke.LambdaMetafactory")
          ? OptionalInt.of(1 - linkage.parameters(site.descriptor()).size())
          : OptionalInt.empty();
    } else if (instruction.constant() instanceof Symbol.Reference member) {
      if (opcode == GETSTATIC && linkage.field(member).filter(FieldRef::isFinal).isPresent()) {
        return OptionalInt.of(1);
      }
      return (opcode == INVOKESTATIC || opcode == INVOKEINTERFACE) && isPure(member)
          ? OptionalInt.of(
              (opcode == INVOKESTATIC ? 1 : 0) - linkage.parameters(member.descriptor()).size())
          : OptionalInt.empty();
    }
    return switch (opcode) {
      case NOP, CHECKCAST -> OptionalInt.of(0);
      case DUP -> OptionalInt.of(1);
      case POP -> OptionalInt.of(-1);
      default -> OptionalInt.empty();
    };
  }

  /** javac tests the receiver of a method reference with {@code requireNonNull}. */
  private static boolean isPure(Symbol.Reference method) {
    return FUNCTION.matcher(method.owner()).matches()
        ? COMPOSES.matcher(method.name()).matches()
        : method.owner().equals("java.util.Objects") && method.name().equals("requireNonNull");
  }

  private static boolean isTarget(List<Instruction> code, int place) {
    return code.stream().anyMatch(jump -> jump.targets().contains(place));
  }
}
