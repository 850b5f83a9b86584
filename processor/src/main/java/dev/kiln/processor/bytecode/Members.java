package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Marker;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Node;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates an instruction that uses a field or calls a method. */
final class Members {
  private static final Set<String> BUILDERS =
      Set.of("java.lang.StringBuilder", "java.lang.StringBuffer");

  private final MethodScope scope;
  private final Linkage linkage;
  private final Stack stack;
  private final Position at;

  Members(MethodScope scope, Stack stack, Position at) {
    this.scope = scope;
    linkage = scope.linkage;
    this.stack = stack;
    this.at = at;
  }

  void use(Instruction each) {
    int opcode = each.opcode();
    if (each.constant() instanceof Symbol.Dynamic site) {
      new CallSites(scope, stack, at).link(site);
      return;
    }
    var member = (Symbol.Reference) each.constant();
    if (member.name().startsWith("$SwitchMap$") || member.name().startsWith("$SWITCH_TABLE$")) {
      stack.push(new Node.Null(), new ArrayType(Primitive.INT), at).ordinals =
          new Enums(linkage).switchTable(member, scope.uses);
    } else if (opcode == GETSTATIC || opcode == GETFIELD) {
      Type type = linkage.type(member.descriptor());
      stack.push(
          opcode == GETSTATIC ? readStatic(member, type) : field(member, stack.pop().value()),
          type,
          at);
    } else if (opcode == PUTSTATIC || opcode == PUTFIELD) {
      List<Operand> parts = stack.pop(opcode == PUTFIELD ? 2 : 1);
      Node target = field(member, opcode == PUTFIELD ? parts.get(0).value() : null);
      Node value = parts.get(parts.size() - 1).as(linkage.type(member.descriptor()));
      stack.emit(target instanceof Node.Refused ? target : new Node.Assign(target, value, at));
    } else {
      invoke(opcode, member);
    }
  }

  private Node readStatic(Symbol.Reference member, Type type) {
    if (member.name().equals("$assertionsDisabled")) {
      return new Node.Invert(new Node.Asserting(linkage.topLevel(scope.file.name)));
    }
    Node field = field(member, null);
    return type instanceof EnumType constants
            && field instanceof Node.Field found
            && found.field().owner().equals(constants.javaName())
            && constants.constants().contains(member.name())
        ? new Node.Ordinal(constants, constants.constants().indexOf(member.name()))
        : field;
  }

  private Node field(Symbol.Reference member, @Nullable Node receiver) {
    Optional<FieldRef> field = linkage.field(member);
    return field.isPresent()
        ? new Node.Field(field.get(), receiver, at)
        : scope.missing(member.owner() + "." + member.name());
  }

  private void invoke(int opcode, Symbol.Reference method) {
    List<Type> types = linkage.parameters(method.descriptor());
    int first = opcode == INVOKESTATIC ? 0 : 1;
    List<Operand> operands = stack.pop(first + types.size());
    List<Node> arguments =
        IntStream.range(0, types.size())
            .mapToObj(i -> operands.get(first + i).as(types.get(i)))
            .toList();
    Operand receiver = first == 0 ? null : operands.get(0);
    List<Node> text = receiver == null ? null : receiver.text;
    if (receiver != null && receiver.unmade) {
      made(receiver, create(method, arguments));
      if (BUILDERS.contains(method.owner()) && receiver.variable == null && types.isEmpty()) {
        receiver.text = List.of();
      } else if (BUILDERS.contains(method.owner())
          && receiver.variable == null
          && types.equals(List.of(ClassType.STRING))) {
        receiver.text = List.of(unwrapped(arguments.get(0)));
      }
      return;
    }
    if (receiver != null
        && method.name().equals("<init>")
        && !(receiver.node instanceof Node.Self)) {
      throw new Untranslatable("an object that is made in one of two places");
    }
    Type result = linkage.result(method.descriptor());
    Node call = call(opcode, method, receiver == null ? null : receiver.value(), arguments);
    if (result.equals(Marker.VOID)) {
      stack.emit(call);
    } else if (text != null && method.name().equals("toString")) {
      stack.push(new Node.Concat(text, at), result, at);
    } else if (text != null
        && method.name().equals("append")
        && types.size() == 1
        && !(types.get(0) instanceof ArrayType)) {
      List<Node> longer = new ArrayList<>(text);
      longer.add(textPart(types.get(0), arguments.get(0)));
      stack.push(call, result, at).text = longer;
    } else {
      stack.push(call, result, at);
    }
  }

  /** Eclipse's compiler starts a concatenation with {@code String.valueOf}. */
  private Node unwrapped(Node first) {
    if (first instanceof Node.Call call
        && call.method().owner().equals("java.lang.String")
        && call.method().name().equals("valueOf")
        && call.arguments().size() == 1) {
      String type = call.method().parameters().get(0);
      return type.equals("java.lang.Object") ? call.arguments().get(0) : first;
    }
    return first instanceof Node.Text ? first : new Node.NonNull(first, at);
  }

  /** The stack has ints where the text needs characters. */
  static Node textPart(Type type, Node value) {
    return type == Primitive.CHAR
        ? new Node.Cast(Primitive.CHAR, value)
        : type == Primitive.INT ? new Node.Cast(Primitive.INT, value) : value;
  }

  /** Puts a new object in place of the copies of its memory. */
  private void made(Operand object, Node creation) {
    int copies = Collections.frequency(stack.operands, object);
    if (copies == 0) {
      stack.emit(creation);
      return;
    }
    boolean inPlace = copies == 1 && stack.peek(0).equals(object);
    if (!inPlace) {
      stack.settle(0);
    }
    object.unmade = false;
    object.node = creation;
    if (!inPlace) {
      stack.name(object);
    }
  }

  Node create(Symbol.Reference constructor, List<Node> arguments) {
    return new Node.New(Linkage.ref(constructor), arguments, Map.of(), at);
  }

  Node call(int opcode, Symbol.Reference method, @Nullable Node receiver, List<Node> arguments) {
    if (method.name().equals("values")
        && method.descriptor().startsWith("()")
        && receiver == null
        && linkage.named(method.owner()) instanceof EnumType type) {
      return new Node.ArrayLiteral(
          new ArrayType(type),
          IntStream.range(0, type.constants().size())
              .<Node>mapToObj(n -> new Node.Ordinal(type, n))
              .toList(),
          at);
    }
    if (method.owner().equals(Array.class.getName())
        && (linkage.isTwin(scope.file) || method.name().equals("getLength"))) {
      return onAnyArray(method.name(), arguments);
    }
    MethodRef named = Linkage.ref(method);
    Optional<Linkage.Found> found = linkage.method(method);
    boolean virtual =
        receiver != null
            && opcode != INVOKESPECIAL
            && found.filter(each -> each.member().is(ACC_PRIVATE)).isEmpty();
    MethodRef ref = found.map(each -> named.in(each.file().name)).orElse(named);
    return new Node.Call(
        ref,
        method.owner().startsWith("[") ? ref.owner() : method.owner(),
        receiver,
        arguments,
        virtual,
        at);
  }

  /** Lowering knows each array's type, and takes a primitive for its box. */
  private Node onAnyArray(String operation, List<Node> arguments) {
    if (operation.equals("getLength")) {
      return new Node.Length(arguments.get(0), at);
    }
    Node element = new Node.Element(arguments.get(0), arguments.get(1), at);
    return operation.equals("get") ? element : new Node.Assign(element, arguments.get(2), at);
  }
}
