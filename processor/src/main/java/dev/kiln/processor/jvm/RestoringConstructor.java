package dev.kiln.processor.jvm;

import dev.kiln.compiler.type.RecordType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.RecordComponentVisitor;
import org.objectweb.asm.Type;

/**
 * Makes a record's canonical constructor only set the fields, for the thread in a hidden static
 * field.
 */
final class RestoringConstructor extends ClassVisitor {
  private static final String THREAD = Type.getDescriptor(Thread.class);

  private final String owner;
  private final Map<String, Type> components = new LinkedHashMap<>();

  RestoringConstructor(ClassVisitor next, String owner) {
    super(Opcodes.ASM9, next);
    this.owner = owner;
  }

  @Override
  public RecordComponentVisitor visitRecordComponent(
      String name, String descriptor, String signature) {
    components.put(name, Type.getType(descriptor));
    return super.visitRecordComponent(name, descriptor, signature);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    if (!name.equals("<init>")
        || !Arrays.equals(Type.getArgumentTypes(descriptor), components.values().toArray())) {
      return method;
    }
    return new MethodVisitor(Opcodes.ASM9, method) {
      @Override
      public void visitCode() {
        super.visitCode();
        writeShortcut(method);
      }
    };
  }

  @Override
  public void visitEnd() {
    visitField(
            Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
            RecordType.RESTORING,
            THREAD,
            null,
            null)
        .visitEnd();
    super.visitEnd();
  }

  private void writeShortcut(MethodVisitor code) {
    var ordinary = new Label();
    code.visitFieldInsn(Opcodes.GETSTATIC, owner, RecordType.RESTORING, THREAD);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, "java/lang/Thread", "currentThread", "()" + THREAD, false);
    code.visitJumpInsn(Opcodes.IF_ACMPNE, ordinary);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Record", "<init>", "()V", false);
    int slot = 1;
    for (Map.Entry<String, Type> component : components.entrySet()) {
      Type type = component.getValue();
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
      code.visitFieldInsn(Opcodes.PUTFIELD, owner, component.getKey(), type.getDescriptor());
      slot += type.getSize();
    }
    code.visitInsn(Opcodes.RETURN);
    code.visitLabel(ordinary);
    code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
  }
}
