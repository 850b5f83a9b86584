package dev.kiln.processor.jvm;

import dev.kiln.compiler.codec.Codec;
import dev.kiln.compiler.description.KernelSpec.Split;
import dev.kiln.compiler.ir.Exchanges;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.PrintLog;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.sync.Convergence;
import dev.kiln.compiler.sync.Uniformity;
import dev.kiln.compiler.zero.LocalZeros;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;

/** Writes the class that runs one kernel with barriers on JTP. */
public final class SplitClass {
  /** Stands for Kiln's root package, which the user's build may relocate. */
  private static final String ROOT = "$kiln/";

  static final String NAME = ROOT + "runtime/jtp/SplitKernel";
  private static final String BASE = ROOT + "runtime/jtp/SplitGroup";

  /** Stores a resource. */
  @FunctionalInterface
  public interface Output {
    void write(String path, byte[] content) throws IOException;
  }

  private SplitClass() {}

  /**
   * Stores the class of a kernel, if it has barriers and can be split.
   *
   * @return null for a kernel without barriers
   */
  public static @Nullable Split write(Kernel kernel, String path, Output output)
      throws IOException {
    // Groups do not run in the order of their work-items, so what they print must go to the log.
    boolean sorts =
        kernel.grouped() && kernel.reducer() == null && PrintLog.among(kernel.inputs()) >= 0;
    if (!sorts && !Walk.has(kernel.body(), Stmt.Sync.class)) {
      return null;
    }
    if (kernel.inputs().stream().anyMatch(input -> input.type().isHandle())) {
      return Split.none("it takes an image or a sampler");
    }
    byte[] classFile;
    try {
      classFile = classFile(kernel);
    } catch (Unsupported e) {
      return Split.none(String.valueOf(e.getMessage()));
    } catch (MethodTooLargeException | ClassTooLargeException e) {
      return Split.none("its code is too large for the JVM once its helpers are inlined");
    }
    output.write(path, classFile);
    return new Split(path, Codec.checksum(ByteBuffer.wrap(classFile)), "");
  }

  static String internalName(String className) {
    return className.replaceFirst("^dev\\.kiln\\.", "\\" + ROOT).replace('.', '/');
  }

  private static byte[] classFile(Kernel kernel) {
    List<Stmt> body = new LocalZeros(kernel).apply(kernel.body());
    var split =
        new Splitter(
            Exchanges.inLocalMemory(Uniformity.diverges(body) ? Convergence.apply(body) : body));
    var owner = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    owner.visit(Opcodes.V17, Opcodes.ACC_FINAL | Opcodes.ACC_SUPER, NAME, null, BASE, null);
    var fields = new Fields(owner, split, kernel.inputs());
    var helpers = new Helpers(owner, fields);
    method(owner, "<init>", SplitClass::constructor);
    method(owner, "run", code -> new StepWriter(code, fields).write(split.steps()));
    for (int i = 0; i < split.regions().size(); i++) {
      Region region = split.regions().get(i);
      method(
          owner,
          "region" + i,
          code ->
              new RegionWriter(split, region, kernel.group(), fields, new Values(code, helpers))
                  .write());
    }
    helpers.writeAll();
    method(owner, "bind", code -> fields.writeBind(code, new Values(code, helpers)));
    owner.visitEnd();
    return owner.toByteArray();
  }

  private static void constructor(Code code) {
    code.self();
    code.out.visitMethodInsn(Opcodes.INVOKESPECIAL, BASE, "<init>", "()V", false);
    code.op(Opcodes.RETURN);
  }

  private static void method(ClassWriter owner, String name, Consumer<Code> body) {
    var code = new Code(owner, name, "()V");
    body.accept(code);
    code.finish();
  }
}
