package dev.kiln.processor.lower;

import dev.kiln.compiler.builtin.Instructions;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Helper;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Links;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.ir.Walk;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.RecordType;
import dev.kiln.compiler.zero.WrittenFirst;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.pass.RedundantCopies;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import javax.lang.model.element.ExecutableElement;

/** Lowers the kernels of one class, which share their helper functions. */
public final class Linker {
  final CallableCode program;
  final String unit;
  final Hierarchy hierarchy;
  private final Map<String, String> units = new HashMap<>();
  private final Map<MethodRef, Optional<Pure>> helpers = new HashMap<>();
  private final Map<Helper, Set<Variable>> functions = new HashMap<>();

  /**
   * A lowered kernel.
   *
   * @param kernel empty if it has errors, ours or javac's
   * @param body as far as it could be lowered
   */
  public record Result(Optional<Kernel> kernel, List<Stmt> body, List<Finding> findings) {}

  /**
   * A helper, and what it was made from.
   *
   * @param dereferenced the parameters whose components it reads whichever way it goes
   */
  record Pure(Helper helper, KernelScope scope, Set<Variable> dereferenced) {}

  /** The unit is the top-level class of the kernels. */
  public Linker(CallableCode program, String unit) {
    this.program = program;
    this.unit = unit;
    hierarchy = new Hierarchy(program);
  }

  /** The top-level class of a class. */
  String unitOf(String type) {
    return units.computeIfAbsent(type, program::unitOf);
  }

  public Result lower(KernelForm kernel, Method method) throws IOException {
    // The launch of a hand-written kernel has only its arguments, none of them null.
    var attempts = new EarlierAttempts(!kernel.sources().isEmpty());
    List<Finding> findings = List.of();
    try {
      while (true) {
        var scope = new KernelScope(attempts);
        findings = scope.findings;
        Kernel lowered =
            new KernelLowering(
                    start(
                        method, kernel.isStatic() ? Value.Token.VOID : Value.Token.RECEIVER, scope),
                    kernel)
                .lower();
        if (!scope.learnt && !scope.relearn && !scope.hasErrors()) {
          findBlankLocals(lowered, scope);
        }
        if (!scope.isUnsettled()) {

          if (scope.broken && scope.findings.isEmpty() && !scope.erroneous) {
            throw new IllegalStateException("an expression has no translation and no error");
          }
          return new Result(
              Optional.of(lowered).filter(unused -> scope.findings.isEmpty() && !scope.erroneous),
              lowered.body(),
              scope.findings);
        }
      }
    } catch (Lowering.TooLarge | StackOverflowError e) {
      // A library that leads on without end has mostly done something refused long before.
      if (!findings.isEmpty()) {
        return new Result(Optional.empty(), List.of(), findings);
      } else if (e instanceof StackOverflowError) {
        throw e;
      }
      return new Result(
          Optional.empty(),
          List.of(),
          List.of(
              new Finding(
                  Problem.TOO_LARGE,
                  List.of("With its helpers in line, this kernel is too large"),
                  List.of(method.at()))));
    }
  }

  private static void findBlankLocals(Kernel kernel, KernelScope scope) {
    Predicate<Memory> ofValues =
        memory -> memory.space() == Memory.Space.LOCAL && memory.element() instanceof RecordType;
    if (Walk.read(kernel.body()).stream().anyMatch(ofValues)) {
      for (Memory memory : WrittenFirst.unproved(kernel)) {
        scope.relearn |= ofValues.test(memory) && scope.attempts.blankLocals.add(memory.name());
      }
    }
  }

  /** A kernel without a body, for one that only JTP runs as Java. */
  public Kernel outline(KernelMethod kernel) throws IOException {
    return new Kernel(
        kernel.name(),
        method(kernel.method()).at(),
        kernel.indexes(),
        kernel.grouped(),
        kernel.group(),
        kernel.subgroup(),
        kernel.fast(),
        List.of(),
        List.of(),
        List.of(),
        null,
        Map.of(),
        Links.NONE,
        Map.of(),
        List.of());
  }

  public Method method(ExecutableElement element) throws IOException {
    return Objects.requireNonNull(program.unit(unit).methods().get(program.ref(element)));
  }

  private Lowering start(Method method, Value self, KernelScope scope) {
    return new Lowering(this, scope, new Frame(method, self, List.of(), 0));
  }

  /** The function of a method that works on values alone and cannot fault. */
  public Optional<Helper> function(Method method) {
    return helper(method).map(Pure::helper);
  }

  /** The method as a function, if it works on values alone and cannot fault. */
  Optional<Pure> helper(Method method) {
    Optional<Pure> pure = helpers.get(method.ref());
    if (pure == null) {
      helpers.put(method.ref(), Optional.empty());
      pure =
          method.result().isValue()
                  && method.parameters().stream().allMatch(p -> p.type().isValue())
              ? attempt(method, new EarlierAttempts(true))
              : Optional.empty();
      helpers.put(method.ref(), pure);
    }
    return pure;
  }

  private Optional<Pure> attempt(Method method, EarlierAttempts attempts) {
    List<Variable> parameters = new ArrayList<>();
    Value self = Value.Token.VOID;
    if (method.self() != null) {
      parameters.add(new Variable("self", method.self(), false));
      self = new Value.Scalar(parameters.get(0).get(), method.self());
    }
    Lowering lowering = start(method, self, new KernelScope(attempts));
    lowering.isFunction = true;
    List<Stmt> body =
        lowering.branch(
            () -> {
              for (Local local : method.parameters()) {
                boolean assigned =
                    local.type() instanceof Primitive
                        && method.reassigned().contains(local.number());
                var parameter = new Variable(local.name(), local.type(), assigned);
                parameters.add(parameter);
                if (assigned) {
                  lowering.frame.slots.put(
                      local.number(), new Slot.OfPrimitive(lowering, parameter));
                } else {
                  lowering.bind(
                      lowering.frame,
                      local,
                      new Value.Scalar(parameter.get(), local.type()),
                      true,
                      method.at());
                }
              }
              lowering.statements.lower(method.body());
            });
    if (lowering.scope.isUnsettled()) {
      return attempt(method, attempts);
    } else if (!lowering.scope.isPure() || lowering.stack.isUsed()) {
      return Optional.empty();
    }
    var helper =
        new Helper(
            parameters,
            method.result(),
            RedundantCopies.remove(
                Tidy.tidy(lowering.declarations.insert(body)), lowering.declarations::has),
            method.at());
    Set<Variable> dereferenced = new HashSet<>();
    for (Stmt statement : helper.body()) {
      if (!(statement instanceof Stmt.Loop)) {
        statement.expressions().forEach(expression -> findDereferenced(expression, dereferenced));
      }
      if (Walk.has(List.of(statement), Stmt.Return.class)) {
        break;
      }
    }
    dereferenced.removeIf(Variable::mutable);
    functions.put(helper, dereferenced);
    return Optional.of(new Pure(helper, lowering.scope, dereferenced));
  }

  private void findDereferenced(Expr expression, Set<Variable> found) {
    List<Expr> operands = expression.operands();

    for (int i = 0; i < (expression.isLazy() ? 1 : operands.size()); i++) {
      if (operands.get(i) instanceof Expr.Get get
          && get.type() instanceof RecordType
          && (!(expression instanceof Expr.Call call)
              || functions
                  .getOrDefault(call.helper(), Set.of())
                  .contains(call.helper().parameters().get(i)))) {
        found.add(get.variable());
      }
      findDereferenced(operands.get(i), found);
    }
  }

  /**
   * Whether a call is better than its body in line. Accessors and constructors read better in line,
   * and the range analysis must see the arithmetic of indexes and guards, though not that of
   * hashes.
   */
  static boolean staysAFunction(Helper helper) {
    if (Instructions.code(helper.at()).isPresent()) {
      return true;
    }
    List<Expr> parts = Walk.expressions(helper.body());
    if (parts.stream()
        .allMatch(e -> e.isAtom() || e instanceof Expr.Component || e instanceof Expr.Construct)) {
      return false;
    }
    boolean indexLike =
        helper.result() instanceof Primitive result && result.compareTo(Primitive.INT) <= 0;
    return !indexLike
        || parts.size() > 100
        || Walk.has(helper.body(), Stmt.Loop.class)
        || parts.stream()
            .anyMatch(e -> e instanceof Expr.Binary binary && binary.operator() == Operator.XOR);
  }

  static Links.Member member(String via, MethodRef method) {
    return new Links.Member(via, method.owner(), method.name(), method.parameters());
  }
}
