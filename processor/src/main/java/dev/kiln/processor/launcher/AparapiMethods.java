package dev.kiln.processor.launcher;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.model.TypeReader;
import java.util.List;

/** Writes the launch methods and the JTP loop of an Aparapi class's {@code run()}. */
final class AparapiMethods {
  private static final ClassName BRIDGE = ClassName.get("dev.kiln.aparapi", "CompiledRun");

  private final Scope scope;
  private final KernelMethod kernel;
  private final Names names;
  private final String bridge;
  private final String range;
  private final String passes;
  private final String after;

  AparapiMethods(Scope scope, KernelMethod kernel) {
    this.scope = scope;
    this.kernel = kernel;
    names = scope.variables();
    bridge = names.newName("RUN");
    range = names.newName("range");
    passes = names.newName("passes");
    after = names.newName("after");
  }

  void addTo(TypeSpec.Builder type) {
    type.addField(field())
        .addMethod(launch(false, false))
        .addMethod(launch(false, true))
        .addMethod(launch(true, false))
        .addMethod(launch(true, true))
        .addMethod(largestGroup())
        .addMethod(loop());
  }

  private FieldSpec field() {
    var value =
        CodeBlock.builder()
            .add("new $T($N,$W", BRIDGE, scope.kernelsField)
            .add("$T::$N", scope.launcher, LoopMethods.loopName(kernel));
    for (AparapiClass.Field field :
        AparapiClass.fields(
            TypeReader.ownerOf(kernel.method()), String::valueOf, type -> List.of())) {
      value.add(",$W$S", field.text());
    }
    return FieldSpec.builder(BRIDGE, bridge, PRIVATE, STATIC, FINAL)
        .initializer(value.add(")").build())
        .build();
  }

  private MethodSpec launch(boolean async, boolean takesPasses) {
    var method =
        MethodSpec.methodBuilder(kernel.name() + (async ? "Async" : ""))
            .addModifiers(PUBLIC)
            .addJavadoc(
                async
                    ? "Starts $L, and waits if it writes arrays that are not kept.\n\n"
                    : "Runs $L and waits. Arrays are copied as it needs, unless kept.\n\n",
                "{@code " + scope.owner.simpleName() + ".run}")
            .addJavadoc("@param $N the work-items; without a group size, Kiln chooses one\n", range)
            .addParameter(TypeNames.RANGE, range);
    if (takesPasses) {
      method
          .addParameter(int.class, passes)
          .addJavadoc("@param $N how many times to run the range\n", passes);
    }
    CodeBlock operands =
        CodeBlock.of(
            "this.$N, receiver($S), $N, $L",
            scope.queueField,
            kernel.name(),
            range,
            takesPasses ? passes : "1");
    if (!async) {
      return method.addStatement("$N.run($L)", bridge, operands).build();
    }
    return method
        .addParameter(ArrayTypeName.of(TypeNames.EVENT), after)
        .varargs()
        .returns(TypeNames.EVENT)
        .addJavadoc("@param $N work to wait for, besides what the arrays imply\n", after)
        .addJavadoc("@return the last pass\n")
        .addStatement("return $N.start($L, $N)", bridge, operands, after)
        .build();
  }

  private MethodSpec largestGroup() {
    return MethodSpec.methodBuilder("getKernelMaxWorkGroupSize")
        .addModifiers(PUBLIC)
        .returns(int.class)
        .addJavadoc("Builds the kernel if need be, and asks the device about its groups.\n\n")
        .addJavadoc("@return the most work-items that a group can have\n")
        .addStatement("return $N.largestGroup(this.$N)", bridge, scope.queueField)
        .build();
  }

  private MethodSpec loop() {
    String receiver = names.newName("receiver");
    String arguments = names.newName("arguments");
    String span = names.newName("span");
    String worker = names.newName("worker");
    String self = names.newName("self");
    String index = names.newName("index");
    String thrown = names.newName("thrown");
    return MethodSpec.methodBuilder(LoopMethods.loopName(kernel))
        .addModifiers(PRIVATE, STATIC)
        .returns(Object.class)
        .addParameter(Object.class, receiver)
        .addParameter(Object[].class, arguments)
        .addParameter(TypeNames.SPAN, span)
        .addStatement("var $N = $N.worker($N, $N, $N)", worker, bridge, receiver, arguments, span)
        .addStatement("$1T $2N = ($1T) $3N.kernel()", scope.owner, self, worker)
        .beginControlFlow("for (int $1N = $2N.from(); $1N < $2N.to(); $1N++)", index, span)
        .addStatement("$N.moveTo($N)", worker, index)
        .beginControlFlow("try")
        .addStatement("$N.run()", self)
        .nextControlFlow("catch ($T $N)", Throwable.class, thrown)
        .addStatement("throw $N.fault($N, $N)", span, index, thrown)
        .endControlFlow()
        .endControlFlow()
        .addStatement("return null")
        .build();
  }
}
