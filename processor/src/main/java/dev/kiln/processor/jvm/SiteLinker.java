package dev.kiln.processor.jvm;

import dev.kiln.processor.model.Resources;
import dev.kiln.processor.site.Anchor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Turns each call that has a kernel of its own into an {@code invokedynamic} that names it. */
final class SiteLinker extends ClassVisitor {
  private static final Handle BOOTSTRAP =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          "dev/kiln/spi/Sites",
          "link",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
              + "Ljava/lang/invoke/MethodHandle;ILjava/lang/String;Ljava/lang/String;"
              + "Ljava/lang/String;)Ljava/lang/invoke/CallSite;",
          false);

  private final ClassFiles.Sites sites;
  private final Map<ClassCalls.Place, Link> links = new HashMap<>();
  private final ClassCalls calls;

  private record Link(String kernel, String captures) {}

  SiteLinker(ClassVisitor next, ClassReader reader, ClassFiles.Sites sites) {
    super(Opcodes.ASM9, next);
    this.sites = sites;
    calls = new ClassCalls(reader);
    Map<List<Object>, List<ClassCalls.Call>> found =
        calls.inOrder.stream()
            .collect(Collectors.groupingBy(call -> key(call.root(), call.line(), call.name())));
    sites.anchors().stream()
        .collect(Collectors.groupingBy(a -> key(a.method(), a.line(), a.callee())))
        .forEach((key, alike) -> match(alike, found.getOrDefault(key, List.of())));
  }

  /**
   * What the runtime's {@code Unlinked} reads. Without the class file, a call is known only by its
   * line, and its captures only by their order.
   */
  static String asText(ClassFiles.Sites sites) {
    Map<String, String> entries = new TreeMap<>();
    for (Anchor anchor : sites.anchors()) {
      var text = new StringBuilder(anchor.kernel() + " " + anchor.captured());
      boolean sure = true;
      for (Anchor.Lambda lambda : anchor.lambdas()) {
        text.append(";")
            .append(lambda.place())
            .append(lambda.receiver() < 0 ? "" : " " + lambda.receiver());
        lambda.variables().forEach(variable -> text.append(" ").append(variable.argument()));
        sure &= lambda.variables().stream().allMatch(Anchor.Variable::ordered);
      }
      String key = anchor.callee() + ":" + anchor.line();
      if (!anchor.kernel().isEmpty()) {
        entries.put(
            key,
            sure
                    && sites.anchors().stream()
                            .filter(
                                other ->
                                    other.line() == anchor.line()
                                        && other.callee().equals(anchor.callee()))
                            .count()
                        == 1
                ? text.toString()
                : "");
      }
    }
    if (sites.bridged() != null) {
      entries.put("run", sites.bridged());
    }
    var all = new StringBuilder(Resources.VERSION + "\n" + sites.fingerprint() + "\n");
    entries.forEach((key, text) -> all.append(key).append(' ').append(text).append('\n'));
    return all.toString();
  }

  private List<Object> key(String method, int line, String callee) {
    return List.of(method, calls.hasLines ? line : 0, callee);
  }

  /** javac drops dead code, and repeats finally blocks and the initialisers of fields. */
  private void match(List<Anchor> anchors, List<ClassCalls.Call> found) {
    if (anchors.size() > 1 && !found.isEmpty() && anchors.size() != found.size()) {
      throw new ClassFiles.Unlinkable(
          anchors.get(0).at(),
          "it cannot be told from another in the class file",
          "Give each a line of its own, and compile with line numbers");
    }
    for (int i = 0; i < found.size(); i++) {
      Anchor anchor = anchors.get(i % anchors.size());
      if (!anchor.kernel().isEmpty()) {
        links.put(found.get(i).place(), new Link(anchor.kernel(), captures(anchor, found.get(i))));
      }
    }
  }

  /** In the form that the runtime's {@code Site} reads. */
  private String captures(Anchor anchor, ClassCalls.Call call) {
    var text = new StringJoiner(";").add(String.valueOf(anchor.captured()));
    for (Anchor.Lambda lambda : anchor.lambdas()) {
      var numbers = new StringJoiner(" ").add(String.valueOf(lambda.place()));
      if (lambda.distance() >= 0) {
        ClassCalls.Made made = call.earlier().get(call.made() - 1 - lambda.distance());
        arguments(anchor, lambda, made).forEach(number -> numbers.add(number.toString()));
      }
      text.add(numbers.toString());
    }
    return text.toString();
  }

  /** The kernel's argument for each value that a lambda holds, or -1. */
  private List<Integer> arguments(Anchor anchor, Anchor.Lambda lambda, ClassCalls.Made made) {
    List<Integer> numbers = new ArrayList<>();
    Type[] types = made.captured();
    boolean instance = made.body().getTag() != Opcodes.H_INVOKESTATIC;
    int slot = 0;
    for (int i = 0; i < types.length; slot += types[i++].getSize()) {
      if ((i == 0 && instance) || lambda.bound()) {
        // javac writes a method for some references, which takes their receiver last.
        numbers.add(lambda.receiver());
      } else {
        int place = i;
        numbers.add(
            calls
                .variable(made.body(), slot)
                .flatMap(name -> named(lambda, name))
                .orElseGet(() -> byOrder(anchor, lambda, types, instance ? 1 : 0, place)));
      }
    }
    return numbers;
  }

  /** Empty if two have the name. In a constructor, newer versions of javac add a prefix to it. */
  private static Optional<Integer> named(Anchor.Lambda lambda, String name) {
    List<Integer> arguments =
        lambda.variables().stream()
            .filter(each -> name.equals(each.name()) || name.equals("val$" + each.name()))
            .map(Anchor.Variable::argument)
            .toList();
    return arguments.size() > 1
        ? Optional.empty()
        : arguments.stream().findFirst().or(() -> Optional.of(-1));
  }

  /** Without {@code -g} variables have no names. Only the order among those of one type matters. */
  private static int byOrder(
      Anchor anchor, Anchor.Lambda lambda, Type[] types, int first, int place) {
    List<Integer> held =
        IntStream.range(first, types.length)
            .filter(i -> types[i].equals(types[place]))
            .boxed()
            .toList();
    List<Anchor.Variable> used =
        lambda.variables().stream()
            .filter(each -> each.type().equals(types[place].getClassName()))
            .toList();
    if (held.size() != used.size()
        || (used.size() > 1 && !used.stream().allMatch(Anchor.Variable::ordered))) {
      throw new ClassFiles.Unlinkable(
          anchor.at(),
          "the class file does not show which variables its lambda captures",
          "Compile with -g, as Maven and Gradle do, and give the variables different names");
    }
    return used.get(held.indexOf(place)).argument();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(
        Opcodes.ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      private int count;

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        Link link = links.get(new ClassCalls.Place(method + type, count++));
        if (link == null) {
          super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
          return;
        }
        super.visitInvokeDynamicInsn(
            link.kernel(),
            "(L" + owner + ";" + descriptor.substring(1),
            BOOTSTRAP,
            new Handle(Opcodes.H_INVOKEVIRTUAL, owner, name, descriptor, false),
            Resources.VERSION,
            sites.resource(),
            sites.fingerprint(),
            link.captures());
      }
    };
  }
}
