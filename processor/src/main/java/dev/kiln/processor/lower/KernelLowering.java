package dev.kiln.processor.lower;

import dev.kiln.compiler.builtin.Builtins;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Build;
import dev.kiln.compiler.ir.Expr;
import dev.kiln.compiler.ir.Input;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.ir.Memory;
import dev.kiln.compiler.ir.Reducer;
import dev.kiln.compiler.ir.Stmt;
import dev.kiln.compiler.ir.Tidy;
import dev.kiln.compiler.ir.Variable;
import dev.kiln.compiler.type.ArrayType;
import dev.kiln.compiler.type.ClassType;
import dev.kiln.compiler.type.Constant;
import dev.kiln.compiler.type.EnumType;
import dev.kiln.compiler.type.Operator;
import dev.kiln.compiler.type.Primitive;
import dev.kiln.compiler.type.Type;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.model.Parameter;
import dev.kiln.processor.model.Reduction;
import dev.kiln.processor.pass.ChosenIds;
import dev.kiln.processor.pass.KnownChoices;
import dev.kiln.processor.pass.KnownComponents;
import dev.kiln.processor.pass.RedundantCopies;
import dev.kiln.processor.pass.UnrollMarks;
import dev.kiln.processor.tree.Local;
import dev.kiln.processor.tree.Method;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;

/** Binds a kernel's parameters, and lowers its body and its reduction. */
final class KernelLowering {
  private final Lowering lowering;
  private final KernelForm kernel;
  private final KernelScope scope;
  private final Method method;

  KernelLowering(Lowering lowering, KernelForm kernel) {
    this.lowering = lowering;
    this.kernel = kernel;
    scope = lowering.scope;
    method = lowering.frame.method;
  }

  Kernel lower() throws IOException {
    scope.classes.put(method.ref().owner(), true);
    if (!kernel.isStatic() && !(method.self() instanceof EnumType)) {
      scope.members.add(Linker.member("", method.ref()));
    }
    List<Stmt> body =
        lowering.out.statements(
            () -> {
              scope.aparapi = kernel.isAparapi() ? new AparapiRun(lowering, kernel) : null;
              // The arguments are the first inputs, so they precede the flags that say which are
              // null.
              List<Value> arguments = new ArrayList<>();
              for (int i = 0; i < kernel.parameters().size(); i++) {
                arguments.add(argument(kernel.parameters().get(i), i, method.parameters().get(i)));
              }
              for (int i = 0; i < kernel.parameters().size(); i++) {
                KernelForm.Place parameter = kernel.parameters().get(i);
                Local local = method.parameters().get(i);
                lowering.bind(
                    lowering.frame,
                    local,
                    parameter.role() == Parameter.Role.OBJECT
                        ? lowering.host.argument(
                            kernel.arguments().indexOf(parameter),
                            local,
                            lowering.preconditions.ofInput(arguments.get(i)))
                        : lowering.preconditions.ofInput(arguments.get(i)),
                    parameter.role() != Parameter.Role.INDEX,
                    method.at());
              }
              lowering.statements.lower(method.body());
            });
    lowering.dead = false;
    Reducer reducer = kernel.reduction() == null ? null : reducer(kernel.reduction());
    lowering.host.caches.settle(body);
    lowering.host.changes.settle(body);
    lowering.deferrals.safeguards.settle(body);
    AparapiRun run = scope.aparapi;
    body = lowering.declarations.insert(run == null ? body : run.finish(body));
    body =
        RedundantCopies.remove(
            KnownChoices.fold(
                lowering.subroutines.apply(lowering.stack.apply(Tidy.tidy(body))),
                lowering.declarations::isChoice),
            lowering.declarations::has);
    body =
        lowering.preconditions.settle(lowering.tiles.settle(KnownComponents.forward(body), kernel));
    body = ChosenIds.readFirst(Tidy.tidy(UnrollMarks.apply(body)));
    return new Kernel(
        kernel.name(),
        method.at(),
        run == null ? kernel.indexes() : run.indexes(),
        run == null ? kernel.grouped() : run.grouped(),
        kernel.group(),
        kernel.subgroup(),
        kernel.fast(),
        Input.usedBy(body, scope.inputs),
        scope.sites,
        body,
        reducer,
        new MathRoutines(lowering.linker, kernel.fast()).of(body, reducer),
        lowering.preconditions.links(),
        scope.uses,
        List.copyOf(scope.enums));
  }

  private Value argument(KernelForm.Place parameter, int position, Local local) {

    return switch (parameter.role()) {
      case INDEX -> Value.Scalar.of(new Expr.Id(Expr.Id.Kind.GLOBAL_ID, position));
      case WORK_ITEM -> new Value.Peers(kernel.group(), kernel.subgroup(), true);
      case FIXED_LOCAL ->
          Place.root(
              (ArrayType) local.type(),
              scope.declare(
                  lowering.key(local),
                  local.name(),
                  KernelScope.element(
                      (ArrayType) local.type(), scope.hasNulls(local.name(), Memory.Space.LOCAL)),
                  Memory.Space.LOCAL,
                  parameter.shape().stream().map(Build::integer).toList()));
      case SIZED_LOCAL -> scope.argument(local.name(), local.type(), Input.Use.LOCAL);
      case SPECIALIZED -> scope.argument(local.name(), local.type(), Input.Use.SPECIAL);
      case OBJECT -> scope.argument(local.name(), ClassType.OBJECT, Input.Use.VALUE);
      case VALUE, ARRAY ->
          scope.argument(local.name(), local.type(), Input.Use.ordinary(local.type()));
    };
  }

  private Reducer reducer(Reduction reduction) {
    Type type = method.result();
    var left = new Variable("left", type, false);
    var right = new Variable("right", type, false);
    List<Expr> both = List.of(left.get(), right.get());
    if (reduction instanceof Reduction.Custom custom) {
      return new Reducer(
          type, pure(custom.identity(), List.of()), left, right, pure(custom.combine(), both));
    }
    Primitive number = (Primitive) type;
    Reduction.Standard operation = (Reduction.Standard) reduction;
    Constant identity =
        switch (operation) {
          case SUM, OR -> new Constant(number, 0);
          case PRODUCT -> Constant.of(1).to(number);
          case AND -> new Constant(number, number == Primitive.BOOLEAN ? 1 : -1);
          case MIN -> Constant.of(Double.POSITIVE_INFINITY).to(number);
          case MAX -> Constant.of(Double.NEGATIVE_INFINITY).to(number);
        };
    Expr combined =
        switch (operation) {
          case SUM -> Build.binary(Operator.ADD, left.get(), right.get());
          case PRODUCT -> Build.binary(Operator.MULTIPLY, left.get(), right.get());
          case AND -> Build.binary(Operator.AND, left.get(), right.get());
          case OR -> Build.binary(Operator.OR, left.get(), right.get());
          case MIN -> new Expr.Intrinsic(Builtins.math("min", number, 2), both);
          case MAX -> new Expr.Intrinsic(Builtins.math("max", number, 2), both);
        };
    return new Reducer(type, new Expr.Literal(identity), left, right, combined);
  }

  private Expr pure(ExecutableElement element, List<Expr> arguments) {
    Method part = lowering.calls.find(lowering.linker.program.ref(element), method.at());
    if (part == null) {
      return Build.zero(method.result());
    }
    Optional<Linker.Pure> helper = lowering.linker.helper(part);
    if (helper.isPresent()) {
      scope.include(helper.get().scope());
      helper.get().scope().classes.keySet().forEach(type -> scope.classes.put(type, true));
      return new Expr.Call(helper.get().helper(), arguments);
    }
    // Lowering it in line finds the error, if it has one of its own.
    int before = scope.findings.size();
    List<Value> values =
        arguments.stream()
            .<Value>map(argument -> new Value.Scalar(argument, part.result()))
            .toList();
    lowering.calls.invoke(part, Value.Token.VOID, values, method.at());
    if (scope.findings.size() == before && !scope.erroneous) {
      lowering.refuse(
          part.at(),
          Problem.REDUCTION,
          "needs "
              + part.ref().name()
              + "() to work on its arguments and constants alone, without arrays, fields or steps that can throw."
              + " A static final field is a constant only if it is a primitive with a constant initialiser."
              + " In place of any other, write the expression that makes it, as in return new Best(0, -1)");
    }
    return Build.zero(part.result());
  }
}
