package dev.kiln.processor.jvm;

import dev.kiln.processor.model.Resources;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes an Aparapi class name its kernel to the bridge, first thing in its static initialiser. So
 * the bridge needs no launcher, and no access to the class.
 */
final class BridgeEntry extends ClassVisitor {
  private final ClassFiles.Sites sites;
  private boolean written;

  BridgeEntry(ClassVisitor next, ClassFiles.Sites sites) {
    super(Opcodes.ASM9, next);
    this.sites = sites;
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String type,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, type, signature, exceptions);
    if (!name.equals("<clinit>")) {
      return method;
    }
    written = true;
    return new MethodVisitor(Opcodes.ASM9, method) {
      @Override
      public void visitCode() {
        super.visitCode();
        String lookup = "Ljava/lang/invoke/MethodHandles$Lookup;";
        visitMethodInsn(
            Opcodes.INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", "()" + lookup, false);
        visitLdcInsn(Resources.VERSION);
        visitLdcInsn(sites.resource());
        visitLdcInsn(sites.fingerprint());
        visitLdcInsn(Objects.requireNonNull(sites.bridged()));
        visitMethodInsn(
            Opcodes.INVOKESTATIC,
            "dev/kiln/aparapi/CompiledRun",
            "register",
            "(" + lookup + "I" + "Ljava/lang/String;".repeat(3) + ")V",
            false);
      }
    };
  }

  @Override
  public void visitEnd() {
    if (!written) {
      MethodVisitor method = visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
      method.visitCode();
      method.visitInsn(Opcodes.RETURN);
      method.visitMaxs(0, 0);
      method.visitEnd();
    }
    super.visitEnd();
  }
}
