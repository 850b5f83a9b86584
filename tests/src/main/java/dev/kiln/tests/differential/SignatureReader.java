package dev.kiln.tests.differential;

import dev.kiln.Index;
import dev.kiln.Kernel;
import dev.kiln.Local;
import dev.kiln.Reduce;
import dev.kiln.WorkItem;
import dev.kiln.tests.differential.Signature.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** Notes the kernels of a compilation, independently of Kiln's processor. */
@SupportedAnnotationTypes("dev.kiln.Kernel")
final class SignatureReader extends AbstractProcessor {
  final List<Signature> signatures = new ArrayList<>();

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    ElementFilter.methodsIn(round.getElementsAnnotatedWith(Kernel.class))
        .forEach(method -> signatures.add(read(method)));
    return false;
  }

  private Signature read(ExecutableElement method) {
    var elements = processingEnv.getElementUtils();
    var owner = (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    String packageName = elements.getPackageOf(owner).getQualifiedName().toString();
    String prefix = packageName.isEmpty() ? "" : packageName + ".";
    String nested = owner.getQualifiedName().toString().substring(prefix.length());
    Kernel kernel = method.getAnnotation(Kernel.class);
    Reduce reduce = method.getAnnotation(Reduce.class);
    String name = method.getSimpleName().toString();
    return new Signature(
        elements.getBinaryName(owner).toString(),
        prefix + nested.replace('.', '_') + "Launcher",
        name,
        kernel == null || kernel.name().isEmpty() ? name : kernel.name(),
        kernel == null ? 0 : kernel.subgroup(),
        method.getParameters().stream().map(this::slot).toList(),
        reduce == null
            ? null
            : new Signature.Reduction(reduce.value(), reduce.combine(), reduce.identity()));
  }

  private Signature.Slot slot(VariableElement parameter) {
    String type = processingEnv.getTypeUtils().erasure(parameter.asType()).toString();
    Local local = parameter.getAnnotation(Local.class);
    List<Integer> lengths =
        local == null ? List.of() : Arrays.stream(local.value()).boxed().toList();
    Kind kind;
    if (local != null) {
      kind = lengths.isEmpty() ? Kind.SIZED_LOCAL : Kind.FIXED_LOCAL;
    } else if (parameter.getAnnotation(Index.class) != null) {
      kind = Kind.INDEX;
    } else {
      kind = type.equals(WorkItem.class.getName()) ? Kind.WORK_ITEM : Kind.ARGUMENT;
    }
    return new Signature.Slot(kind, parameter.getSimpleName().toString(), type, lengths);
  }
}
