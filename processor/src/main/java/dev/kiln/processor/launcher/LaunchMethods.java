package dev.kiln.processor.launcher;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.Parameter;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;

/** Writes the two methods that launch a kernel. */
final class LaunchMethods {
  private final Scope scope;
  private final KernelMethod kernel;
  private final TypeName resultType;
  private final List<String> arguments;
  private final String range;
  private final String result;
  private final String after;

  LaunchMethods(Scope scope, KernelMethod kernel) {
    this.scope = scope;
    this.kernel = kernel;
    resultType = TypeNames.of(kernel.method().getReturnType());
    // The user's names come first, so that ours give way.
    Names names = scope.variables();
    arguments = kernel.arguments().stream().map(p -> names.newName(p.name())).toList();
    range = names.newName("range");
    result = names.newName("result");
    after = names.newName("after");
  }

  MethodSpec blocking() {
    var method =
        begin(
                kernel.name(),
                "Runs $L and waits. Arrays are copied as it needs, unless kept.",
                false)
            .returns(resultType);
    kernel.method().getThrownTypes().stream()
        .map(TypeNames::of)
        .filter(thrown -> !thrown.equals(ClassName.OBJECT))
        .forEach(method::addException);
    CodeBlock call = CodeBlock.of("$L.run($L)", launches(), operands(arguments));
    if (reduces()) {
      method.addJavadoc("@return the combined value of all work-items\n");
      call = CodeBlock.of("return ($T) $L", resultType, call);
    }
    return end(method, call);
  }

  MethodSpec async() {
    var method =
        begin(kernel.name() + "Async", "Starts $L on arrays that are on the device.", true);
    var values = new ArrayList<>(arguments);
    if (reduces()) {
      method.addParameter(onDevice(ArrayTypeName.of(resultType)), result);
      method.addJavadoc("@param $N gets the combined value as element 0\n", result);
      values.add(result);
    }
    method
        .addParameter(ArrayTypeName.of(TypeNames.EVENT), after)
        .varargs()
        .returns(TypeNames.EVENT)
        .addJavadoc("@param $N work to wait for, besides what the arrays imply\n", after)
        .addJavadoc("@return the launch\n");
    return end(
        method, CodeBlock.of("return $L.start($L,$W$N)", launches(), operands(values), after));
  }

  private MethodSpec.Builder begin(String name, String summary, boolean async) {
    String target = scope.owner.simpleName() + "." + kernel.method().getSimpleName();
    var method =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PUBLIC)
            .addJavadoc(summary + "\n\n", "{@code " + target + "}")
            .addJavadoc("@param $N $L\n", range, describeRange())
            .addParameter(TypeNames.RANGE, range);
    List<Parameter> parameters = kernel.arguments();
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      TypeName type = TypeNames.ofArgument(parameter);
      method
          .addParameter(
              async && parameter.role() == Parameter.Role.ARRAY ? onDevice(type) : type,
              arguments.get(i))
          .addJavadoc("@param $N $L\n", arguments.get(i), describe(parameter));
    }
    return method;
  }

  private MethodSpec end(MethodSpec.Builder method, CodeBlock statement) {
    return kernel.valid()
        ? method.addStatement(statement).build()
        : method
            .addStatement("throw new $T($S)", IllegalStateException.class, "Invalid kernel")
            .build();
  }

  private CodeBlock operands(List<String> values) {
    return CodeBlock.of(
        "$S,$W$T::$N,$W$L,$Wthis.$N,$W$L,$W$N,$Wnew $T[] {$L}",
        kernel.name(),
        scope.launcher,
        LoopMethods.loopName(kernel),
        reduces()
            ? CodeBlock.of("$T::$N", scope.launcher, LoopMethods.combineName(kernel))
            : "null",
        scope.queueField,
        kernel.isStatic() ? "null" : CodeBlock.of("receiver($S)", kernel.name()),
        range,
        Object.class,
        String.join(", ", values));
  }

  private String launches() {
    return kernel.takesFunctions() ? "this." + scope.launchesField : scope.kernelsField;
  }

  private boolean reduces() {
    return !resultType.equals(TypeName.VOID);
  }

  private String describeRange() {
    if (!kernel.group().isEmpty()) {
      return "the work-items, which run in groups of " + kernel.group();
    }
    return kernel.grouped() ? "the work-items, with a group size that divides it" : "the indexes";
  }

  private static String describe(Parameter parameter) {
    String name = "{@code " + parameter.name() + "}";
    return switch (parameter.role()) {
      case SIZED_LOCAL -> "the length of the local array " + name;
      case SPECIALIZED -> "the kernel's " + name + "; each value gets its own build";
      default -> "the kernel's " + name;
    };
  }

  private static TypeName onDevice(TypeName array) {
    return ParameterizedTypeName.get(TypeNames.DEVICE_ARRAY, array);
  }
}
