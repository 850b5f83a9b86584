package dev.kiln.processor;

import com.google.auto.service.AutoService;
import dev.kiln.compiler.description.Preloading;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.processor.front.Javac;
import dev.kiln.processor.launcher.LauncherWriter;
import dev.kiln.processor.model.ClassReader;
import dev.kiln.processor.model.KernelClass;
import dev.kiln.processor.model.TypeReader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code @Kernel} methods into OpenCL C and launchers. javac finds it on the processor path.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("dev.kiln.*")
@SupportedOptions(KilnProcessor.CHECKS)
@SuppressWarnings("exports") // Users need not have AutoService.
public final class KilnProcessor extends AbstractProcessor {
  /** The option that lists the checks that remain in each kernel. */
  static final String CHECKS = "kiln.checks";

  private final Set<String> deferred = new LinkedHashSet<>();
  private final Executor threads = Background.pool();
  private @Nullable Javac javac;
  private @Nullable Compilation compilation;

  /** A launcher whose source another thread prints. */
  private record Launcher(KernelClass kernels, CompletableFuture<String> source) {}

  /** For javac. */
  public KilnProcessor() {}

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    try {
      javac = Javac.of(environment).orElse(null);
    } catch (NoClassDefFoundError noJavac) {
      // Eclipse's compiler can run on a Java without the module jdk.compiler.
    }
    if (javac != null) {
      compilation = new Compilation(environment, javac);
      javac.listen(compilation);
    }
  }

  // Unclaimed annotations would fail a user's build under -Xlint:all -Werror.
  @SuppressWarnings("DoNotClaimAnnotations")
  @Override
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    if (compilation != null) {
      compilation.expect(ElementFilter.typesIn(round.getRootElements()));
    }
    if (!annotations.isEmpty()) {
      // It fails unheard if javac ends first, and closes the processor's jar.
      var unused = CompletableFuture.runAsync(Preloading::passes, threads);
    }
    Set<TypeElement> owners = new LinkedHashSet<>();
    deferred.forEach(name -> owners.add(processingEnv.getElementUtils().getTypeElement(name)));
    deferred.clear();
    for (TypeElement annotation : annotations) {
      if (annotation.getQualifiedName().contentEquals("dev.kiln.Kernel")) {
        round
            .getElementsAnnotatedWith(annotation)
            .forEach(method -> owners.add(TypeReader.ownerOf(method)));
      }
    }
    List<Launcher> launchers = new ArrayList<>();
    owners.forEach(owner -> startLauncher(owner, round.processingOver(), launchers));
    launchers.forEach(this::write);
    return true;
  }

  private void startLauncher(TypeElement owner, boolean lastRound, List<Launcher> launchers) {
    if (javac == null) {
      error(
          owner,
          Problem.ENVIRONMENT,
          "Kiln reads method bodies through javac, and this is another compiler. Build this project with javac, or let the IDE delegate to Maven or Gradle");
      return;
    }
    KernelClass kernels =
        new ClassReader(processingEnv.getElementUtils(), processingEnv.getTypeUtils())
            .read(owner, javac.fingerprint(owner))
            .kernels()
            .orElse(null);
    if (kernels == null || kernels.launcherName().isEmpty()) {
      return;
    } else if (!lastRound
        && kernels.kernels().stream()
            .flatMap(kernel -> kernel.parameters().stream())
            .anyMatch(p -> TypeReader.isErroneous(p.element().asType()))) {
      // Another processor may still write the missing type.
      deferred.add(owner.getQualifiedName().toString());
      return;
    }
    try {
      Supplier<String> source = LauncherWriter.source(kernels, processingEnv.getElementUtils());
      launchers.add(new Launcher(kernels, CompletableFuture.supplyAsync(source, threads)));
    } catch (RuntimeException e) {
      error(owner, Problem.CRASH, e.toString());
    }
  }

  private void write(Launcher launcher) {
    KernelClass kernels = launcher.kernels();
    TypeElement owner = kernels.type();
    PackageElement home = processingEnv.getElementUtils().getPackageOf(owner);
    String name = (home.isUnnamed() ? "" : home.getQualifiedName() + ".") + kernels.launcherName();
    try {
      String source = launcher.source().join();
      try (Writer file = processingEnv.getFiler().createSourceFile(name, owner).openWriter()) {
        file.write(source);
      }
    } catch (IOException e) {
      error(
          owner,
          Problem.ENVIRONMENT,
          "Kiln cannot write "
              + kernels.launcherName()
              + ": "
              + e.getMessage()
              + ". If another class has that name, rename one of the two");
    } catch (RuntimeException e) {
      error(owner, Problem.CRASH, e.toString());
    }
  }

  private void error(Element element, Problem problem, String detail) {
    processingEnv
        .getMessager()
        .printMessage(Diagnostic.Kind.ERROR, problem.message(List.of(detail)), element);
  }
}
