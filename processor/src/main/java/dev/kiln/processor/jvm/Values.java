package dev.kiln.processor.jvm;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Leaves;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/** Writes expressions. A primitive goes on the stack, and a record into slots. */
final class Values {
  final Code code;
  final Faults faults;
  final Elements elements;
  private final Operators operators;
  private final Helpers helpers;

  Values(Code code, Helpers helpers) {
    this.code = code;
    this.helpers = helpers;
    faults = new Faults(code);
    elements = new Elements(this, helpers.fields);
    operators = new Operators(this);
  }

  /** Evaluates a primitive. */
  void push(Expr value) {
    if (value instanceof Expr.Literal literal) {
      code.constant(literal.value());
    } else if (value.isAtom() || value instanceof Expr.Component) {
      code.load(leaves(value).get(0));
    } else if (value instanceof Expr.Binary binary) {
      operators.push(binary);
    } else if (value instanceof Expr.Negate negate) {
      push(negate.operand());
      code.op(type(value), Opcodes.INEG);
    } else if (value instanceof Expr.Invert invert) {
      push(invert.operand());
      code.constant(new Constant(type(value), type(value) == Primitive.BOOLEAN ? 1 : -1));
      code.op(type(value), Opcodes.IXOR);
    } else if (value instanceof Expr.Convert convert) {
      push(convert.operand());
      code.convert(type(convert.operand()), convert.type());
    } else if (value instanceof Expr.Select select) {
      choose(select.test(), () -> push(select.then()), () -> push(select.otherwise()));
    } else if (value instanceof Expr.Load load) {
      elements.push(load);
    } else if (value instanceof Expr.Intrinsic call) {
      intrinsic(call.builtin(), call.operands());
    } else if (value instanceof Expr.Call call) {
      invoke(call);
    } else if (value instanceof Expr.Checked checked) {
      checked(checked);
    } else {
      elements.push((Expr.Row) value);
    }
  }

  /** Evaluates anything. The slots may be those of variables, so they are only to be read. */
  List<Code.Slot> leaves(Expr value) {
    if (value.isAtom() && !(value instanceof Expr.Literal)) {
      return code.find(value instanceof Expr.Get get ? get.variable() : value);
    } else if (value instanceof Expr.Component component) {
      int from = Leaves.before((RecordType) component.record().type(), component.position());
      return leaves(component.record()).subList(from, from + Leaves.of(value.type()).size());
    } else if (!(value.type() instanceof RecordType)) {
      push(value);
      return List.of(code.hold(Leaves.descriptor(type(value))));
    } else if (value instanceof Expr.Construct) {
      List<Code.Slot> all = new ArrayList<>();
      value.operands().forEach(operand -> all.addAll(leaves(operand)));
      return all;
    } else if (value instanceof Expr.Select select) {
      List<Code.Slot> result = code.slots(value.type());
      choose(
          select.test(),
          () -> assign(result, select.then()),
          () -> assign(result, select.otherwise()));
      return result;
    } else if (value instanceof Expr.Checked checked) {
      jump(checked.limit(), false, faults.at(checked.site()));
      return leaves(checked.value());
    } else if (value instanceof Expr.Call call) {
      invoke(call);
      return helpers.collect(code, call.helper());
    }
    return value instanceof Expr.Load load
        ? elements.leaves(load)
        : operators.lanewise((Expr.Binary) value);
  }

  void assign(List<Code.Slot> target, Expr value) {
    code.scoped(
        () -> {
          if (value.type() instanceof RecordType) {
            code.copy(leaves(value), target);
          } else {
            push(value);
            code.store(target.get(0));
          }
        });
  }

  /** Jumps if a test has the given outcome. */
  void jump(Expr test, boolean outcome, Label target) {
    operators.jump(test, outcome, target);
  }

  void choose(Expr test, Runnable then, Runnable otherwise) {
    var other = new Label();
    var end = new Label();
    jump(test, false, other);
    then.run();
    code.jump(Opcodes.GOTO, end);
    code.place(other);
    otherwise.run();
    code.place(end);
  }

  static Primitive type(Expr value) {
    return (Primitive) value.type().stored();
  }

  private void checked(Expr.Checked checked) {
    switch (checked.kind()) {
      case INDEX -> {
        push(checked.value());
        push(checked.limit());
        faults.noteIndex();
        faults.checkIndex(checked.site(), checked.width());
      }
      case DIVISOR -> {
        push(checked.value());
        if (type(checked) == Primitive.LONG) {
          List.of(Opcodes.DUP2, Opcodes.LCONST_0, Opcodes.LCMP).forEach(code::op);
        } else {
          code.op(Opcodes.DUP);
        }
        code.jump(Opcodes.IFEQ, faults.at(checked.site()));
      }
      case HOLDS -> {
        if (checked.value() instanceof Expr.Intrinsic call && call.builtin().canThrow()) {
          // The limit exists only as OpenCL C. Here the method itself throws.
          faults.catching(checked.site(), () -> push(call));
        } else {
          jump(checked.limit(), false, faults.at(checked.site()));
          push(checked.value());
        }
      }
    }
  }

  private void intrinsic(Builtin builtin, List<Expr> operands) {
    var descriptor = new StringBuilder("(");
    for (int i = 0; i < operands.size(); i++) {
      Primitive type =
          builtin.narrowed() ? Primitive.DOUBLE : (Primitive) builtin.parameters().get(i);
      push(Build.convert(type, operands.get(i)));
      descriptor.append(Leaves.descriptor(type));
    }
    Primitive result = builtin.narrowed() ? Primitive.DOUBLE : (Primitive) builtin.result();
    code.callStatic(
        SplitClass.internalName(builtin.owner()),
        builtin.name(),
        descriptor + ")" + Leaves.descriptor(result));
    code.convert(result, (Primitive) builtin.result());
  }

  private void invoke(Expr.Call call) {
    code.self();
    for (Expr operand : call.operands()) {
      if (operand.type() instanceof RecordType) {
        leaves(operand).forEach(code::load);
      } else {
        push(operand);
      }
    }
    helpers.call(code, call.helper());
  }
}
