package dev.kiln.compiler.ir;

import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.type.Type;
import java.util.List;

/** Whether an expression's operands have the types that it takes. */
final class TypeRules implements Expr.Visitor<Boolean> {
  @Override
  public Boolean visit(Expr.Literal literal) {
    return true;
  }

  @Override
  public Boolean visit(Expr.Get get) {
    return get.type().isValue();
  }

  @Override
  public Boolean visit(Expr.Host host) {
    return host.type() instanceof Primitive || host.type().isHandle();
  }

  @Override
  public Boolean visit(Expr.Id id) {
    return id.dimension() >= 0 && id.dimension() < 3;
  }

  @Override
  public Boolean visit(Expr.Negate negate) {
    return negate.type() instanceof Primitive type && type.isFloating();
  }

  @Override
  public Boolean visit(Expr.Invert invert) {
    return invert.type() instanceof Primitive type && !type.isFloating();
  }

  @Override
  public Boolean visit(Expr.Binary binary) {
    Operator operator = binary.operator();
    Type left = binary.left().type();
    return binary.right().type().equals(operator.isShift() ? Primitive.INT : left)
        && binary
            .type()
            .equals(operator.isComparison() || operator.isLazy() ? Primitive.BOOLEAN : left)
        && (left instanceof RecordType record ? record.isVector() : left instanceof Primitive);
  }

  @Override
  public Boolean visit(Expr.Convert convert) {
    return convert.operand().type() instanceof Primitive;
  }

  @Override
  public Boolean visit(Expr.Select select) {
    return are(select.operands(), List.of(Primitive.BOOLEAN, select.type(), select.type()));
  }

  @Override
  public Boolean visit(Expr.Load load) {
    Type element = load.memory().element().stored();
    return load.index().type() == Primitive.INT
        && (load.type().equals(element)
            || (load.type() instanceof RecordType vector
                && vector.isVector()
                && vector.lane() == element));
  }

  @Override
  public Boolean visit(Expr.Row row) {
    return row.pair().type() == Primitive.INT && row.memory().isBuffer();
  }

  @Override
  public Boolean visit(Expr.Component component) {
    return component.record().type() instanceof RecordType record
        && component.position() < record.components().size();
  }

  @Override
  public Boolean visit(Expr.Construct construct) {
    return are(
        construct.operands(),
        construct.type().components().stream().map(c -> c.type().stored()).toList());
  }

  @Override
  public Boolean visit(Expr.Intrinsic intrinsic) {
    return are(intrinsic.operands(), intrinsic.builtin().parameters());
  }

  @Override
  public Boolean visit(Expr.Call call) {
    return are(call.operands(), call.helper().parameters().stream().map(Variable::type).toList());
  }

  @Override
  public Boolean visit(Expr.Checked checked) {
    Type limit = checked.limit().type();
    return !checked.limit().canFault()
        && switch (checked.kind()) {
          case INDEX -> checked.type() == Primitive.INT && limit == Primitive.INT;
          case DIVISOR -> checked.type().equals(limit);
          case HOLDS -> limit == Primitive.BOOLEAN;
        };
  }

  private static boolean are(List<Expr> values, List<Type> types) {
    return values.stream().map(Expr::type).toList().equals(types);
  }
}
