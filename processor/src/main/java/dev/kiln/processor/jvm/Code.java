package dev.kiln.processor.jvm;

import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The bytecode of one instance method, and its local variables. */
final class Code {
  /** A local variable. */
  record Slot(int index, String descriptor) {}

  final MethodVisitor out;

  /** Where each variable, memory, id and value from the host is, a slot for each leaf. */
  private final Map<Object, List<Slot>> named = new HashMap<>();

  private int next = 1;

  Code(ClassWriter owner, String name, String descriptor) {
    out = owner.visitMethod(0, name, descriptor, null, null);
    out.visitCode();
  }

  void finish() {
    out.visitMaxs(0, 0);
    out.visitEnd();
  }

  Slot slot(String descriptor) {
    var slot = new Slot(next, descriptor);
    next += org.objectweb.asm.Type.getType(descriptor).getSize();
    return slot;
  }

  List<Slot> slots(Type type) {
    return Leaves.of(type).stream().map(leaf -> slot(Leaves.descriptor(leaf))).toList();
  }

  void name(Object thing, List<Slot> slots) {
    named.put(thing, slots);
  }

  List<Slot> find(Object thing) {
    return Objects.requireNonNull(named.get(thing), () -> thing + " has no slot");
  }

  /** Frees the slots that a step takes. */
  void scoped(Runnable step) {
    int before = next;
    step.run();
    next = before;
  }

  void load(Slot slot) {
    out.visitVarInsn(opcode(slot.descriptor(), Opcodes.ILOAD), slot.index());
  }

  void store(Slot slot) {
    out.visitVarInsn(opcode(slot.descriptor(), Opcodes.ISTORE), slot.index());
  }

  /** Pops a value into a new slot. */
  Slot hold(String descriptor) {
    Slot slot = slot(descriptor);
    store(slot);
    return slot;
  }

  /** The two may overlap, so all values go through the stack. */
  void copy(List<Slot> from, List<Slot> to) {
    from.forEach(this::load);
    for (int i = to.size() - 1; i >= 0; i--) {
      store(to.get(i));
    }
  }

  void clear(Slot slot) {
    op(
        switch (slot.descriptor()) {
          case "J" -> Opcodes.LCONST_0;
          case "F" -> Opcodes.FCONST_0;
          case "D" -> Opcodes.DCONST_0;
          default -> Opcodes.ICONST_0;
        });
    store(slot);
  }

  void self() {
    out.visitVarInsn(Opcodes.ALOAD, 0);
  }

  void op(int opcode) {
    out.visitInsn(opcode);
  }

  /** The form for a type of an instruction for ints. */
  void op(String descriptor, int opcode) {
    op(opcode(descriptor, opcode));
  }

  void op(Primitive type, int opcode) {
    op(Leaves.descriptor(type), opcode);
  }

  void jump(int opcode, Label target) {
    out.visitJumpInsn(opcode, target);
  }

  void place(Label label) {
    out.visitLabel(label);
  }

  void callStatic(String owner, String name, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
  }

  /** Calls a method of this class or of its base. */
  void call(String name, String descriptor) {
    out.visitMethodInsn(Opcodes.INVOKEVIRTUAL, SplitClass.NAME, name, descriptor, false);
  }

  void get(Fields.Field field) {
    self();
    out.visitFieldInsn(Opcodes.GETFIELD, SplitClass.NAME, field.name(), field.descriptor());
  }

  void put(Fields.Field field, Runnable value) {
    self();
    value.run();
    out.visitFieldInsn(Opcodes.PUTFIELD, SplitClass.NAME, field.name(), field.descriptor());
  }

  void integer(int value) {
    if (value >= -1 && value <= 5) {
      op(Opcodes.ICONST_0 + value);
    } else if (value == (short) value) {
      out.visitIntInsn(value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH, value);
    } else {
      out.visitLdcInsn(value);
    }
  }

  void constant(Constant value) {
    switch (value.type()) {
      case LONG -> out.visitLdcInsn(value.bits());
      case FLOAT -> out.visitLdcInsn((float) Double.longBitsToDouble(value.bits()));
      case DOUBLE -> out.visitLdcInsn(Double.longBitsToDouble(value.bits()));
      default -> integer((int) value.bits());
    }
  }

  /** Java's conversion of the value on the stack. */
  void convert(Primitive from, Primitive to) {
    int source = rank(from);
    int target = rank(to);
    if (source != target) {
      // From I2L on, each of the four types has three conversions, in the order of the ranks.
      op(Opcodes.I2L + 3 * source + (target > source ? target - 1 : target));
    }
    if (from != to && to.fitsInt() && to != Primitive.INT) {
      op(to == Primitive.BYTE ? Opcodes.I2B : to == Primitive.CHAR ? Opcodes.I2C : Opcodes.I2S);
    }
  }

  private static int rank(Primitive type) {
    return switch (type) {
      case LONG -> 1;
      case FLOAT -> 2;
      case DOUBLE -> 3;
      default -> 0;
    };
  }

  private static int opcode(String descriptor, int opcode) {
    return org.objectweb.asm.Type.getType(descriptor).getOpcode(opcode);
  }
}
