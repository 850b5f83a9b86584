package dev.kiln.compiler.adapt;

import dev.kiln.compiler.builtin.Builtin;
import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Replaces the operations on floats that a device would flush to zero or round wrongly. */
final class ExactFloats extends Rewriter {
  private static final String SOFT = "SoftFloat";

  private final boolean flushes;
  private final boolean approximates;
  private final Map<Builtin, Helper> functions = new HashMap<>();

  ExactFloats(Routines routines, Set<Feature> lacks) {
    super(routines);
    flushes = lacks.contains(Feature.SUBNORMALS);
    approximates = lacks.contains(Feature.DIVISION);
  }

  @Override
  List<Stmt> apply(List<Stmt> body) {
    List<Stmt> result = new ArrayList<>();
    for (Stmt statement : body) {
      Stmt careful = statement.map(this::apply, this::apply);
      var watched = new WatchedLoops(routines, !approximates);
      result.addAll(
          flushes && statement instanceof Stmt.Loop loop && watched.suits(loop)
              ? watched.apply(loop, careful)
              : List.of(careful));
    }
    return result;
  }

  @Override
  public Expr visit(Expr.Binary binary) {
    Operator operator = binary.operator();
    boolean rounds = approximates && operator == Operator.DIVIDE;
    if (!binary.left().type().contains(Primitive.FLOAT) || !(flushes || rounds)) {
      return binary.map(this::apply);
    } else if (binary.type() instanceof RecordType) {
      return byLanes(binary);
    }
    boolean adds = operator == Operator.ADD || operator == Operator.SUBTRACT;
    if ((adds || operator.isComparison()) && (isLarge(binary.left()) || isLarge(binary.right()))) {
      return binary.map(this::apply);
    } else if (adds && (isProduct(binary.left()) || isProduct(binary.right()))) {
      return multiplyAdd(binary);
    }
    Expr a = apply(binary.left());
    Expr b = apply(binary.right());
    return operator.isComparison()
        ? compare(SOFT, operator, a, b)
        : routines.call(SOFT, rounds ? "quotient" : operator.name().toLowerCase(Locale.ROOT), a, b);
  }

  private Expr multiplyAdd(Expr.Binary sum) {
    boolean last = isProduct(sum.right());
    List<Expr> factors = (last ? sum.right() : sum.left()).operands();
    Expr factor = factors.get(0);
    Expr term = last ? sum.left() : sum.right();
    if (sum.operator() == Operator.SUBTRACT) {
      factor = last ? Build.negate(factor) : factor;
      term = last ? term : Build.negate(term);
    }
    return routines.call(SOFT, "multiplyAdd", apply(factor), apply(factors.get(1)), apply(term));
  }

  private static boolean isProduct(Expr value) {
    return value instanceof Expr.Binary binary && binary.operator() == Operator.MULTIPLY;
  }

  /** Beside such a constant, a subnormal counts as zero in any sum or comparison. */
  private static boolean isLarge(Expr value) {
    return value instanceof Expr.Literal literal && Math.abs(literal.value().real()) >= 0x1p-100;
  }

  @Override
  public Expr visit(Expr.Negate negate) {
    return flushes && negate.type() == Primitive.FLOAT
        ? routines.call(SOFT, "negate", apply(negate.operand()))
        : negate.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Convert convert) {
    Expr operand = apply(convert.operand());
    return flushes && convert.type().isFloating() && ((Primitive) operand.type()).isFloating()
        ? routines.call(SOFT, convert.type() == Primitive.DOUBLE ? "widen" : "narrow", operand)
        : new Expr.Convert(convert.type(), operand);
  }

  @Override
  public Expr visit(Expr.Intrinsic call) {
    Builtin builtin = call.builtin();
    Optional<Helper> routine = Optional.empty();
    if (approximates && builtin.narrowed() && builtin.isMath("sqrt")) {
      routine = routines.find(SOFT, "root", builtin.parameters());
    } else if (flushes && builtin.parameters().contains(Primitive.FLOAT)) {
      routine = routine(builtin, SOFT).or(() -> routine(builtin, "FloatBuiltins"));
    }
    if (routine.isEmpty()) {
      return call.map(this::apply);
    } else if (builtin.narrowed() && Builtins.routine(builtin, false).isPresent()) {
      Helper careful = routine.get();
      return new Expr.Call(
          functions.computeIfAbsent(builtin, unused -> guarded(builtin, careful)),
          call.map(this::apply).operands());
    }
    return apply(new Expr.Call(routine.get(), call.operands()));
  }

  /** Between arguments and a result of ordinary size, a function loses nothing that could show. */
  private Helper guarded(Builtin builtin, Helper routine) {
    List<Variable> parameters =
        routine.parameters().stream().map(p -> new Variable(p.name(), p.type(), false)).toList();
    List<Expr> operands = parameters.stream().map(Variable::get).toList();
    var result = new Variable("result", Primitive.FLOAT, false);
    Expr ordinary =
        operands.stream()
            .map(operand -> routines.call(SOFT, "isOrdinary", operand))
            .reduce(
                routines.call(SOFT, "isOrdinary", result.get()),
                (a, b) -> Build.binary(Operator.AND_THEN, a, b));
    return new Helper(
        parameters,
        Primitive.FLOAT,
        List.of(
            new Stmt.Declare(result, new Expr.Intrinsic(builtin, operands)),
            new Stmt.Return(
                Build.select(ordinary, result.get(), apply(new Expr.Call(routine, operands))))),
        routine.at());
  }

  @Override
  public Expr visit(Expr.Literal literal) {
    return literal.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Get get) {
    return get.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Host host) {
    return host.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Load load) {
    return load.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Row row) {
    return row.map(this::apply);
  }

  @Override
  public Expr visit(Expr.Construct made) {
    return made.map(this::apply);
  }
}
