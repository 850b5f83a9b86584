package dev.kiln.processor;

import dev.kiln.compiler.classfile.Digest;
import dev.kiln.compiler.diagnostic.Finding;
import dev.kiln.compiler.diagnostic.Problem;
import dev.kiln.compiler.ir.Kernel;
import dev.kiln.compiler.sync.Uniformity;
import dev.kiln.processor.aparapi.AparapiClass;
import dev.kiln.processor.front.Members;
import dev.kiln.processor.handwritten.HandWritten;
import dev.kiln.processor.handwritten.Twin;
import dev.kiln.processor.lower.CallableCode;
import dev.kiln.processor.lower.Linker;
import dev.kiln.processor.model.KernelClass;
import dev.kiln.processor.model.KernelForm;
import dev.kiln.processor.model.KernelMethod;
import dev.kiln.processor.site.SiteKernel;
import dev.kiln.processor.tree.ClassModel;
import dev.kiln.processor.tree.FieldRef;
import dev.kiln.processor.tree.Linked;
import dev.kiln.processor.tree.Method;
import dev.kiln.processor.tree.MethodRef;
import dev.kiln.processor.tree.Unit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** Links, lowers and checks the kernels of one class. */
final class ClassCompiler implements CallableCode {
  private final KernelClass kernels;
  private final List<SiteKernel> sites;
  private final List<AparapiClass.Field> bridged;
  private final Map<String, HandWritten> handWritten;
  private final String unit;
  private final Members members;
  private final Units units;
  private final Reporter reporter;

  /**
   * A kernel that another thread checks while the next is lowered.
   *
   * @param byIndex see {@link SiteKernel#byIndex}
   */
  private record Checking(
      Kernel kernel, Optional<Kernel> byIndex, CompletableFuture<List<Finding>> findings) {}

  /** The map holds, by name, the hand-written kernels that were found to fit. */
  ClassCompiler(
      KernelClass kernels,
      List<SiteKernel> sites,
      List<AparapiClass.Field> bridged,
      Map<String, HandWritten> handWritten,
      String unit,
      Members members,
      Units units,
      Reporter reporter) {
    this.kernels = kernels;
    this.sites = sites;
    this.bridged = bridged;
    this.handWritten = handWritten;
    this.unit = unit;
    this.members = members;
    this.units = units;
    this.reporter = reporter;
  }

  /**
   * Reports the errors of all kernels, or hands them to the back end.
   *
   * @throws NotYet if they call a class that javac has still to analyse
   */
  void compile(Background background) {
    var linker = new Linker(this, unit);
    List<Kernel> lowered = new ArrayList<>();
    List<Twin> twins = new ArrayList<>();
    List<KernelMethod> onlyForLambdas = new ArrayList<>();
    List<Checking> checks = new ArrayList<>();
    Consumer<Kernel> start =
        ir -> checks.add(new Checking(ir, Optional.empty(), background.check(ir)));
    for (KernelMethod kernel : kernels.kernels()) {
      HandWritten source = handWritten.get(kernel.name());
      if (source != null) {
        reporter.guard(kernel.method(), () -> twins.add(twin(linker, kernel, source)));
      } else if (kernel.valid() && kernel.sources().isEmpty()) {
        reporter.guard(
            kernel.method(),
            () -> {
              Method method = linker.method(kernel.method());
              Linker.Result result = linker.lower(kernel.form(bridged), method);
              if (kernel.takesFunctions()
                  && result.findings().stream().anyMatch(ClassCompiler::needsLambda)) {
                onlyForLambdas.add(kernel);
                result.findings().stream()
                    .filter(finding -> !needsLambda(finding))
                    .forEach(reporter::report);
              } else {
                check(kernel.form(bridged), method, result).ifPresent(start);
              }
            });
      }
    }
    for (SiteKernel site : sites) {
      reporter.guard(
          site.method().at(),
          () -> {
            Optional<Kernel> ir =
                check(site.form(), site.method(), linker.lower(site.form(), site.method()));
            if (ir.isPresent()) {
              checks.add(start(site, ir.get(), linker, background));
            }
          });
    }
    for (Checking check : checks) {
      reporter.guard(
          check.kernel().at(),
          () -> {
            List<Finding> findings = check.findings().join();
            findings.forEach(reporter::report);
            if (findings.isEmpty()) {
              lowered.add(check.kernel());
            }
          });
    }
    if (lowered.size() + twins.size() + onlyForLambdas.size()
        == kernels.kernels().size() + sites.size()) {
      checks.forEach(check -> check.byIndex().ifPresent(lowered::add));
      background.start(kernels, lowered, twins);
    }
  }

  /** The Java twin of hand-written code may be any Java, so what Kiln cannot lower is no error. */
  private static Twin twin(Linker linker, KernelMethod kernel, HandWritten source)
      throws IOException {
    Optional<Kernel> java =
        linker
            .lower(kernel.form(List.of()), linker.method(kernel.method()))
            .kernel()
            .filter(lowered -> lowered.inputs().size() == source.inputs().size());
    boolean uniform =
        java.isPresent()
            && Uniformity.check(java.get().body(), kernel.group(), kernel.subgroup()).isEmpty();
    return new Twin(
        source,
        java.orElse(linker.outline(kernel)),
        java.isPresent(),
        kernel.grouped() && !uniform);
  }

  private static Checking start(
      SiteKernel site, Kernel kernel, Linker linker, Background background) throws IOException {
    CompletableFuture<List<Finding>> own = background.check(kernel);
    SiteKernel steps = site.byIndex();
    Optional<Kernel> byIndex =
        steps == null
            ? Optional.empty()
            : linker.lower(steps.form(), steps.method()).kernel().filter(ClassCompiler::stepsWrite);
    return new Checking(
        kernel,
        byIndex,
        byIndex.isEmpty()
            ? own
            : own.thenCombine(background.check(byIndex.get()), (a, b) -> a.isEmpty() ? b : a));
  }

  /** One written array is the one for the elements. */
  private static boolean stepsWrite(Kernel byIndex) {
    return byIndex.inputs().stream().filter(input -> input.use().writes()).count() > 1;
  }

  private static boolean needsLambda(Finding finding) {
    return finding.problem() == Problem.UNKNOWN_CLASS;
  }

  private Optional<Kernel> check(KernelForm kernel, Method method, Linker.Result lowered) {
    List<Finding> findings =
        Stream.concat(
                lowered.findings().stream(),
                Uniformity.check(lowered.body(), kernel.group(), kernel.subgroup()).stream())
            .toList();
    findings.forEach(reporter::report);
    if (findings.isEmpty() && lowered.kernel().isEmpty()) {
      reporter.leftToJavac(method.at());
    }
    return lowered.kernel().filter(unused -> findings.isEmpty());
  }

  @Override
  public Unit unit(String name) throws IOException {
    return units.find(name);
  }

  @Override
  public Optional<ClassModel> model(String name) {
    return units.model(name, unit);
  }

  @Override
  public Optional<Set<Modifier>> modifiers(MethodRef method) {
    return units.modifiers(method);
  }

  @Override
  public Optional<Linked> method(MethodRef ref) throws IOException {
    return units.method(ref, unit);
  }

  @Override
  public List<String> madeFor(FieldRef field) {
    model(field.owner()); // It waits for the class.
    return units.madeFor(field);
  }

  @Override
  public void keepText(String text, Map<String, String> uses) {
    Matcher name = Digest.NAME.matcher(text);
    if (name.lookingAt()) {
      uses.put(Digest.QUOTE + name.group() + " ", "");
      uses.put(Digest.QUOTE + name.group() + " kept", "");
    }
  }

  @Override
  public List<String> made() {
    return units.initialisers.madeIn(unit);
  }

  @Override
  public Collection<String> classes() {
    return units.classesOf(unit);
  }

  @Override
  public MethodRef dispatch(MethodRef called) {
    return members.dispatch(kernels.type(), called);
  }

  @Override
  public String unitOf(String type) {
    return members.topLevel(type);
  }

  @Override
  public MethodRef ref(ExecutableElement method) {
    return members.ref(method);
  }
}
