package dev.kiln.compiler.adapt;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.diagnostic.Position;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.RecordType;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A pass over expressions that also enters the helpers that they call, each once. */
abstract class Rewriter implements Expr.Visitor<Expr> {
  final Routines routines;
  private final Map<Helper, Helper> helpers = new HashMap<>();
  private final Map<List<Object>, Helper> lanewise = new HashMap<>();

  Rewriter(Routines routines) {
    this.routines = routines;
  }

  Expr apply(Expr expression) {
    return expression.accept(this);
  }

  List<Stmt> apply(List<Stmt> body) {
    return Walk.mapExpressions(body, this::apply);
  }

  Helper apply(Helper helper) {
    return new Helper(helper.parameters(), helper.result(), apply(helper.body()), helper.at());
  }

  @Override
  public Expr visit(Expr.Call call) {
    Helper helper = helpers.get(call.helper());
    if (helper == null) {
      helper = Routines.isNative(call.helper()) ? call.helper() : apply(call.helper());
      helpers.put(call.helper(), helper);
    }
    return new Expr.Call(helper, call.operands().stream().map(this::apply).toList());
  }

  /** The routine that computes a built-in exactly, or else the one of its name in a class. */
  Optional<Helper> routine(Builtin builtin, String owner) {
    String name = builtin.name();
    String own =
        builtin.isStrict()
            ? "strict" + Character.toUpperCase(name.charAt(0)) + name.substring(1)
            : name;
    return Builtins.routine(builtin, false)
        .flatMap(exact -> routines.find(exact.owner(), exact.name(), builtin.parameters()))
        .or(() -> routines.find(owner, own, builtin.parameters()));
  }

  /** An operator on vectors, as a call of a helper that applies it to each lane. */
  Expr byLanes(Expr.Binary whole) {
    Helper helper =
        lanewise.computeIfAbsent(
            List.of(whole.operator(), whole.type()),
            unused -> {
              RecordType type = (RecordType) whole.type();
              var a = new Variable("a", type, false);
              var b = new Variable("b", type, false);
              List<Expr> lanes =
                  IntStream.range(0, type.components().size())
                      .mapToObj(
                          i ->
                              Build.binary(
                                  whole.operator(),
                                  Build.component(a.get(), i),
                                  Build.component(b.get(), i)))
                      .toList();
              String name = whole.operator().name().toLowerCase(Locale.ROOT);
              return new Helper(
                  List.of(a, b),
                  type,
                  List.of(new Stmt.Return(new Expr.Construct(type, lanes))),
                  new Position(type.javaName(), name, "Vector.template", 1, 0));
            });
    return apply(new Expr.Call(helper, whole.operands()));
  }

  /** A comparison by the three that a class of routines has. The operands are rewritten. */
  Expr compare(String owner, Operator operator, Expr a, Expr b) {
    return switch (operator) {
      case LESS -> routines.call(owner, "less", a, b);
      case LESS_EQUAL -> routines.call(owner, "lessEqual", a, b);
      case GREATER -> routines.call(owner, "less", b, a);
      case GREATER_EQUAL -> routines.call(owner, "lessEqual", b, a);
      case EQUAL -> routines.call(owner, "equal", a, b);
      default -> Build.invert(routines.call(owner, "equal", a, b));
    };
  }

  @Override
  public Expr visit(Expr.Id id) {
    return id.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Invert invert) {
    return invert.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Select select) {
    return select.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Component component) {
    return component.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Checked checked) {
    return checked.map(this::apply);
  }
}
