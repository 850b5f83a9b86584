package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKEDYNAMIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.LDC;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** Folds the blocks of {@code ?:}, {@code &&} and {@code ||} into the one that starts them. */
final class Choices {
  /** By opcode, the slots that an instruction pops, unless its operand decides that. */
  private static final String POPS =
      "00000000000000000000000000000000000000000000002222"
          + "22221212100000000000000000000343433331212323422424"
          + "24242424242424241212232323242424011122211122211142"
          + "24411111122222222000011212100000000000111111110011";

  private static final String PUSHES =
      "01000000000000000000012121000000000000000000001212"
          + "11110000000000000000000000000000000000023445621212"
          + "12121212121212121212121212121212021211212212111111"
          + "11111111111111111000000000000000000001111011000011";

  private static final List<Op> TRUE = constant(1);
  private static final List<Op> FALSE = constant(0);

  private Choices() {}

  /** Folds what it can of these sorted blocks. */
  static void fold(List<Block> blocks) {
    for (int i = blocks.size() - 1; i > 0; i--) {
      Block block = blocks.get(i);
      boolean folded = true;
      while (folded) {
        folded =
            block.isTest()
                ? foldTest(block, 0) || foldTest(block, 1) || foldValue(block)
                : join(block);
      }
    }
  }

  private static List<Op> constant(int value) {
    return List.of(new Op.Plain(new Instruction(LDC, 0, value, List.of(), 0), 0));
  }

  /** Whether only that block leads to another, which has the same handlers. */
  private static boolean owns(Block block, Block other) {
    return !other.equals(block)
        && !other.isHandler
        && other.predecessors.size() == 1
        && other.handlers.equals(block.handlers);
  }

  private static boolean join(Block block) {
    if (block.isSwitch || block.successors.size() != 1 || !owns(block, block.successors.get(0))) {
      return false;
    }
    Block next = block.successors.get(0);
    block.code.addAll(next.code);
    block.isSwitch = next.isSwitch;
    absorb(block, List.of(next), next.successors);
    return true;
  }

  /** One side is a further test, and the other leads to the same two places or to one of them. */
  private static boolean foldTest(Block block, int side) {
    Block test = block.successors.get(side);
    Block other = block.successors.get(1 - side);
    if (!isTest(block, test) || test.equals(other)) {
      return false;
    }
    Block yes = test.successors.get(0);
    Block no = test.successors.get(1);
    List<Op> code;
    List<Block> absorbed = List.of(test, other);
    if (other.equals(yes) || other.equals(no)) {
      code = other.equals(yes) ? TRUE : FALSE;
      absorbed = List.of(test);
    } else if (isTest(block, other) && other.successors.equals(List.of(yes, no))) {
      code = other.code;
    } else if (isTest(block, other) && other.successors.equals(List.of(no, yes))) {
      code = new ArrayList<>(other.code);
      code.add(new Op.Choose(FALSE, TRUE, 1));
    } else {
      return false;
    }
    block.code.add(
        side == 0 ? new Op.Choose(test.code, code, 1) : new Op.Choose(code, test.code, 1));
    absorb(block, absorbed, test.successors);
    return true;
  }

  private static boolean isTest(Block block, Block other) {
    return other.isTest() && owns(block, other) && valueSize(other.code) == 1;
  }

  private static boolean foldValue(Block block) {
    Block then = block.successors.get(0);
    Block otherwise = block.successors.get(1);
    if (then.equals(otherwise)
        || then.successors.size() != 1
        || !then.successors.equals(otherwise.successors)
        || !owns(block, then)
        || !owns(block, otherwise)
        || valueSize(then.code) == 0
        || valueSize(otherwise.code) == 0) {
      return false;
    }
    block.code.add(new Op.Choose(then.code, otherwise.code, valueSize(then.code)));
    absorb(block, List.of(then, otherwise), then.successors);
    return true;
  }

  private static void absorb(Block block, List<Block> absorbed, List<Block> successors) {
    block.successors.clear();
    block.successors.addAll(successors);
    for (Block target : block.targets()) {
      target.predecessors.removeAll(absorbed);
      if (!target.predecessors.contains(block)) {
        target.predecessors.add(block);
      }
    }
    for (Block gone : absorbed) {
      gone.successors.clear();
    }
  }

  /** The slots of the value if this code is one expression, and otherwise 0. */
  private static int valueSize(List<Op> code) {
    int height = 0;
    int last = 0;
    for (Op op : code) {
      int[] effect = effect(op);
      if (height < effect[0] || height - effect[0] + effect[1] == 0) {
        return 0;
      }
      height += effect[1] - effect[0];
      last = effect[1];
    }
    return height == 1 || (height == 2 && last == 2) ? height : 0;
  }

  /** The slots that it pops, and those that it pushes. */
  private static int[] effect(Op op) {
    if (op instanceof Op.Choose choose) {
      return new int[] {1, choose.size()};
    }
    Instruction each = ((Op.Plain) op).instruction;
    int opcode = each.opcode();
    String descriptor =
        each.constant() instanceof Symbol.Reference member
            ? member.descriptor()
            : each.constant() instanceof Symbol.Dynamic made ? made.descriptor() : "I";
    if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEDYNAMIC) {
      int sizes = Type.getArgumentsAndReturnSizes(descriptor);
      boolean hasReceiver = opcode != INVOKESTATIC && opcode <= INVOKEINTERFACE;
      return new int[] {(sizes >> 2) - (hasReceiver ? 0 : 1), sizes & 3};
    }
    int size =
        each.constant() instanceof Long || each.constant() instanceof Double
            ? 2
            : Type.getType(descriptor).getSize();
    return switch (opcode) {
      case LDC, GETSTATIC -> new int[] {0, size};
      case PUTSTATIC -> new int[] {size, 0};
      case GETFIELD -> new int[] {1, size};
      case PUTFIELD -> new int[] {1 + size, 0};
      case MULTIANEWARRAY -> new int[] {each.number(), 1};
      default -> new int[] {POPS.charAt(opcode) - '0', PUSHES.charAt(opcode) - '0'};
    };
  }
}
