package dev.kiln.compiler.classfile;

import java.util.List;

/**
 * An instruction in its most general form: every constant but null is an {@code ldc}, every switch
 * a {@code lookupswitch}, and nothing is short or wide.
 *
 * @param number the slot of a variable, the dimensions of an array, or the code of its type
 * @param constant its operand in the pool, the step of an {@code iinc}, or the keys of a switch
 * @param targets where it may jump; for a switch, the default and then one for each key
 */
public record Instruction(
    int opcode, int number, Object constant, List<Integer> targets, int line) {
  static final int NOP = 0;
  static final int LDC = 18;
  static final int ILOAD = 21;
  static final int ALOAD = 25;
  static final int ISTORE = 54;
  static final int ASTORE = 58;
  static final int BASTORE = 84;
  static final int IINC = 132;
  static final int IFEQ = 153;
  static final int IF_ACMPNE = 166;
  static final int GOTO = 167;
  static final int JSR = 168;
  static final int RET = 169;
  static final int TABLESWITCH = 170;
  static final int LOOKUPSWITCH = 171;
  static final int RETURN = 177;
  static final int NEW = 187;
  static final int ATHROW = 191;
  static final int CHECKCAST = 192;
  static final int IFNULL = 198;
  static final int IFNONNULL = 199;

  /** Whether it reads a local variable. */
  public boolean loads() {
    return (opcode >= ILOAD && opcode <= ALOAD) || opcode == IINC;
  }

  /** Whether it assigns a local variable. */
  public boolean stores() {
    return (opcode >= ISTORE && opcode <= ASTORE) || opcode == IINC;
  }

  public boolean isConditional() {
    return (opcode >= IFEQ && opcode <= IF_ACMPNE) || opcode == IFNULL || opcode == IFNONNULL;
  }

  /** Whether the instruction after it can be the next to run. */
  public boolean fallsThrough() {
    return (opcode < GOTO || opcode > RETURN) && opcode != ATHROW;
  }

  Instruction as(int otherOpcode, List<Integer> otherTargets) {
    return new Instruction(otherOpcode, number, constant, otherTargets, line);
  }
}
