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
import java.util.Optional;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/**
 * Writes expressions. A primitive goes on the stack, and a record into slots, which a visit
 * returns.
 */
final class Values implements Expr.Visitor<Optional<List<Code.Slot>>> {
  private static final Optional<List<Code.Slot>> ON_STACK = Optional.empty();

  final Code code;
  final FaultStubs faults;
  final Elements elements;
  private final Operators operators;
  private final Helpers helpers;

  Values(Code code, Helpers helpers) {
    this.code = code;
    this.helpers = helpers;
    faults = new FaultStubs(code);
    elements = new Elements(this, helpers.fields);
    operators = new Operators(this);
  }

  /** Evaluates a primitive. */
  void push(Expr value) {
    value.accept(this).ifPresent(slots -> code.load(slots.get(0)));
  }

  /** Evaluates anything. The slots may be those of variables, so they are only to be read. */
  List<Code.Slot> leaves(Expr value) {
    return value.accept(this).orElseGet(() -> List.of(code.hold(Leaves.descriptor(type(value)))));
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Literal literal) {
    code.constant(literal.value());
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Get get) {
    return Optional.of(code.find(get.variable()));
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Host host) {
    return Optional.of(code.find(host));
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Id id) {
    return Optional.of(code.find(id));
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Negate negate) {
    push(negate.operand());
    code.op(type(negate), Opcodes.INEG);
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Invert invert) {
    push(invert.operand());
    code.constant(new Constant(type(invert), type(invert) == Primitive.BOOLEAN ? 1 : -1));
    code.op(type(invert), Opcodes.IXOR);
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Binary binary) {
    if (binary.type() instanceof RecordType) {
      return Optional.of(operators.lanewise(binary));
    }
    operators.push(binary);
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Convert convert) {
    push(convert.operand());
    code.convert(type(convert.operand()), convert.type());
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Select select) {
    if (select.type() instanceof RecordType) {
      List<Code.Slot> result = code.slots(select.type());
      choose(
          select.test(),
          () -> assign(result, select.then()),
          () -> assign(result, select.otherwise()));
      return Optional.of(result);
    }
    choose(select.test(), () -> push(select.then()), () -> push(select.otherwise()));
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Load load) {
    if (load.type() instanceof RecordType) {
      return Optional.of(elements.leaves(load));
    }
    elements.push(load);
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Row row) {
    elements.push(row);
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Component component) {
    int from = Leaves.before((RecordType) component.record().type(), component.position());
    int to = from + Leaves.of(component.type()).size();
    return Optional.of(leaves(component.record()).subList(from, to));
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Construct construct) {
    List<Code.Slot> all = new ArrayList<>();
    construct.operands().forEach(operand -> all.addAll(leaves(operand)));
    return Optional.of(all);
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Intrinsic call) {
    intrinsic(call.builtin(), call.operands());
    return ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Call call) {
    invoke(call);
    return call.type() instanceof RecordType
        ? Optional.of(helpers.collect(code, call.helper()))
        : ON_STACK;
  }

  @Override
  public Optional<List<Code.Slot>> visit(Expr.Checked checked) {
    if (checked.type() instanceof RecordType) {
      jump(checked.limit(), false, faults.at(checked.site()));
      return Optional.of(leaves(checked.value()));
    }
    checked(checked);
    return ON_STACK;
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
    if (builtin.isFaultTest()) {
      throw new Unsupported("it catches what " + builtin.method() + " throws");
    }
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
