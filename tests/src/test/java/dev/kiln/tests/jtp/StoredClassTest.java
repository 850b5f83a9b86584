package dev.kiln.tests.jtp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.KilnException;
import dev.kiln.tests.javac.Compiled;
import dev.kiln.tests.javac.Javac;
import dev.kiln.tests.javac.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The resource that holds a split kernel. */
class StoredClassTest {
  private static final String RESOURCE = "META-INF/kiln/p.Main.0.jvm";
  private static final int LONGEST_COMPILED_METHOD = 8000;

  @Test
  void itIsTheSameInEveryBuild() throws IOException {
    try (Compiled first = compile(3);
        Compiled second = compile(3)) {
      assertThat(resource(first)).hasBinaryContent(Files.readAllBytes(resource(second)));
    }
  }

  @Test
  void aLongKernelIsCutIntoMethodsThatTheJitCompiles() throws Exception {
    try (Compiled compiled = compile(150)) {
      assertThat(run(compiled)).isEqualTo("split [150, 0]");
      byte[] content = Files.readAllBytes(resource(compiled));

      assertThat(content.length).isGreaterThan(LONGEST_COMPILED_METHOD);
      new ClassReader(content).accept(new LengthCheck(), 0);
    }
  }

  @Test
  void aKernelRunsWhileItsClassIsInitialised() throws Exception {
    try (Compiled compiled = compile(1)) {
      assertThat(compiled.load("p.Main").getField("EARLY").get(null)).isEqualTo("split [1, 0]");
    }
  }

  @Test
  void aDamagedOrMissingOneIsRefused() throws IOException {
    try (Compiled damaged = compile(1);
        Compiled missing = compile(1)) {
      Files.write(resource(damaged), new byte[] {1, 2, 3});
      assertThatThrownBy(() -> run(damaged))
          .rootCause()
          .isInstanceOf(KilnException.class)
          .hasMessageContainingAll(RESOURCE, "is damaged");
      Files.delete(resource(missing));
      assertThatThrownBy(() -> run(missing))
          .rootCause()
          .isInstanceOf(KilnException.class)
          .hasMessageContaining(RESOURCE + " is missing");
    }
  }

  private static Compiled compile(int additions) {
    String text =
        """
        package p;
        import dev.kiln.*;
        public class Main {
          public static final String EARLY = run();
          @Kernel static void add(@Index int i, WorkItem item, int[] one, int[] out) {
            item.barrier();
            if (i == 1) return;
            %s
          }
          public static String run() {
            int[] out = new int[2];
            new MainLauncher(Device.jtp()).add(Range.of(2).withGroup(2), new int[] {1}, out);
            return Device.jtp().lastLaunch().get().variant().get() + " " + java.util.Arrays.toString(out);
          }
        }
        """
            .formatted("out[i] += one[i];".repeat(additions));
    return Javac.withKiln().compile(Source.of("p.Main", text)).orThrow();
  }

  private static Path resource(Compiled compiled) {
    return compiled.folder().resolve(RESOURCE);
  }

  private static Object run(Compiled compiled) throws ReflectiveOperationException {
    return compiled.load("p.Main").getMethod("run").invoke(null);
  }

  /** Writes each method again, to see where its code ends. */
  private static final class LengthCheck extends ClassVisitor {
    LengthCheck() {
      super(Opcodes.ASM9, new ClassWriter(0));
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(
          Opcodes.ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitMaxs(int stack, int locals) {
          var end = new Label();
          visitLabel(end);
          assertThat(end.getOffset()).as(name).isBetween(1, LONGEST_COMPILED_METHOD);
        }
      };
    }
  }
}
