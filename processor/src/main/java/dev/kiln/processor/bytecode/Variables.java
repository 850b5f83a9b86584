package dev.kiln.processor.bytecode;

import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.ISTORE;

import dev.kiln.compiler.classfile.Code;
import dev.kiln.compiler.type.Primitive;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Splits the slots of a method into variables. Two stores belong to one only if some load can see
 * both, so most variables are assigned once.
 */
final class Variables {
  private final Code code;
  private final Block entry;

  /** A forest over stores and {@link Entering} values, with a tree for each variable. */
  private final Map<Object, Object> parents = new HashMap<>();

  private final Map<Object, Variable> variables = new HashMap<>();
  private final Set<Entering> live = new HashSet<>();
  private final Deque<Entering> untraced = new ArrayDeque<>();
  private int count;

  /** What a slot holds at the start of a block. */
  private record Entering(Block block, int slot) {}

  /** Gives each load and store of these sorted blocks its variable. */
  Variables(Code code, List<Block> blocks) {
    this.code = code;
    entry = blocks.get(0);
    Map<Op.Plain, Object> sources = new HashMap<>();
    for (Block block : blocks) {
      Map<Integer, Object> stored = new HashMap<>();
      for (Op.Plain op : steps(block)) {
        int slot = op.instruction.number();
        if (op.instruction.loads()) {
          sources.put(op, stored.computeIfAbsent(slot, unused -> entering(block, slot)));
        }
        if (op.instruction.stores()) {
          stored.put(slot, op);
        }
      }
    }
    while (!untraced.isEmpty()) {
      trace(untraced.remove());
    }
    for (Block block : blocks) {
      for (Op.Plain op : steps(block)) {
        Object source = sources.get(op);
        if (source != null) {
          op.read = named(source, op.instruction.number(), op.index);
        }
        if (op.instruction.stores()) {
          op.written = named(op, op.instruction.number(), op.index + 1);
          op.written.stores++;
        }
      }
    }
  }

  Variable parameter(int slot) {
    Variable parameter = named(new Entering(entry, slot), slot, -1);
    parameter.stores++;
    return parameter;
  }

  Variable fresh(String name) {
    return new Variable(count++, name);
  }

  private static List<Op.Plain> steps(Block block) {
    return block.code.stream().map(Op.Plain.class::cast).toList();
  }

  private Entering entering(Block block, int slot) {
    var value = new Entering(block, slot);
    if (live.add(value)) {
      untraced.add(value);
    }
    return value;
  }

  private void trace(Entering value) {
    for (Block before : value.block().predecessors) {
      List<Object> sources = new ArrayList<>();
      for (Op op : before.code) {
        if (op instanceof Op.Plain plain
            && plain.instruction.stores()
            && plain.instruction.number() == value.slot()) {
          sources.add(op);
        }
      }
      // An exception can leave a block before or after any of its stores.
      if (sources.isEmpty() || value.block().isHandler) {
        sources.add(0, entering(before, value.slot()));
      }
      for (Object source :
          sources.subList(value.block().isHandler ? 0 : sources.size() - 1, sources.size())) {
        Object root = root(source);
        if (!root.equals(root(value))) {
          parents.put(root, root(value));
        }
      }
    }
  }

  private Object root(Object member) {
    Object root = member;
    for (Object parent; (parent = parents.get(root)) != null; ) {
      Object above = parents.get(parent);
      if (above != null) {
        parents.put(root, above);
      }
      root = parent;
    }
    return root;
  }

  /** The variable of a value, which takes the name that its slot has at an instruction. */
  private Variable named(Object value, int slot, int index) {
    Variable variable = variables.computeIfAbsent(root(value), unused -> fresh("v" + slot));
    for (Code.Local local : code.locals()) {
      // JaCoCo starts the range of a parameter after its own instructions.
      if (local.slot() == slot && index < local.to() && local.from() <= (index < 0 ? 3 : index)) {
        variable.name = local.name();
        int opcode = value instanceof Op.Plain store ? store.instruction.opcode() : 0;
        if (opcode == ISTORE || opcode == IINC) {
          variable.type = local.isBoolean() ? Primitive.BOOLEAN : Primitive.INT;
        }
        break;
      }
    }
    return variable;
  }
}
