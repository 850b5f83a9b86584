package dev.kiln.processor.bytecode;

import static dev.kiln.compiler.type.Primitive.BOOLEAN;
import static dev.kiln.compiler.type.Primitive.BYTE;
import static dev.kiln.compiler.type.Primitive.CHAR;
import static dev.kiln.compiler.type.Primitive.INT;
import static dev.kiln.compiler.type.Primitive.SHORT;

import dev.kiln.compiler.classfile.Instruction;
import dev.kiln.compiler.classfile.Symbol;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** What each instruction does to a stack of expressions. */
final class Instructions implements Opcodes {
  // These lists are in the order of the opcodes.
  private static final List<Primitive> ELEMENTS =
      List.of(INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE, INT, BYTE, CHAR, SHORT);
  private static final String CONVERSIONS = "JFDIFDIJDIJFBCS";
  private static final String NEW_ARRAYS = "ZCFDBSIJ";
  private static final List<Operator> ARITHMETIC =
      List.of(
          Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE, Operator.REMAINDER);
  private static final List<Operator> BITWISE =
      List.of(
          Operator.SHIFT_LEFT,
          Operator.SHIFT_RIGHT,
          Operator.SHIFT_UNSIGNED,
          Operator.AND,
          Operator.OR,
          Operator.XOR);
  private static final List<Operator> COMPARISONS =
      List.of(
          Operator.EQUAL,
          Operator.NOT_EQUAL,
          Operator.LESS,
          Operator.GREATER_EQUAL,
          Operator.GREATER,
          Operator.LESS_EQUAL);

  private final MethodScope scope;
  private final Stack stack;

  Instructions(MethodScope scope, Stack stack) {
    this.scope = scope;
    this.stack = stack;
  }

  void run(List<Op> code) {
    for (int i = 0; i < code.size(); i++) {
      if (code.get(i) instanceof Op.Choose choose) {
        choose(choose);
        continue;
      }
      var op = (Op.Plain) code.get(i);
      int opcode = op.instruction.opcode();
      scope.line = op.instruction.line() == 0 ? scope.line : op.instruction.line();
      int next =
          i + 1 < code.size() && code.get(i + 1) instanceof Op.Plain plain
              ? plain.instruction.opcode()
              : NOP;
      if (opcode >= LCMP && opcode <= DCMPG && next >= IFEQ && next <= IFLE) {
        Position at = scope.at();
        stack.push(compare(stack.pop(2), opcode, COMPARISONS.get(next - IFEQ), at), BOOLEAN, at);
        i++;
      } else if (op.read != null || op.written != null) {
        variable(op, scope.at());
      } else if (opcode >= GETSTATIC && opcode <= INVOKEDYNAMIC) {
        new Members(scope, stack, scope.at()).use(op.instruction);
      } else if (!arithmetic(opcode, scope.at())) {
        other(op.instruction, scope.at());
      }
    }
  }

  private void choose(Op.Choose choose) {
    Node test = stack.pop().as(BOOLEAN);
    Stack then = inside(choose.then());
    Stack otherwise = inside(choose.otherwise());
    Operand a = then.peek(0);
    Operand b = otherwise.peek(0);
    Position at = scope.at();
    if (a.isBit() && b.isBit() && (a.type == BOOLEAN || b.type == BOOLEAN)) {
      stack.push(
          Booleans.choose(test, then.result(BOOLEAN), otherwise.result(BOOLEAN), at), BOOLEAN, at);
      return;
    }
    Type type =
        a.type == null
            ? b.type
            : b.type == null || a.type.equals(b.type)
                ? a.type
                : a.type instanceof Primitive ? INT : ClassType.OBJECT;
    stack.push(
        new Node.Conditional(
            type == null ? ClassType.OBJECT : type,
            test,
            then.result(type),
            otherwise.result(type),
            at),
        type,
        at);
  }

  private Stack inside(List<Op> code) {
    var inner = new Stack(scope.variables, true);
    new Instructions(scope, inner).run(code);
    if (inner.operands.size() != 1 || inner.peek(0).unmade) {
      throw new Untranslatable("a branch that leaves an unfinished value");
    }
    stack.mentions.addAll(inner.mentions);
    return inner;
  }

  private void variable(Op.Plain op, Position at) {
    if (op.read != null && op.read.equals(scope.self)) {
      stack.push(new Node.Self(), op.read.type, at);
    } else if (op.read != null) {
      stack.load(op.read, at);
    }
    if (op.instruction.opcode() == IINC) {
      Node step = new Node.Literal(Constant.of(op.instruction.constant()));
      stack.push(new Node.Binary(Operator.ADD, stack.pop().value(), step, at), INT, at);
    }
    if (op.written != null) {
      if (stack.peek(0).unmade || op.written.equals(scope.self)) {
        throw new Untranslatable("a variable for an object that is not yet made");
      }
      scope.widened |= stack.store(op.written, stack.pop(), at);
    }
  }

  /** Does an instruction on elements or numbers, and is false for any other. */
  private boolean arithmetic(int opcode, Position at) {
    if (opcode >= IALOAD && opcode <= SALOAD) {
      List<Operand> parts = stack.pop(2);
      Operand array = parts.get(0);
      Node index = parts.get(1).value();
      stack.push(
                  array.ordinals != null ? index : new Node.Element(array.value(), index, at),
                  element(array, opcode - IALOAD),
                  at)
              .ordinals =
          array.ordinals;
    } else if (opcode >= IASTORE && opcode <= SASTORE) {
      storeElement(element(stack.peek(2), opcode - IASTORE), at);
    } else if (opcode >= IADD && opcode <= DREM) {
      operate(ARITHMETIC.get((opcode - IADD) / 4), ELEMENTS.get((opcode - IADD) % 4), at);
    } else if (opcode >= INEG && opcode <= DNEG) {
      stack.push(new Node.Negate(stack.pop().value()), ELEMENTS.get(opcode - INEG), at);
    } else if (opcode >= ISHL && opcode <= LXOR) {
      operate(BITWISE.get((opcode - ISHL) / 2), ELEMENTS.get((opcode - ISHL) % 2), at);
    } else if (opcode >= I2L && opcode <= I2S) {
      Primitive type = Linkage.primitive(CONVERSIONS.charAt(opcode - I2L));
      stack.push(new Node.Cast(type, stack.pop().value()), type, at);
    } else if (opcode >= LCMP && opcode <= DCMPG) {
      stack.settle(0);
      List<Operand> pair = stack.pop(2);
      Node rest = Booleans.toInt(compare(pair, opcode, Operator.GREATER, at), at);
      Node less = compare(pair, opcode, Operator.LESS, at);
      stack.push(
          new Node.Conditional(INT, less, new Node.Literal(Constant.of(-1)), rest, at), INT, at);
    } else if (opcode >= IFEQ && opcode <= IF_ICMPLE) {
      if (opcode <= IFLE) {
        stack.push(Booleans.ZERO, INT, at);
      }
      stack.push(
          compare(stack.pop(2), LCMP, COMPARISONS.get((opcode - IFEQ) % 6), at), BOOLEAN, at);
    } else {
      return false;
    }
    return true;
  }

  /** An array whose type is not known is null, or holds references. */
  private static @Nullable Type element(Operand array, int kind) {
    return array.type instanceof ArrayType known
        ? known.element()
        : kind != AALOAD - IALOAD
            ? ELEMENTS.get(kind)
            : array.type == null ? null : ClassType.OBJECT;
  }

  private void storeElement(@Nullable Type element, Position at) {
    int size = stack.operands.size();
    if (size > 3
        && stack.peek(3).equals(stack.peek(2))
        && stack.peek(2).initialise(stack.peek(1), stack.peek(0))) {
      stack.operands.subList(size - 3, size).clear();
      return;
    }
    List<Operand> parts = stack.pop(3);
    Node target = new Node.Element(parts.get(0).value(), parts.get(1).value(), at);
    stack.emit(new Node.Assign(target, parts.get(2).as(element), at));
  }

  private void operate(Operator operator, Primitive type, Position at) {
    List<Operand> pair = stack.pop(2);
    Operand a = pair.get(0);
    Operand b = pair.get(1);
    boolean logical = BITWISE.indexOf(operator) > 2 && areBooleans(a, b);
    Primitive result = logical ? BOOLEAN : type;
    boolean inverts =
        operator == Operator.XOR
            && b.node instanceof Node.Literal mask
            && mask.value().bits() == -1;
    stack.push(
        inverts
            ? new Node.Invert(a.value())
            : new Node.Binary(operator, a.as(result), b.as(result), at),
        result,
        at);
  }

  private static boolean areBooleans(Operand a, Operand b) {
    return a.isBit()
        && b.isBit()
        && !(a.node instanceof Node.Literal && b.node instanceof Node.Literal);
  }

  /** How the result of a comparing instruction relates to zero. It gives 1 or -1 for a NaN. */
  private static Node compare(List<Operand> pair, int opcode, Operator relation, Position at) {
    Operand a = pair.get(0);
    Operand b = pair.get(1);
    boolean equality = relation == Operator.EQUAL || relation == Operator.NOT_EQUAL;
    if (equality && areBooleans(a, b)) {
      Node left = a.as(BOOLEAN);
      return !b.node.equals(Booleans.ZERO)
          ? new Node.Binary(relation, left, b.as(BOOLEAN), at)
          : relation == Operator.EQUAL ? Booleans.not(left) : left;
    }
    boolean below = relation == Operator.LESS || relation == Operator.LESS_EQUAL;
    boolean holdsForNan =
        opcode != LCMP && !equality && below == (opcode == FCMPL || opcode == DCMPL);
    Node test =
        new Node.Binary(holdsForNan ? relation.opposite() : relation, a.value(), b.value(), at);
    return holdsForNan ? new Node.Invert(test) : test;
  }

  private void other(Instruction each, Position at) {
    int opcode = each.opcode();
    switch (opcode) {
      case ACONST_NULL -> stack.push(new Node.Null(), null, at);
      case LDC -> constant(each.constant(), at);
      case POP, POP2 -> drop(stack.count(0, opcode - POP + 1));
      case DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2 ->
          stack.duplicate((opcode - DUP) / 3 + 1, (opcode - DUP) % 3);
      case SWAP -> {
        stack.settle(0);
        Collections.swap(stack.operands, stack.operands.size() - 1, stack.operands.size() - 2);
      }
      case IF_ACMPEQ, IF_ACMPNE, IFNULL, IFNONNULL -> {
        if (opcode >= IFNULL) {
          stack.push(new Node.Null(), null, at);
        }
        List<Operand> pair = stack.pop(2);
        Node same = new Node.Same(pair.get(0).value(), pair.get(1).value(), at);
        stack.push(
            opcode == IF_ACMPEQ || opcode == IFNULL ? same : new Node.Invert(same), BOOLEAN, at);
      }
      case LOOKUPSWITCH, RETURN -> {}
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN ->
          stack.emit(new Node.Return(stack.pop().as(scope.result), at));
      case ATHROW -> stack.emit(new Node.Raise(stack.pop().value(), at));
      case NEW -> stack.push(new Node.Null(), type(each), at).unmade = true;
      case NEWARRAY ->
          array(
              new ArrayType(Linkage.primitive(NEW_ARRAYS.charAt(each.number() - T_BOOLEAN))),
              1,
              at);
      case ANEWARRAY -> array(Linkage.arrayOf(type(each)), 1, at);
      case MULTIANEWARRAY -> array((ArrayType) type(each), each.number(), at);
      case ARRAYLENGTH -> stack.push(new Node.Length(stack.pop().value(), at), INT, at);
      case CHECKCAST -> cast(type(each), at);
      case INSTANCEOF ->
          stack.push(new Node.InstanceOf(stack.pop().value(), type(each), at), BOOLEAN, at);
      case MONITORENTER -> {
        stack.pop();
        stack.emit(scope.refuse("a lock", "Use Atomics or a barrier."));
      }
      case MONITOREXIT -> stack.pop();
      default -> throw new Untranslatable("the instruction " + opcode);
    }
  }

  private Type type(Instruction each) {
    return scope.linkage.type(((Symbol.Descriptor) each.constant()).text());
  }

  private void constant(Object constant, Position at) {
    if (constant instanceof String text) {
      stack.push(new Node.Text(text), ClassType.STRING, at);
    } else if (constant instanceof Number) {
      Constant value = Constant.of(constant);
      stack.push(new Node.Literal(value), value.type(), at);
    } else if (constant instanceof Symbol.Descriptor type && !type.text().startsWith("(")) {
      stack.push(new Node.ClassLiteral(Linkage.name(type.text())), ClassType.OBJECT, at);
    } else {
      stack.push(
          scope.refuse(
              "a constant that the JVM computes", "Compute it on the host, and pass it in."),
          constant instanceof Symbol.Dynamic made
              ? scope.linkage.type(made.descriptor())
              : ClassType.OBJECT,
          at);
    }
  }

  /** A lambda is cast only to further interfaces that it has, such as {@code Serializable}. */
  private void cast(Type type, Position at) {
    Node value = stack.peek(0).node;
    if (!((value instanceof Node.Sequence captures ? captures.value() : value)
        instanceof Node.Lambda)) {
      stack.push(new Node.Downcast(type, stack.pop().value(), at), type, at);
    }
  }

  private void drop(int count) {
    stack.settle(count);
    for (Operand dropped : stack.pop(count)) {
      if (!dropped.isStable() && dropped.variable == null) {
        stack.emit(dropped.as(dropped.type));
      }
    }
  }

  private void array(ArrayType type, int dimensions, Position at) {
    List<Node> lengths = stack.pop(dimensions).stream().map(Operand::value).toList();
    Operand array = stack.push(new Node.NewArray(type, lengths, at), type, at);
    array.elements = dimensions == 1 ? new ArrayList<>() : null;
  }
}
