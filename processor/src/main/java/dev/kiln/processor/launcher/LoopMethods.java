package dev.kiln.processor.launcher;

import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.Parameter;
import dev.kiln.processor.model.Reduction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Writes the loop that runs a kernel on JTP. Their names cannot clash with launch methods, which
 * all take a range first.
 */
final class LoopMethods {
  private final Scope scope;
  private final KernelMethod kernel;
  private final TypeName resultType;
  private final Names names;
  private final IdentityHashMap<Parameter, String> parameters = new IdentityHashMap<>();
  private final String arguments;
  private final String span;
  private final String index;

  LoopMethods(Scope scope, KernelMethod kernel) {
    this.scope = scope;
    this.kernel = kernel;
    resultType = TypeNames.of(kernel.method().getReturnType());
    names = scope.variables();
    kernel
        .parameters()
        .forEach(parameter -> parameters.put(parameter, names.newName(parameter.name())));
    arguments = names.newName("arguments");
    span = names.newName("span");
    index =
        kernel.parameters().stream()
            .filter(parameter -> parameter.role() == Parameter.Role.INDEX)
            .findFirst()
            .map(parameters::get)
            .orElseGet(() -> names.newName("index"));
  }

  static String loopName(KernelMethod kernel) {
    return kernel.name() + "Loop";
  }

  static String combineName(KernelMethod kernel) {
    return kernel.name() + "Combine";
  }

  List<MethodSpec> methods() {
    Reduction reduction = kernel.reduction();
    return reduction == null ? List.of(loop()) : List.of(loop(), combiner(reduction));
  }

  private MethodSpec loop() {
    String receiver = names.newName("receiver");
    var method =
        MethodSpec.methodBuilder(loopName(kernel))
            .addModifiers(PRIVATE, STATIC)
            .returns(Object.class)
            .addParameter(Object.class, receiver)
            .addParameter(Object[].class, arguments)
            .addParameter(TypeNames.SPAN, span);
    CodeBlock target = CodeBlock.of("$T", scope.owner);
    if (!kernel.isStatic()) {
      target = CodeBlock.of("$N", names.newName("self"));
      method.addStatement("$1T $2L = ($1T) $3N", scope.owner, target, receiver);
    }
    CodeBlock step =
        CodeBlock.of("$L.$N($L)", target, kernel.method().getSimpleName(), unpack(method));
    String result = "null";
    Reduction reduction = kernel.reduction();
    if (reduction != null) {
      result = names.newName("result");
      method.addStatement("$T $N = $L", resultType, result, identity(reduction));
      step = CodeBlock.of("$N = $L", result, combine(reduction, CodeBlock.of("$N", result), step));
    }
    String end = names.newName("end");
    String thrown = names.newName("thrown");
    return method
        .beginControlFlow(
            "for (int $1N = $2N.from(), $3N = $2N.to(); $1N < $3N; $1N++)", index, span, end)
        .beginControlFlow("try")
        .addStatement(step)
        .nextControlFlow("catch ($T $N)", Throwable.class, thrown)
        .addStatement("throw $N.fault($N, $N)", span, index, thrown)
        .endControlFlow()
        .endControlFlow()
        .addStatement("return $N", result)
        .build();
  }

  /** Declares a variable for each parameter that the loop does not change; returns the operands. */
  private String unpack(MethodSpec.Builder method) {
    var operands = new ArrayList<String>();
    int argument = 0;
    int dimension = 0;
    int local = 0;
    for (Parameter parameter : kernel.parameters()) {
      String name = Objects.requireNonNull(parameters.get(parameter));
      TypeName type = TypeNames.of(parameter.element().asType());
      switch (parameter.role()) {
        case INDEX -> {
          if (dimension > 0) {
            method.addStatement("int $N = $N.index($L)", name, span, dimension);
          }
          dimension++;
        }
        case WORK_ITEM -> name = span + ".item(" + index + ")";
        case FIXED_LOCAL, SIZED_LOCAL -> {
          String lengths =
              parameter.role() == Parameter.Role.SIZED_LOCAL
                  ? "(int) " + arguments + "[" + argument++ + "]"
                  : parameter.shape().stream()
                      .map(String::valueOf)
                      .collect(Collectors.joining(", "));
          method.addStatement(
              "$1T $2N = $3N.local($4L, $1T.class, $5L)", type, name, span, local++, lengths);
        }
        case SPECIALIZED, VALUE, ARRAY, OBJECT ->
            method.addStatement("$1T $2N = ($1T) $3N[$4L]", type, name, arguments, argument++);
      }
      operands.add(name);
    }
    return String.join(", ", operands);
  }

  private MethodSpec combiner(Reduction reduction) {
    Names variables = scope.variables();
    String left = variables.newName("left");
    String right = variables.newName("right");
    return MethodSpec.methodBuilder(combineName(kernel))
        .addModifiers(PRIVATE, STATIC)
        .returns(Object.class)
        .addParameter(Object.class, left)
        .addParameter(Object.class, right)
        .addStatement(
            "return $L",
            combine(
                reduction,
                CodeBlock.of("($T) $N", resultType, left),
                CodeBlock.of("($T) $N", resultType, right)))
        .build();
  }

  private CodeBlock combine(Reduction reduction, CodeBlock left, CodeBlock right) {
    if (reduction instanceof Reduction.Custom custom) {
      return CodeBlock.of(
          "$T.$N($L, $L)", scope.owner, custom.combine().getSimpleName(), left, right);
    }
    return switch ((Reduction.Standard) reduction) {
      case SUM -> CodeBlock.of("$L + $L", left, right);
      case PRODUCT -> CodeBlock.of("$L * $L", left, right);
      case AND -> CodeBlock.of("$L & $L", left, right);
      case OR -> CodeBlock.of("$L | $L", left, right);
      case MIN -> CodeBlock.of("$T.min($L, $L)", Math.class, left, right);
      case MAX -> CodeBlock.of("$T.max($L, $L)", Math.class, left, right);
    };
  }

  private CodeBlock identity(Reduction reduction) {
    if (reduction instanceof Reduction.Custom custom) {
      return CodeBlock.of("$T.$N()", scope.owner, custom.identity().getSimpleName());
    }
    boolean logical = resultType.equals(TypeName.BOOLEAN);
    boolean real = resultType.equals(TypeName.FLOAT) || resultType.equals(TypeName.DOUBLE);
    TypeName box = resultType.box();
    return switch ((Reduction.Standard) reduction) {
      case SUM -> CodeBlock.of("0");
      case PRODUCT -> CodeBlock.of("1");
      case AND -> CodeBlock.of(logical ? "true" : "-1");
      case OR -> CodeBlock.of(logical ? "false" : "0");
      case MIN -> CodeBlock.of(real ? "$T.POSITIVE_INFINITY" : "$T.MAX_VALUE", box);
      case MAX -> CodeBlock.of(real ? "$T.NEGATIVE_INFINITY" : "$T.MIN_VALUE", box);
    };
  }
}
