package dev.kiln.compiler.adapt;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.plan.Entry;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Turns each double into the long that has its bits, and each operation on one into a call. Sizes
 * and alignments stay, so the host sees no difference.
 */
final class SoftDoubles extends Rewriter {
  private static final String SOFT = "SoftDouble";

  private final Map<Variable, Variable> variables = new HashMap<>();

  SoftDoubles(Routines routines) {
    super(routines);
  }

  private static Type retype(Type type) {
    if (!(type instanceof RecordType record) || !type.contains(Primitive.DOUBLE)) {
      return type == Primitive.DOUBLE ? Primitive.LONG : type;
    }
    return record.isVector()
        ? RecordType.vector(Primitive.LONG, record.components().size())
        : new RecordType(
            record.javaName(),
            record.components().stream()
                .map(c -> new RecordType.Component(c.name(), retype(c.type())))
                .toList());
  }

  private static Memory retype(Memory m) {
    return new Memory(m.number(), m.name(), retype(m.element()), m.space(), m.input(), m.shape());
  }

  private Variable retype(Variable variable) {
    return !variable.type().contains(Primitive.DOUBLE)
        ? variable
        : variables.computeIfAbsent(
            variable, v -> new Variable(v.name(), retype(v.type()), v.mutable()));
  }

  Entry.Argument retype(Entry.Argument argument) {
    if (argument instanceof Entry.Scalar scalar) {
      return new Entry.Scalar(visit(scalar.value()));
    } else if (argument instanceof Entry.Pointer pointer) {
      return new Entry.Pointer(retype(pointer.memory()));
    } else if (argument instanceof Entry.Start start) {
      return new Entry.Start(retype(start.memory()));
    }
    return argument instanceof Entry.Rows rows ? new Entry.Rows(retype(rows.memory())) : argument;
  }

  /** The verifier finds any statement that names a double and is missing here. */
  private Stmt retype(Stmt statement) {
    if (statement instanceof Stmt.Declare declare) {
      return new Stmt.Declare(retype(declare.variable()), declare.value());
    } else if (statement instanceof Stmt.Assign assign) {
      return new Stmt.Assign(retype(assign.variable()), assign.value());
    } else if (statement instanceof Stmt.Store s) {
      return new Stmt.Store(retype(s.memory()), s.value(), s.index(), s.alignment(), s.origin());
    } else if (statement instanceof Stmt.Atomic a) {
      Variable result = a.result() == null ? null : retype(a.result());
      return new Stmt.Atomic(
          result, a.operation(), retype(a.memory()), a.path(), a.operands(), a.index(), a.origin());
    }
    return statement;
  }

  @Override
  List<Stmt> apply(List<Stmt> body) {
    return Walk.rewrite(super.apply(body), statement -> List.of(retype(statement)));
  }

  @Override
  Helper apply(Helper helper) {
    return new Helper(
        helper.parameters().stream().map(this::retype).toList(),
        retype(helper.result()),
        apply(helper.body()),
        helper.at());
  }

  @Override
  public Expr visit(Expr.Literal literal) {
    return literal.type() == Primitive.DOUBLE
        ? new Expr.Literal(Constant.of(literal.value().bits()))
        : literal;
  }

  @Override
  public Expr visit(Expr.Get get) {
    return retype(get.variable()).get();
  }

  @Override
  public Expr.Host visit(Expr.Host host) {
    return new Expr.Host(host.kind(), host.number(), host.path(), retype(host.type()), host.name());
  }

  @Override
  public Expr visit(Expr.Load load) {
    return new Expr.Load(
        retype(load.memory()),
        apply(load.index()),
        retype(load.type()),
        load.alignment(),
        load.origin());
  }

  @Override
  public Expr visit(Expr.Row row) {
    return new Expr.Row(retype(row.memory()), row.depth(), apply(row.pair()), row.length());
  }

  @Override
  public Expr visit(Expr.Construct made) {
    return new Expr.Construct((RecordType) retype(made.type()), made.map(this::apply).operands());
  }

  @Override
  public Expr visit(Expr.Negate negate) {
    return negate.type() == Primitive.DOUBLE
        ? routines.call(SOFT, "negate", apply(negate.operand()))
        : negate.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Binary binary) {
    if (!binary.left().type().contains(Primitive.DOUBLE)) {
      return binary.map(this::apply);
    } else if (binary.type() instanceof RecordType) {
      return byLanes(binary);
    }
    Expr a = apply(binary.left());
    Expr b = apply(binary.right());
    return binary.operator().isComparison()
        ? compare(SOFT, binary.operator(), a, b)
        : routines.call(SOFT, binary.operator().name().toLowerCase(Locale.ROOT), a, b);
  }

  @Override
  public Expr visit(Expr.Convert convert) {
    Expr operand = apply(convert.operand());
    if (convert.operand().type() == Primitive.DOUBLE) {
      String name =
          switch (convert.type()) {
            case FLOAT -> "toFloat";
            case LONG -> "toLong";
            default -> "toInt";
          };
      return Build.convert(convert.type(), routines.call(SOFT, name, operand));
    } else if (convert.type() == Primitive.DOUBLE) {
      return operand.type() == Primitive.FLOAT
          ? routines.call(SOFT, "fromFloat", operand)
          : routines.call(SOFT, "fromLong", Build.convert(Primitive.LONG, operand));
    }
    return new Expr.Convert(convert.type(), operand);
  }

  @Override
  public Expr visit(Expr.Intrinsic call) {
    Builtin builtin = call.builtin();
    if (builtin.name().equals("doubleToRawLongBits") || builtin.name().equals("longBitsToDouble")) {
      return apply(call.operands().get(0));
    } else if (!builtin.parameters().contains(Primitive.DOUBLE)) {
      return call.map(this::apply);
    }
    List<Type> bits = builtin.parameters().stream().map(SoftDoubles::retype).toList();
    Helper routine =
        routine(builtin, "DoubleBuiltins")
            .or(() -> routine(builtin, "FloatBuiltins"))
            .or(() -> routines.find(SOFT, builtin.name(), bits))
            .orElseThrow(() -> new IllegalStateException("No routine for " + builtin));
    return apply(new Expr.Call(routine, call.operands()));
  }
}
