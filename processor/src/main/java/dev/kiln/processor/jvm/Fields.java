package dev.kiln.processor.jvm;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** What an instance keeps between regions: inputs, memory, and variables that cross a barrier. */
final class Fields {
  /** A field. */
  record Field(String name, String descriptor) {
    String element() {
      return descriptor.substring(1);
    }
  }

  private static final Field ITEMS = new Field("items", "I");

  private final ClassWriter owner;
  private final List<Input> inputs;
  private final Map<Object, List<Field>> fields = new LinkedHashMap<>();
  private final Set<Variable> crossing = new HashSet<>();

  /** Variables and private memories of which each item has its own, in an array. */
  private final Set<Object> perItem = new HashSet<>();

  private int count;

  Fields(ClassWriter owner, Splitter split, List<Input> inputs) {
    this.inputs = inputs;
    this.owner = owner;
    Set<Memory> seen = new HashSet<>();
    for (Region region : split.regions()) {
      Set<Variable> declared = region.declared();
      region.used().stream().filter(used -> !declared.contains(used)).forEach(crossing::add);
      for (Memory memory : region.memories()) {
        if (!seen.add(memory) && memory.space() == Memory.Space.PRIVATE) {
          perItem.add(memory);
        }
      }
    }
    crossing.stream().filter(variable -> split.varies(variable.get())).forEach(perItem::add);
  }

  boolean crosses(Variable variable) {
    return crossing.contains(variable);
  }

  boolean isPerItem(Object variableOrMemory) {
    return perItem.contains(variableOrMemory);
  }

  List<Field> of(Variable variable) {
    return declare(variable, variable.type(), isPerItem(variable) ? "[" : "");
  }

  /** Whether it is an array of arrays from the host, which stays in its rows. */
  boolean hasRows(Memory memory) {
    return memory.isBuffer() && ((ArrayType) inputs.get(memory.input()).type()).dimensions() > 1;
  }

  /** For a memory with rows: its leaves, its table of rows and its shift. */
  List<Field> of(Memory memory) {
    if (memory.isBuffer() && !(memory.element() instanceof Primitive)) {
      throw new Unsupported(memory.name() + " is an array of records or of enums");
    }
    if (hasRows(memory)) {
      String leaves = "[[" + Leaves.descriptor((Primitive) memory.element());
      return fields.computeIfAbsent(
          memory, unused -> Stream.of(leaves, "[I", "I").map(this::declare).toList());
    }
    for (Expr length : memory.shape()) {
      hosts(length).forEach(this::of);
    }
    return declare(memory, memory.element(), isPerItem(memory) ? "[[" : "[");
  }

  Field of(Expr.Host host) {
    return declare(host, host.type(), "").get(0);
  }

  /** Where a helper leaves a record, since a method can return only one value. */
  List<Field> result(Helper helper) {
    return declare(helper, helper.result(), "");
  }

  /** Writes the method that reads the inputs and allocates the arrays. */
  void writeBind(Code code, Values values) {
    for (Object thing : fields.keySet()) {
      if (thing instanceof Expr.Host host) {
        read(code, host);
        Code.Slot slot = code.hold(of(host).descriptor());
        code.name(host, List.of(slot));
        code.put(of(host), () -> code.load(slot));
      }
    }
    fields.forEach(
        (thing, leaves) -> {
          for (Field field : leaves) {
            if (thing instanceof Memory memory) {
              code.put(field, () -> provide(code, values, memory, field));
            } else if (isPerItem(thing)) {
              code.put(
                  field,
                  () -> {
                    code.get(ITEMS);
                    code.out.visitMultiANewArrayInsn(field.descriptor(), 1);
                  });
            }
          }
        });
    code.op(Opcodes.RETURN);
  }

  private List<Field> declare(Object thing, Type type, String dimensions) {
    return fields.computeIfAbsent(
        thing,
        unused ->
            Leaves.of(type).stream()
                .map(leaf -> declare(dimensions + Leaves.descriptor(leaf)))
                .toList());
  }

  private Field declare(String descriptor) {
    var field = new Field("f" + count++, descriptor);
    owner.visitField(Opcodes.ACC_PRIVATE, field.name(), descriptor, null, null);
    return field;
  }

  private static void read(Code code, Expr.Host host) {
    code.self();
    code.integer(host.number());
    if (host.kind() == Expr.Host.Kind.LENGTH) {
      code.call("length", "(I)I");
      return;
    }
    code.integer(host.path().size());
    code.out.visitIntInsn(Opcodes.NEWARRAY, Opcodes.T_INT);
    for (int i = 0; i < host.path().size(); i++) {
      code.op(Opcodes.DUP);
      code.integer(i);
      code.integer(host.path().get(i));
      code.op(Opcodes.IASTORE);
    }
    code.call("bits", "(I[I)J");
    if (host.type() == Primitive.DOUBLE) {
      code.callStatic("java/lang/Double", "longBitsToDouble", "(J)D");
    } else if (host.type() != Primitive.LONG) {
      code.op(Opcodes.L2I);
    }
    if (host.type() == Primitive.FLOAT) {
      code.callStatic("java/lang/Float", "intBitsToFloat", "(I)F");
    }
  }

  private void provide(Code code, Values values, Memory memory, Field field) {
    if (memory.input() >= 0) {
      code.self();
      code.integer(memory.input());
      if (field.descriptor().equals("I")) {
        code.call("shift", "(I)I");
        return;
      } else if (memory.isBuffer()) {
        String method =
            !hasRows(memory) ? "array" : field.descriptor().equals("[I") ? "rows" : "leaves";
        code.call(method, "(I)Ljava/lang/Object;");
        code.out.visitTypeInsn(Opcodes.CHECKCAST, field.descriptor());
        return;
      }
      code.call("length", "(I)I");
    } else {
      if (isPerItem(memory)) {
        code.get(ITEMS);
      }
      values.push(elements(memory));
    }
    code.out.visitMultiANewArrayInsn(field.descriptor(), isPerItem(memory) ? 2 : 1);
  }

  /** A specialised length can be any number. If it is a bad one, the kernel faults on its own. */
  private static Expr elements(Memory memory) {
    Expr product =
        memory.shape().stream().reduce(Build.ONE, (a, b) -> Build.binary(Operator.MULTIPLY, a, b));
    if (product instanceof Expr.Literal) {
      return product;
    }
    Expr positive =
        new Expr.Intrinsic(Builtins.math("max", Primitive.INT, 2), List.of(product, Build.ZERO));
    return new Expr.Intrinsic(
        Builtins.math("min", Primitive.INT, 2),
        List.of(positive, Build.integer(Memory.MOST_PRIVATE_BYTES)));
  }

  private static Stream<Expr.Host> hosts(Expr value) {
    return value instanceof Expr.Host host
        ? Stream.of(host)
        : value.operands().stream().flatMap(Fields::hosts);
  }
}
