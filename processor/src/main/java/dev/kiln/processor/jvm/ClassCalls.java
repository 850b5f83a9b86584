package dev.kiln.processor.jvm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The steps of chains and the launches in a class file, with those of each lambda where it is made,
 * as in the source.
 */
final class ClassCalls extends ClassVisitor {
  final List<Call> inOrder = new ArrayList<>();
  boolean hasLines;

  private final String owner;

  /** For each method, what notes its calls once the method that it is written in is known. */
  private final Map<String, List<Consumer<String>>> unread = new HashMap<>();

  private final Map<String, String> roots = new LinkedHashMap<>();
  private final Map<Place, String> variables = new HashMap<>();

  /** A method with its descriptor, and the number of a call or a slot in it. */
  record Place(String method, int number) {}

  /**
   * A call.
   *
   * @param root the method that it is written in
   * @param made how many of the lambdas of its own method are made before it
   */
  record Call(Place place, String root, int line, String name, List<Made> earlier, int made) {}

  /** A lambda or a method reference. */
  @SuppressWarnings("ArrayRecordComponent") // These are never compared.
  record Made(Handle body, Type[] captured) {}

  ClassCalls(ClassReader reader) {
    super(Opcodes.ASM9);
    owner = reader.getClassName();
    reader.accept(this, ClassReader.SKIP_FRAMES);
    roots.forEach(this::read);
  }

  /** The name of a lambda's parameter, if the class was compiled with {@code -g}. */
  Optional<String> variable(Handle body, int slot) {
    return Optional.ofNullable(variables.get(new Place(body.getName() + body.getDesc(), slot)));
  }

  private void read(String method, String root) {
    Optional.ofNullable(unread.remove(method))
        .orElse(List.of())
        .forEach(event -> event.accept(root));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String type, String signature, String[] exceptions) {
    String method = name + type;
    List<Consumer<String>> events = new ArrayList<>();
    List<Made> made = new ArrayList<>();
    unread.put(method, events);
    if ((access & Opcodes.ACC_SYNTHETIC) == 0) {
      roots.put(method, name);
    }
    return new MethodVisitor(Opcodes.ASM9) {
      private int line;
      private int count;

      @Override
      public void visitLineNumber(int number, Label start) {
        line = number;
        hasLines = true;
      }

      @Override
      public void visitLocalVariable(
          String variable, String descriptor, String generic, Label start, Label end, int slot) {
        variables.put(new Place(method, slot), variable);
      }

      @Override
      public void visitMethodInsn(
          int opcode, String receiver, String callee, String descriptor, boolean isInterface) {
        var place = new Place(method, count++);
        int at = line;
        int before = made.size();
        if (opcode == Opcodes.INVOKEVIRTUAL
            && (receiver.matches("dev/kiln/\\w*Chain\\w*")
                || (receiver.endsWith("Launcher") && descriptor.startsWith("(Ldev/kiln/Range;")))) {
          events.add(root -> inOrder.add(new Call(place, root, at, callee, made, before)));
        }
      }

      @Override
      public void visitInvokeDynamicInsn(
          String called, String descriptor, Handle bootstrap, Object... arguments) {
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
          var body = (Handle) arguments[1];
          made.add(new Made(body, Type.getArgumentTypes(descriptor)));
          String target = body.getName() + body.getDesc();
          events.add(
              root -> {
                if (body.getOwner().equals(owner) && !roots.containsKey(target)) {
                  read(target, root);
                }
              });
        }
      }
    };
  }
}
