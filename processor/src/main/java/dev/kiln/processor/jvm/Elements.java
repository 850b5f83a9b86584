package dev.kiln.processor.jvm;

import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Updates;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Writes loads, stores and atomics. A memory of records is one array for each leaf. */
final class Elements {

  private final Values values;
  private final Fields fields;
  private final Code code;

  Elements(Values values, Fields fields) {
    this.fields = fields;
    this.values = values;
    code = values.code;
  }

  void push(Expr.Load load) {
    access(load.memory(), load.index(), () -> code.op(Values.type(load), Opcodes.IALOAD));
  }

  void push(Expr.Row row) {
    code.load(code.find(row.memory()).get(1));
    Expr twice = Build.binary(Operator.MULTIPLY, row.pair(), Build.integer(2));
    values.push(row.length() ? Build.offset(twice, Build.ONE) : twice);
    code.op(Opcodes.IALOAD);
  }

  List<Code.Slot> leaves(Expr.Load load) {
    Code.Slot index = values.leaves(load.index()).get(0);
    List<Code.Slot> result = code.slots(load.type());
    for (int i = 0; i < result.size(); i++) {
      address(load.memory(), index, i);
      code.op(result.get(i).descriptor(), Opcodes.IALOAD);
      code.store(result.get(i));
    }
    return result;
  }

  void store(Stmt.Store store) {
    List<Code.Slot> leaves = values.leaves(store.value());
    if (!(store.value().type() instanceof RecordType)) {
      access(store.memory(), store.index(), () -> storeLeaf(leaves.get(0)));
      return;
    }
    Code.Slot index = values.leaves(store.index()).get(0);
    for (int i = 0; i < leaves.size(); i++) {
      address(store.memory(), index, i);
      storeLeaf(leaves.get(i));
    }
  }

  void atomic(Stmt.Atomic atomic) {
    Memory memory = atomic.memory();
    List<Expr> operands = atomic.operands().stream().map(this::held).toList();
    Expr index = held(atomic.index());
    Expr old;
    if (memory.space() == Memory.Space.LOCAL && operands.size() == 1) {
      // One thread runs the whole group, so nothing can come between the load and the store.
      old = held(Build.load(memory, index));
      store(
          new Stmt.Store(
              memory, Updates.of(atomic.operation(), old, operands.get(0)), index, false));
    } else {
      String type = Leaves.descriptor((Primitive) memory.element());
      address(memory, values.leaves(index).get(0), 0);
      operands.forEach(values::push);
      code.callStatic(
          SplitClass.internalName("dev.kiln.Atomics"),
          atomic.operation().method(),
          "([" + type + "I" + type.repeat(operands.size()) + ")" + type);
      old = named(memory.element(), List.of(code.hold(type)));
    }
    if (atomic.result() != null) {
      values.assign(code.find(atomic.result()), old);
    }
  }

  private Expr held(Expr value) {
    return named(value.type(), values.leaves(value));
  }

  private Expr named(Type type, List<Code.Slot> slots) {
    var variable = new Variable("held", type, false);
    code.name(variable, slots);
    return variable.get();
  }

  /** A check against the length of the whole array is the one that the JVM makes anyway. */
  private void access(Memory memory, Expr index, Runnable instruction) {
    if (fields.hasRows(memory)) {
      address(memory, values.leaves(index).get(0), 0);
      instruction.run();
      return;
    }
    code.load(code.find(memory).get(0));
    if (index instanceof Expr.Checked checked
        && checked.kind() == Expr.Checked.Kind.INDEX
        && checked.width() == 1
        && isLength(memory, checked.limit())) {
      values.push(checked.value());
      values.push(checked.limit());
      values.faults.noteIndex();
      values.faults.catching(checked.site(), instruction);
    } else {
      values.push(index);
      instruction.run();
    }
  }

  private static boolean isLength(Memory memory, Expr limit) {
    return memory.input() >= 0
        ? limit.equals(Expr.Host.of(Expr.Host.Kind.LENGTH, memory))
        : limit instanceof Expr.Literal && memory.shape().equals(List.of(limit));
  }

  /** Pushes the array and the index of a record's leaf, or of a vector's lane. */
  private void address(Memory memory, Code.Slot index, int leaf) {
    boolean neighbours = memory.element() instanceof Primitive;
    code.load(code.find(memory).get(neighbours ? 0 : leaf));
    code.load(index);
    if (fields.hasRows(memory)) {
      // The high bits of a position choose the row, and the low ones the element.
      Code.Slot shift = code.find(memory).get(2);
      code.load(shift);
      List.of(Opcodes.IUSHR, Opcodes.AALOAD).forEach(code::op);
      code.load(index);
      code.integer(-1);
      code.load(shift);
      List.of(Opcodes.ISHL, Opcodes.ICONST_M1, Opcodes.IXOR, Opcodes.IAND).forEach(code::op);
    }
    if (neighbours && leaf > 0) {
      code.integer(leaf);
      code.op(Opcodes.IADD);
    }
  }

  private void storeLeaf(Code.Slot value) {
    code.load(value);
    code.op(value.descriptor(), Opcodes.IASTORE);
  }
}
