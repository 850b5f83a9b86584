package dev.kiln.processor.pass;

import dev.kiln.compiler.ir.Bits;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.List;

/** Writes variables and arrays to a stack of ints, from its top on, and reads them back. */
public final class StackFrame {
  private final Memory stack;
  private final Variable top;
  private final List<Stmt> pushes = new ArrayList<>();
  private final List<Stmt> pops = new ArrayList<>();
  private int words;

  public StackFrame(Memory stack, Variable top) {
    this.stack = stack;
    this.top = top;
  }

  public int words() {
    return words;
  }

  public List<Stmt> pushes() {
    return pushes;
  }

  public List<Stmt> pops() {
    return pops;
  }

  public void add(Variable variable) {
    List<Stmt> stores = new ArrayList<>();
    pops.add(new Stmt.Assign(variable, save(variable.get(), at(top.get(), words), stores)));
    pushes.addAll(stores);
    words += stores.size();
  }

  /** False if its length is not a constant. */
  public boolean add(Memory memory) {
    if (!(memory.length() instanceof Expr.Literal length)) {
      return false;
    }
    List<Stmt> one = new ArrayList<>();
    Expr unused = save(Build.load(memory, Build.ZERO), Build.ZERO, one);
    for (boolean saving : List.of(true, false)) {
      var index = new Variable("at", Primitive.INT, true);
      List<Stmt> stores = new ArrayList<>();
      Expr start =
          Build.offset(
              at(top.get(), words),
              Build.plain(Operator.MULTIPLY, index.get(), Build.integer(one.size())));
      Stmt restore =
          Build.store(memory, index.get(), save(Build.load(memory, index.get()), start, stores));
      (saving ? pushes : pops)
          .addAll(
              Build.count(
                  index, Build.ZERO, length, Build.ONE, 0, saving ? stores : List.of(restore)));
    }
    words += one.size() * (int) length.value().bits();
    return true;
  }

  /** Adds the stores of a value after others from that start, and gives what reads it back. */
  private Expr save(Expr value, Expr start, List<Stmt> stores) {
    if (value.type() instanceof RecordType record) {
      List<Expr> parts = new ArrayList<>();
      for (int i = 0; i < record.components().size(); i++) {
        parts.add(save(Build.component(value, i), start, stores));
      }
      return new Expr.Construct(record, parts);
    }
    var type = (Primitive) value.type();
    return switch (type) {
      case BOOLEAN, FLOAT, DOUBLE -> Bits.as(type, save(Bits.of(value), start, stores));
      case LONG -> {
        Expr half = Build.integer(Integer.SIZE);
        Expr low = save(Build.convert(Primitive.INT, value), start, stores);
        Expr high =
            save(
                Build.convert(Primitive.INT, Build.binary(Operator.SHIFT_RIGHT, value, half)),
                start,
                stores);
        yield Build.binary(
            Operator.OR,
            Build.binary(Operator.SHIFT_LEFT, Build.convert(type, high), half),
            Build.binary(
                Operator.AND,
                Build.convert(type, low),
                new Expr.Literal(Constant.of(0xffffffffL))));
      }
      case BYTE, SHORT, CHAR, INT -> {
        Expr index = at(start, stores.size());
        stores.add(Build.store(stack, index, Build.convert(Primitive.INT, value)));
        yield Build.convert(type, Build.load(stack, index));
      }
    };
  }

  private static Expr at(Expr start, int offset) {
    return Build.offset(start, Build.integer(offset));
  }
}
