package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Writes binary operators, and tests as jumps. */
final class Operators {
  private final Values values;
  private final Code code;

  Operators(Values values) {
    this.values = values;
    code = values.code;
  }

  void push(Expr.Binary binary) {
    if (binary.operator().isComparison() || binary.operator().isLazy()) {
      values.choose(binary, () -> code.integer(1), () -> code.integer(0));
    } else {
      values.push(binary.left());
      values.push(binary.right());
      apply(binary.operator(), Values.type(binary));
    }
  }

  List<Code.Slot> lanewise(Expr.Binary binary) {
    Primitive lane = ((RecordType) binary.type()).lane();
    List<Code.Slot> left = values.leaves(binary.left());
    List<Code.Slot> right = values.leaves(binary.right());
    List<Code.Slot> result = code.slots(binary.type());
    for (int i = 0; i < result.size(); i++) {
      code.load(left.get(i));
      code.load(right.get(i));
      apply(binary.operator(), lane);
      code.store(result.get(i));
    }
    return result;
  }

  void jump(Expr test, boolean outcome, Label target) {
    if (test instanceof Expr.Literal) {
      if (test.equals(Build.TRUE) == outcome) {
        code.jump(Opcodes.GOTO, target);
      }
    } else if (test instanceof Expr.Invert invert) {
      jump(invert.operand(), !outcome, target);
    } else if (test instanceof Expr.Binary binary && binary.operator().isLazy()) {
      boolean decisive = binary.operator() == Operator.OR_ELSE;
      var past = new Label();
      jump(binary.left(), decisive, decisive == outcome ? target : past);
      jump(binary.right(), outcome, target);
      code.place(past);
    } else if (test instanceof Expr.Binary binary && binary.operator().isComparison()) {
      compare(binary, outcome, target);
    } else {
      values.push(test);
      code.jump(outcome ? Opcodes.IFNE : Opcodes.IFEQ, target);
    }
  }

  private void compare(Expr.Binary test, boolean outcome, Label target) {
    values.push(test.left());
    values.push(test.right());
    Operator operator = test.operator();
    int opcode =
        switch (outcome ? operator : operator.opposite()) {
          case EQUAL -> Opcodes.IFEQ;
          case NOT_EQUAL -> Opcodes.IFNE;
          case LESS -> Opcodes.IFLT;
          case LESS_EQUAL -> Opcodes.IFLE;
          case GREATER -> Opcodes.IFGT;
          default -> Opcodes.IFGE;
        };
    // A NaN must land on the side where the comparison is false.
    boolean less = operator == Operator.LESS || operator == Operator.LESS_EQUAL;
    switch (Values.type(test.left())) {
      case LONG -> code.op(Opcodes.LCMP);
      case FLOAT -> code.op(less ? Opcodes.FCMPG : Opcodes.FCMPL);
      case DOUBLE -> code.op(less ? Opcodes.DCMPG : Opcodes.DCMPL);
      default -> opcode += Opcodes.IF_ICMPEQ - Opcodes.IFEQ;
    }
    code.jump(opcode, target);
  }

  private void apply(Operator operator, Primitive type) {
    code.op(
        type,
        switch (operator) {
          case MULTIPLY -> Opcodes.IMUL;
          case DIVIDE -> Opcodes.IDIV;
          case REMAINDER -> Opcodes.IREM;
          case ADD -> Opcodes.IADD;
          case SUBTRACT -> Opcodes.ISUB;
          case SHIFT_LEFT -> Opcodes.ISHL;
          case SHIFT_RIGHT -> Opcodes.ISHR;
          case SHIFT_UNSIGNED -> Opcodes.IUSHR;
          case AND -> Opcodes.IAND;
          case XOR -> Opcodes.IXOR;
          case OR -> Opcodes.IOR;
          default -> throw new IllegalArgumentException(operator + " is a test");
        });
    code.convert(type.promoted(), type);
  }
}
