package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;

import dev.kiln.compiler.classfile.ClassFile;
import dev.kiln.compiler.classfile.Code;
import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Translates one method of a class file. */
final class MethodTranslator {
  private final Linkage linkage;
  private final MethodRef ref;
  private final ClassFile file;
  private final ClassFile.Member member;
  private final Map<String, String> uses = new TreeMap<>();
  private final Optional<Code> code;
  private final List<Type> types;
  private final Type result;
  private final Position at;

  MethodTranslator(Linkage linkage, MethodRef ref, Linkage.Found found) {
    this(linkage, ref, found, found.file().code(found.member()), found.member().descriptor());
  }

  /** Translates other code in the place of a method's own. */
  MethodTranslator(
      Linkage linkage, MethodRef ref, Linkage.Found found, Optional<Code> code, String descriptor) {
    this.linkage = linkage;
    this.ref = ref;
    file = found.file();
    member = found.member();
    linkage.use(found, uses);
    this.code = code;
    types = linkage.parameters(descriptor);
    result = linkage.result(descriptor);
    int line =
        code.stream()
            .flatMap(each -> each.instructions().stream())
            .mapToInt(Instruction::line)
            .filter(n -> n > 0)
            .findFirst()
            .orElse(0);
    // Overloads in a class without lines differ only in the serial numbers of their places.
    at =
        new Position(
            file.name,
            member.name(),
            file.sourceFile().orElse(file.name),
            line,
            file.methods.indexOf(member) << 16);
  }

  Linked translate() {
    if (code.isEmpty()) {
      return refused(
          member.is(ACC_NATIVE) ? "a native method" : "a method without a body",
          "Call one that is written in Java.");
    } else if (linkage.hasNamesake(file, member)) {
      return refused(
          "a method that differs from another only in its result",
          "Call another, or use the library without aggressive obfuscation.");
    } else if (member.is(ACC_SYNCHRONIZED)) {
      return refused("a lock", "Use Atomics or a barrier.");
    }
    try {
      return translate(code.get());
    } catch (Untranslatable e) {
      return refused("bytecode with " + e.getMessage(), "Write this method in Java.");
    }
  }

  private Linked translate(Code body) {
    Block entry = FlowGraph.of(body);
    var variables = new Variables(body, FlowGraph.sorted(entry));
    var scope = new MethodScope(linkage, file, variables, result, at, uses);
    int slot = 0;
    if (!member.is(ACC_STATIC)) {
      scope.self = variables.parameter(slot++);
      scope.self.type = linkage.named(file.name);
    }
    List<Local> parameters = new ArrayList<>();
    List<Variable> declared = new ArrayList<>();
    List<Item> items = new ArrayList<>();
    for (Type type : types) {
      Variable inner = variables.parameter(slot);
      slot += type == Primitive.LONG || type == Primitive.DOUBLE ? 2 : 1;
      inner.type = type;
      Variable outer = inner;
      // Nothing holds a store to the type of the parameter whose slot it takes.
      if (inner.stores > 1
          && !(type instanceof Primitive exact && exact.compareTo(Primitive.INT) >= 0)) {
        outer = variables.fresh(inner.name);
        outer.type = type;
        outer.stores = 1;
        inner.type = type instanceof Primitive narrow ? narrow.promoted() : type;
      }
      parameters.add(outer.local());
      declared.add(outer);
      if (!outer.equals(inner)) {
        items.add(new Item.Store(inner, outer.node(), at, Set.of(inner)));
      }
    }
    List<Item> rest = Interpreter.run(scope, entry);
    items.replaceAll(item -> widened((Item.Store) item));
    items.addAll(rest);
    var scopes = new Scopes(declared, at);
    Node tree = scopes.block(items);
    List<Node> statements = ((Node.Block) tree).statements();
    return method(
        parameters, statements.size() == 1 ? statements.get(0) : tree, scopes.reassigned());
  }

  /** A boolean's variable may have turned out to be an int. */
  private Item widened(Item.Store copy) {
    Node value =
        new Operand(copy.value(), ((Node.Name) copy.value()).local().type(), at)
            .as(copy.variable().type);
    return new Item.Store(copy.variable(), value, at, copy.mentions());
  }

  private Linked refused(String construct, String advice) {
    return method(
        IntStream.range(0, types.size())
            .mapToObj(i -> new Local(i, "argument", types.get(i)))
            .toList(),
        new Node.Refused(Problem.CONSTRUCT, List.of(construct, advice), at),
        List.of());
  }

  private Linked method(List<Local> parameters, Node body, List<Integer> reassigned) {
    boolean onInstance = !member.is(ACC_STATIC) && !member.name().equals("<init>");
    Type owner = linkage.named(file.name);
    boolean initialises = !onInstance && hasInitialiser(file.name);
    if (!onInstance && !initialises && !Linkage.isStable(file.name)) {
      uses.put(file.name + " inert", "");
    }
    return new Linked(
        new Method(
            ref,
            initialises,
            onInstance && owner.isValue() ? owner : null,
            parameters,
            result,
            body,
            reassigned,
            at),
        uses);
  }

  /** Nothing can tell when the JDK's classes are initialised. */
  private boolean hasInitialiser(String name) {
    return linkage
        .file(name)
        .filter(each -> !linkage.isJdk(each))
        .filter(
            each ->
                each.method("<clinit>", "()V").isPresent()
                    || hasInitialiser(each.parent)
                    || each.interfaces.stream().anyMatch(this::hasInitialiser))
        .isPresent();
  }
}
